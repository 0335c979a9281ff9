// The class browser. Its route is the address of a class or of a method, and then a program counter.
import { bytecodeListing, constantPool, exceptionTable } from "../class_view";
import { type Child, fill, h, panel, table } from "../dom";
import { shortName, size } from "../format";
import { chip, link, note, searchBox, type Tab, truncation, update } from "./parts";
import { ask, type Views } from "./views";

function listView({ classes, count }: Views["classes"], chosen?: number): Child {
    const rows = classes.map(({ address, name, own }) => {
        const item = link(["classes", address], h("code", h("span.remark", name.slice(0, -shortName(name).length)), shortName(name)));
        return h(`li${address === chosen ? ".current" : ""}${own ? ".own" : ""}`, item);
    });
    return [h("ul.choices", rows), truncation(rows.length, count)];
}

function showClass(answer: Views["class"], address: number, pc?: number): void {
    const { view, state, resolved, methods } = answer;
    const chosen = Math.max(0, methods.indexOf(address));
    const method = view.methods[chosen];
    const fields = view.fields.map((field) => [h("code", h("span.remark", `${field.modifiers} `), `${field.type} ${field.name}`), `${field.offset}`]);
    const titles = view.methods.map((each, index) =>
        h(index === chosen ? "li.current" : "li", link(["classes", methods[index] ?? 0], h("code", h("span.remark", `${each.modifiers} `), each.title.slice(each.title.indexOf(".") + 1)))),
    );
    fill(parts.name, h("code", h("b", view.name)), chip("meta", state));
    fill(
        parts.members,
        note(view.superclass && `It extends ${view.superclass}. `, `It was loaded by ${shortName(view.loader)}, and an instance takes ${size(view.instanceSize)}.`),
        h("h3", "Fields"),
        fields.length ? table(["Declaration", "Offset>"], fields) : note("It declares none."),
        h("h3", "Methods"),
        h("ul.choices", titles),
    );
    fill(
        parts.code,
        method && [
            h("p.subject", h("code", h("b", method.title)), link(["compiler", methods[chosen] ?? 0], "Compiled code")),
            note(method.code.length ? `Its frame has ${method.maxLocals} local variables, and an operand stack of ${method.maxStack}.` : "It has no bytecode."),
            bytecodeListing(method, pc),
            exceptionTable(method),
        ],
    );
    fill(parts.pool, constantPool(view, resolved, method?.code.find((each) => each.pc === pc)?.constant));
    fill(parts.resolved, `${resolved.length} of ${view.constants.length} resolved`);
    for (const part of [parts.members, parts.code, parts.pool]) part.querySelector(".current")?.scrollIntoView({ block: "nearest" });
}

const search = searchBox("Class");
const parts = { list: h(".scroll"), name: h("p.subject"), members: h(".scroll"), code: h(".scroll"), pool: h(".scroll"), resolved: h("code") };
let listing: Views["classes"] | undefined;
let searched = "";
let shown: number | undefined;

export const classesTab: Tab = {
    element: h(
        ".split.classes",
        panel("list", "Loaded classes", search, parts.list),
        panel("members", "Class", parts.name, parts.members),
        panel("pool", ["Run-time constant pool", parts.resolved], parts.pool),
        panel("bytecode", "Bytecode", parts.code),
    ),
    // Listing the classes stops the program for a moment, so it is done only when the user acts.
    async refresh([address, pc], isNewRoute) {
        if (!listing || isNewRoute || searched !== search.value) listing = await ask("classes", (searched = search.value));
        address ??= shown ?? listing.classes[0]?.address;
        if (isNewRoute && address) {
            const answer = await ask("class", address);
            showClass(answer, address, pc);
            shown = answer.address;
        }
        update(parts.list, listView(listing, shown));
    },
};

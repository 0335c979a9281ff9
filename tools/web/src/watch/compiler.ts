// The compiler tab. Its route is a method's address.
import { button, type Child, h, panel, table, titled } from "../dom";
import { count, shortName, size } from "../format";
import { chip, figure, link, markRow, methodName, note, placeLink, searchBox, type Tab, truncation, update } from "./parts";
import { ask, type Code, type Decision, type Views } from "./views";

const LEVELS = {
    starter: ["survivor", "Assumes nothing, so it can run from the first call"],
    quick: ["old", "Compiled fast; counts branches and classes for full code"],
    full: ["eden", "Inlined and optimized, on bets from the profile"],
    native: ["muted", "A stub that calls a native method"],
} as const;

const VERDICTS: Record<Decision["verdict"], [tone: string, meaning: string]> = {
    inlined: ["eden", ""],
    called: ["muted", ""],
    eliminated: ["eden", "It never escapes, so its fields are plain variables."],
    deferred: ["survivor", "It is allocated only on the paths where it escapes"],
    "in frame": ["old", "It never escapes, and lies in the stack frame."],
    allocated: ["alarm", "It goes to the heap"],
};

// The compiler mostly names a reason by the instruction of its own that uses the object.
const ESCAPES: Record<string, string> = {
    store: "it is stored in another object",
    return: "it is returned",
    call: "it is passed to a call that is not inlined",
    "its size or kind": "it is large, of unknown length, or special to the collector",
};

const TRAPS: Record<string, string> = {
    unreached: "a path was taken that the profile had never seen",
    unresolved: "a class or constant was not yet resolved",
    "class-guess": "an object had a class that the profile had not seen",
    "argument-guess": "an argument had a class that the profile had not seen",
    "null-guess": "there was a null that the profile had not seen",
    exception: "an exception was thrown where none had been",
};

const levelChip = (code: Code) => titled(LEVELS[code.level][1], chip(LEVELS[code.level][0], code.level));
const entry = (code: Code) => (code.place.pc === undefined ? "" : ` loop at pc ${code.place.pc}`);

function listView(all: Views["code"], chosen?: number): Child {
    const rows = all.code.map((code) => [
        [titled(code.place.title, link(["compiler", code.place.method], h("code", methodName(code.place)))), h("span.remark", entry(code))],
        levelChip(code),
        size(code.size),
    ]);
    return [markRow(table(["Method", "Level>", "Size>"], rows), all.code.findIndex((code) => code.place.method === chosen)), truncation(rows.length, all.count)];
}

function versionsView(versions: Code[]): Child {
    const steps = versions.map((code) =>
        h(
            `li.${code.state === "in use" ? LEVELS[code.level][0] : "muted"}`,
            h("b", `${code.level} code`),
            h("span", `${size(code.size)}, ${code.state}`),
            entry(code) && h("span", `for the${entry(code)}`),
            h("span.remark", code.restored ? "from the start-up cache" : "made in this run"),
        ),
    );
    if (!steps.length) return note("It has no machine code of its own: it is interpreted, or inlined into its callers, or has not run.");
    return h(".journey", h("ol", steps));
}

function allocationsView(decisions: Decision[]): Child {
    const rows = decisions.map((each) => {
        const [tone, meaning] = VERDICTS[each.verdict];
        const why = each.reason && [`: ${ESCAPES[each.reason] ?? each.reason}`, each.escape && [", near ", placeLink(each.escape)], "."];
        return [h("code", shortName(each.class ?? "array")), placeLink(each.place), chip(tone, each.verdict), [meaning, why]];
    });
    return rows.length ? table(["Class", "At", "Fate", "Why"], rows) : note("The code has none.");
}

function callsView(decisions: Decision[]): Child {
    const rows = decisions.map((each) => {
        const row = h("li", chip(VERDICTS[each.verdict][0], each.verdict), each.callee && placeLink(each.callee), h("span.remark", ` at pc ${each.place.pc}`, each.reason && `: ${each.reason}`));
        row.style.paddingLeft = `${(each.depth - 1) * 22}px`;
        return row;
    });
    return rows.length ? h("ol.calls", rows) : note("It makes none that could be inlined.");
}

function methodView({ place, versions, decisions, traps }: Views["method"]): Child {
    const bets = traps.map((trap) => [placeLink(trap.place), h("code", trap.reason), TRAPS[trap.reason] ?? "a check failed that the code had left to the interpreter"]);
    return [
        h("p.subject", h("code", h("b", place.title)), link(["classes", place.method], "Bytecode"), button("Ask again", "The program may have moved on", () => void explain(place.method))),
        h("h3", "Its code, oldest first"),
        versionsView(versions),
        h("h3", "Deoptimizations"),
        bets.length ? table(["At", "Reason", "Code that held this was given up because"], bets) : note("No bet has been lost here."),
        decisions
            ? [
                  h("h3", "Allocations"),
                  allocationsView(decisions.filter((each) => !each.callee)),
                  h("h3", "Calls"),
                  callsView(decisions.filter((each) => each.callee)),
                  note("Allocations and calls come from compiling the method once more just now, with the present profiles. The running code may have been made when they were different."),
              ]
            : note("Inlining and escape analysis are shown for methods that have full code."),
    ];
}

async function explain(method: number): Promise<void> {
    update(parts.method, methodView(await ask("method", method)));
}

const search = searchBox("Class or method");
const parts = { figures: h(".figures"), list: h(".scroll"), method: h(".scroll") };

export const compilerTab: Tab = {
    element: h(".split.compiler", panel("list", "Compiled methods", parts.figures, search, parts.list), panel("method", "What the compiler did", parts.method)),
    async refresh([chosen], isNewRoute) {
        const all = await ask("code", search.value);
        update(parts.figures, (["starter", "quick", "full"] as const).map((level) => figure(count(all[level]), level)), figure(count(all.invalidated), "given up"));
        update(parts.list, listView(all, chosen));
        if (isNewRoute && chosen) await explain(chosen);
        if (!chosen) update(parts.method, note("Pick a method. One that is called often gets quick code, which profiles it; if it stays hot, it gets full code."));
    },
};

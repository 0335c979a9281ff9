// The heap: the objects that the program has handled, by the space that they are in.
import { type Child, h, titled } from "../dom";
import { count, size } from "../format";
import type { Moment, Value } from "./recording";
import { fieldsView } from "./values";

const MAX_REACHED = 64;
const MAX_LET_GO = 6;

const SPACES = [
    ["eden", "Eden", "New objects start here"],
    ["survivor", "Survivor", "Each minor collection copies young objects here, and adds one to their age"],
    ["old", "Old", "Objects that are large, or have lived long"],
    ["invisible", "Invisible", "Objects that collections skip"],
] as const;

function reachedObjects(moment: Moment): Set<number> {
    const reached = new Set<number>();
    const add = (values: Value[] = []) => values.forEach(({ object }) => object && reached.size < MAX_REACHED && reached.add(object));
    for (const thread of moment.all("thread")) for (const { frame } of moment.frames(thread)) [frame.stack, frame.locals, frame.locks].forEach((values) => add(values));
    for (const id of moment.all("state")) add(moment.get("state", id)?.statics);
    for (const id of reached) add(moment.get("object", id)?.fields);
    return reached;
}

function objectView(moment: Moment, id: number, isReached: boolean): Child {
    const object = moment.get("object", id);
    if (!object) return null;
    const before = moment.before.get("object", id);
    const hash = object.hash ? `hash ${object.hash.toString(16)}` : "no hash";
    const header = [size(object.size), `age ${object.age}`, hash, object.lock !== "unlocked" && object.lock, object.length !== undefined && `length ${count(object.length)}`];
    const hidden = (object.length ?? 0) - object.fields.length;
    const isOfNumbers = object.length !== undefined && object.fields[0]?.type !== "reference";
    const element = h(
        `.object${isReached ? "" : ".let-go"}${before?.address === object.address ? "" : ".moved"}`,
        h(".heading", h("code", h("b", object.class), `@${id}`), titled(`The header, at ${object.address}`, h(".header", header.filter(Boolean).join(" · ")))),
        object.text && h("code.text", object.text),
        object.fields.length > 0 && h(isOfNumbers ? ".elements" : "", fieldsView(object.fields, before?.fields)),
        hidden > 0 && h(".elided.remark", `${count(hidden)} more`),
    );
    element.dataset.object = `${id}`;
    return isReached ? element : titled("Nothing that is shown refers to it any more", element);
}

export function heapView(moment: Moment): Child {
    const reached = reachedObjects(moment);
    const all = moment.all("object");
    const letGo = new Set(all.filter((id) => !reached.has(id)).slice(-MAX_LET_GO));
    const usage = moment.get("heap");
    return SPACES.map(([space, name, meaning]) => {
        const ids = all.filter((id) => (reached.has(id) || letGo.has(id)) && moment.get("object", id)?.space === space);
        const used = usage && space !== "invisible" && h("span.remark", `${size(usage[space])} in use`);
        const heading = titled(meaning, h("h4", name, used));
        return (ids.length > 0 || used) && h(`.space.${space}`, heading, h(".objects", ids.map((id) => objectView(moment, id, reached.has(id)))));
    });
}

// The method area: the program's classes, with their static fields and run-time constant pools.
import { constantPool } from "../class_view";
import { type Child, h, titled } from "../dom";
import { shortName } from "../format";
import type { Moment } from "./recording";
import { fieldsView } from "./values";

const openPools = new Set<number>();

function classView(moment: Moment, id: number): Child {
    const view = moment.get("class", id);
    const state = moment.get("state", id);
    if (!view || !state) return null;
    const frame = moment.focus;
    const used = frame?.class === id ? view.methods[frame.method ?? -1]?.code.find((each) => each.pc === frame.pc)?.constant : 0;
    const pool = h("details", h("summary.remark", `Run-time constant pool: ${state.resolved.length} of ${view.constants.length} resolved`), constantPool(view, state.resolved, used));
    pool.toggleAttribute("open", openPools.has(id));
    pool.addEventListener("toggle", () => (pool.hasAttribute("open") ? openPools.add(id) : openPools.delete(id)));
    const entry = view.constants.filter((each) => each.index === used);
    return h(
        ".class",
        titled(`Loaded by ${view.loader}`, h(".heading", h("code", h("b", shortName(view.name))), h("span.remark", state.state))),
        state.statics.length > 0 && fieldsView(state.statics, moment.before.get("state", id)?.statics),
        pool,
        !openPools.has(id) && constantPool({ ...view, constants: entry }, state.resolved, used),
    );
}

export function methodAreaView(moment: Moment): Child {
    return moment.all("class").map((id) => classView(moment, id));
}

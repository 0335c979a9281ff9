// Each thread's stack of frames.
import { type Child, h, titled } from "../dom";
import { count, shortName } from "../format";
import type { Frame, Moment, Value } from "./recording";
import { slotCount, valueView } from "./values";

const MAX_LIBRARY_RUN = 2;

function localsView(locals: Value[], before: Value[] | undefined): HTMLElement {
    let slot = 0;
    const rows = locals.map((local, index) => {
        const label = slotCount(local) === 2 ? `${slot}–${slot + 1}` : `${slot}`;
        slot += slotCount(local);
        return [h("code.name", h("span.remark", label), " ", local.name), valueView(local, before ? before[index] : null)];
    });
    return h("", h("h3", "Local variables"), rows.length ? h(".fields", rows) : h("span.remark", "none"));
}

function operandsView(stack: Value[], before: Value[] | undefined, maxStack: number): HTMLElement {
    const free = maxStack - stack.reduce((sum, value) => sum + slotCount(value), 0);
    const values = stack.map((value, index) => h(slotCount(value) === 2 ? ".operand.wide" : ".operand", valueView(value, before ? before[index] : null)));
    return h("", h("h3", "Operand stack"), h(".operands", values, Array.from({ length: Math.min(free, 6) }, () => h(".operand.free"))));
}

function frameView(moment: Moment, thread: number, depth: number, frame: Frame, caller: Frame | undefined): HTMLElement {
    const owner = moment.get("class", frame.class);
    const method = owner?.methods[frame.method ?? -1];
    const isCurrent = thread === moment.step.thread && depth === moment.depth;
    const isLeaving = thread === moment.step.thread && depth > moment.depth;
    const counter = titled("The program counter", h("code.counter", frame.pc < 0 ? "native: no pc" : `pc ${frame.pc}`));
    const selector = `.frame${isCurrent ? ".current" : ""}${isLeaving ? ".leaving" : ""}${frame.pc < 0 ? ".native" : method ? "" : ".library"}`;
    const heading = h(".heading", h("code", frame.title), counter);
    if (!owner || !method || !frame.locals || !frame.stack) return h(selector, heading);

    const earlier = moment.before.get("frame", `${thread}.${depth}`);
    const before = earlier?.title === frame.title ? earlier : undefined;
    const returnAddress = !caller ? "the VM" : caller.title.replace(/\(.*/, "") + (caller.pc < 0 ? "" : `, pc ${caller.pc}`);
    return h(
        selector,
        heading,
        h(".parts", localsView(frame.locals, before?.locals), operandsView(frame.stack, before?.stack, method.maxStack)),
        frame.locks?.map((lock) => h(".fields", h("code.name", "locks"), valueView(lock, null))),
        h(".links.remark", `Constant pool of ${shortName(owner.name)} · returns to ${returnAddress}`),
    );
}

function threadView(moment: Moment, thread: number): Child {
    const frames = moment.frames(thread);
    const { name, first } = moment.get("thread", thread) ?? { name: "", first: 0 };
    const views: HTMLElement[] = [];
    for (let index = 0; index < frames.length; index++) {
        const { depth, frame } = frames[index] ?? {};
        if (depth === undefined || !frame) continue;
        views.push(frameView(moment, thread, depth, frame, frames[index + 1]?.frame));
        const nextOwn = frames.findIndex((each, position) => position >= index && each.frame.class);
        const run = (nextOwn < 0 ? frames.length : nextOwn) - index;
        if (run <= MAX_LIBRARY_RUN) continue;
        views.push(h(".elided.remark", `${run - 1} more frames of the library`));
        index += run - 1;
    }
    return frames.length > 0 && h(".thread", h("h4", `Thread “${name}”`), views, first > 0 && h(".elided.remark", `${count(first)} older frames`));
}

/** The thread that makes the step comes first. */
export function stacksView(moment: Moment): Child {
    const others = moment.all("thread").filter((thread) => thread !== moment.step.thread);
    const views = [moment.step.thread ?? 0, ...others].map((thread) => threadView(moment, thread)).filter(Boolean);
    return views.length ? views : h("span.remark", "No frames are left.");
}

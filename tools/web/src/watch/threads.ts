// The threads tab. Its route is a thread's identifier.
import { bar, type Child, h, panel, table } from "../dom";
import { percent, size } from "../format";
import { chip, link, markRow, note, placeLink, type Tab, update } from "./parts";
import { ask, type Thread, type Views } from "./views";

const MAIN_THREAD = 1;

function stateChip(thread: Thread): HTMLElement {
    if (thread.deadlocked) return chip("alarm", "DEADLOCKED");
    return chip(thread.state.startsWith("RUNNABLE") ? "eden" : thread.state.startsWith("BLOCKED") ? "alarm" : "muted", thread.state);
}

function listView(now: Views["threads"], before: Views["threads"], chosen: number): Child {
    const threads = [...now.threads].sort((left, right) => Number(left.daemon) - Number(right.daemon) || left.id - right.id);
    const earlier = new Map(before.threads.map((thread) => [thread.id, thread.cpu]));
    const rows = threads.map((thread) => {
        const load = Math.min(1, (thread.cpu - (earlier.get(thread.id) ?? thread.cpu)) / (now.time - before.time)) || 0;
        return [[link(["threads", thread.id], thread.name || "(no name)"), thread.daemon && h("span.remark", " daemon")], stateChip(thread), [`${percent(load, 1)} `, bar(load)], size(thread.allocated)];
    });
    return markRow(table(["Thread", "State", "Processor>", "Allocated>"], rows), threads.findIndex((thread) => thread.id === chosen));
}

// A deadlock shows only among all the threads.
function stackView({ threads, chosen: [thread] }: Views["threads"]): Child {
    if (!thread) return note("That thread has ended. Pick another.");
    const frames = thread.frames.map((frame, depth) => {
        const locks = thread.locks.filter((lock) => lock.depth === depth).map((lock) => chip("survivor", `has locked a ${lock.class}`));
        return h(frame.own ? "li.own" : "li", placeLink(frame), locks, h("span.remark", frame.pc === undefined ? "native" : `pc ${frame.pc}`));
    });
    return [
        h("p.subject", h("b", thread.name), stateChip({ ...thread, deadlocked: threads.some((each) => each.id === thread.id && each.deadlocked) })),
        thread.blocker && h("p.blocker", "It waits for a ", h("code", thread.blocker), thread.owner !== undefined && [", which is held by ", h("b", thread.owner)], "."),
        h("ol.frames", frames),
        thread.depth > frames.length && note(`And ${thread.depth - frames.length} older frames.`),
        note(frames.length ? "The running method is on top, and the program's own frames are marked. Each leads to its bytecode." : "It is running no Java code."),
    ];
}

const parts = { list: h(".scroll"), stack: h(".scroll") };
let previous: Views["threads"] | undefined;

export const threadsTab: Tab = {
    element: h(".split.threads", panel("list", "Threads", parts.list), panel("stack", "VM stack", parts.stack)),
    async refresh([chosen = MAIN_THREAD]) {
        const now = await ask("threads", chosen);
        update(parts.list, listView(now, previous ?? now, chosen));
        update(parts.stack, stackView(now));
        previous = now;
    },
};

// The memory tab: the spaces, their collections, the survivors' ages and the threads' buffers.
import { bar, type Child, h, panel, table } from "../dom";
import { count, size } from "../format";
import { chip, duration, moment, note, type Tab, update } from "./parts";
import { heapView, otherAreasView } from "./spaces";
import { charts, PAUSE_TONES, pauses, record } from "./timeline";
import { ask, type Memory, type Pause, type PauseKind } from "./views";

const LISTED_PAUSES = 8;
const LISTED_BUFFERS = 8;

let latest: Memory | undefined;

/** Is called whichever tab is shown, so that the timeline has no gaps. */
export async function readMemory(): Promise<Memory> {
    latest = await ask("memory", latest?.nextPause);
    record(latest);
    return latest;
}

function pausesView(): Child {
    if (!pauses.length) return note("There has been none since the watching began.");
    const change = (pause: Pause, space: keyof Pause["before"]) => [h("span.remark", `${size(pause.before[space])} → `), size(pause.after[space])];
    const rows = pauses.slice(-LISTED_PAUSES).reverse().map((pause) => [
        `${pause.collection}`,
        moment(pause.start),
        [chip(PAUSE_TONES[pause.kind], pause.title), pause.cause],
        h("b", duration(pause.nanoseconds)),
        change(pause, "eden"),
        change(pause, "survivor"),
        change(pause, "old"),
    ]);
    return table(["No.>", "At>", "Kind and cause", "Pause>", "Eden>", "Survivor>", "Old>"], rows);
}

function totalsView(memory: Memory): Child {
    const kinds = (Object.keys(PAUSE_TONES) as PauseKind[]).filter((kind) => kind !== "concurrent" || memory.totals[kind].count);
    const paused = kinds.reduce((sum, kind) => sum + memory.totals[kind].nanoseconds, 0);
    return note(
        kinds.map((kind) => chip(PAUSE_TONES[kind], `${count(memory.totals[kind].count)} ${kind}`)),
        `Each dot is a pause. Together they have taken ${duration(paused)}, ${((100 * paused) / memory.time).toFixed(1)}% of the run.`,
    );
}

function buffersView(memory: Memory): Child {
    const busiest = [...memory.buffers].sort((left, right) => Math.sign(right.size) - Math.sign(left.size) || right.allocated - left.allocated);
    const rows = busiest.slice(0, LISTED_BUFFERS).map((buffer) => [
        buffer.thread,
        buffer.size ? [`${size(buffer.size)} `, bar(buffer.used / buffer.size)] : h("span.remark", "none"),
        size(buffer.allocated),
    ]);
    return [table(["Thread", "Buffer>", "Allocated>"], rows), note("A thread takes a piece of eden for itself, and allocates there by moving a pointer. A collection takes them all back.")];
}

function agesNote(memory: Memory): Child {
    if (!memory.totals.young.count) return note("There has been no young collection yet.");
    const rule = memory.threshold ? `moves objects of age ${memory.threshold} or more` : "moves all that survive it";
    return note(`What the last young collection kept young. The next one ${rule} to the old generation.`);
}

const parts = { size: h("code"), heap: h(""), others: h(""), totals: h(""), ages: h(""), pauses: h(""), buffers: h("") };

export const memoryTab: Tab = {
    element: h(
        ".memory",
        panel("heap", ["Heap", parts.size], parts.heap),
        panel("others", "Outside the heap", parts.others),
        panel("timeline", "Timeline", charts.occupancy.element, charts.pauses.element, parts.totals),
        panel("ages", "Ages of the survivors", charts.ages.element, parts.ages),
        panel("collections", "Latest collections", parts.pauses),
        panel("buffers", "Thread-local allocation buffers", parts.buffers),
    ),
    async refresh() {
        if (!latest) return;
        update(parts.size, `${size(latest.heap.used)} in use; it may grow to ${size(latest.heap.maximum)}`);
        update(parts.heap, heapView(latest));
        update(parts.others, otherAreasView(latest));
        update(parts.totals, totalsView(latest));
        update(parts.ages, agesNote(latest));
        update(parts.pauses, pausesView());
        update(parts.buffers, buffersView(latest));
        for (const chart of Object.values(charts)) chart.redraw();
    },
};

// The ways to move among the steps.
import type { History, Moment } from "./recording";

export interface Move {
    label: string;
    title: string;
    key: string;
    target: (history: History, index: number) => number;
}

function seek(history: History, from: number, direction: number, stops: (moment: Moment) => boolean): number {
    let index = from + direction;
    while (index > 0 && index < history.recording.steps.length - 1 && !stops(history.at(index))) index += direction;
    return index;
}

function lineOf(moment: Moment): number | undefined {
    const frame = moment.get("frame", `${moment.step.thread}.${moment.depth}`);
    return moment.get("class", frame?.class)?.methods[frame?.method ?? -1]?.code.find((each) => each.pc === frame?.pc)?.line;
}

/** To another line of this frame or of a caller, passing over calls. */
const overLine = (direction: number) => (history: History, index: number) => {
    const start = history.at(index);
    const isElsewhere = (moment: Moment) => moment.depth < start.depth || (moment.depth === start.depth && lineOf(moment) !== lineOf(start));
    return seek(history, index, direction, (moment) => moment.step.kind === "instruction" && moment.step.thread === start.step.thread && isElsewhere(moment));
};

const isEvent = (moment: Moment) => !["instruction", "call", "return"].includes(moment.step.kind);

export const MOVES: Move[] = [
    { label: "First", title: "The first step (Home)", key: "Home", target: () => 0 },
    { label: "↑ Line", title: "Back a line, over calls (↑)", key: "ArrowUp", target: overLine(-1) },
    { label: "← Back", title: "Back one step (←)", key: "ArrowLeft", target: (_, index) => index - 1 },
    { label: "Step →", title: "One step on (→)", key: "ArrowRight", target: (_, index) => index + 1 },
    { label: "Line ↓", title: "The next line, over calls (↓)", key: "ArrowDown", target: overLine(1) },
    { label: "Event", title: "The next exception, collection, initialization or native call (E)", key: "e", target: (history, index) => seek(history, index, 1, isEvent) },
    { label: "Last", title: "The last step (End)", key: "End", target: (history) => history.recording.steps.length - 1 },
];

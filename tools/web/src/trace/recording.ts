// The steps that src/service/trace/ records, and the state of the VM at any one of them.
import type { ClassView } from "../class_view";

export interface Value {
    name?: string;
    type: string;
    text: string;
    object?: number;
}

/** Only a frame of the program's own has a class and what follows it. */
export interface Frame {
    title: string;
    pc: number; // -1 in a native method.
    class?: number;
    method?: number;
    locals?: Value[];
    stack?: Value[];
    locks?: Value[];
}

export interface HeapObject {
    class: string;
    text?: string;
    address: string;
    size: number;
    space: string;
    age: number;
    hash: number;
    lock: string;
    length?: number;
    fields: Value[];
}

/** An entity's key is its kind and its number. That of a frame is "frame", its thread, a dot and its depth. */
export interface Entities {
    thread: { name: string; first: number; depth: number };
    frame: Frame;
    object: HeapObject;
    class: ClassView;
    state: { state: string; statics: Value[]; resolved: number[] };
    heap: { minor: number; full: number; eden: number; survivor: number; old: number };
}

export interface Step {
    kind: "instruction" | "call" | "native" | "return" | "initialize" | "throw" | "search" | "collection" | "limit" | "end";
    set: Record<string, unknown>; // The entities that have changed; null for an object that is freed.
    thread?: number;
    note?: string;
    skipped?: number; // Frames above the one that the step is about.
    handler?: number;
    output?: string[]; // Printed since the step before, split at line ends.
}

export interface Recording {
    title: string[];
    status: number;
    sources: Record<string, string[] | null>;
    steps: Step[];
}

/** Keeps each entity's versions, so that going back costs no more than going on. */
export class History {
    private readonly versions = new Map<string, { steps: number[]; values: unknown[] }>();
    private readonly counts = new Map<string, number>();

    constructor(readonly recording: Recording) {
        recording.steps.forEach((step, index) => {
            for (const [key, value] of Object.entries(step.set)) {
                const entry = this.versions.get(key) ?? { steps: [], values: [] };
                this.versions.set(key, entry);
                entry.steps.push(index);
                entry.values.push(value);
                const [, kind = "", number = ""] = /(\D+)(\d*)/.exec(key) ?? [];
                this.counts.set(kind, Math.max(this.counts.get(kind) ?? 0, Number(number)));
            }
        });
    }

    at(step: number): Moment {
        return new Moment(this, step);
    }

    count(kind: keyof Entities): number {
        return this.counts.get(kind) ?? 0;
    }

    valueAt(key: string, step: number): unknown {
        const { steps, values } = this.versions.get(key) ?? { steps: [], values: [] };
        let low = 0;
        for (let high = steps.length; low < high; ) {
            const middle = (low + high) >> 1;
            if ((steps[middle] ?? 0) <= step) low = middle + 1;
            else high = middle;
        }
        return values[low - 1];
    }
}

export class Moment {
    readonly step: Step;

    constructor(readonly history: History, readonly index: number) {
        this.step = history.recording.steps[index] ?? { kind: "end", set: {} };
    }

    get<Kind extends keyof Entities>(kind: Kind, id: number | string = ""): Entities[Kind] | undefined {
        return (this.history.valueAt(`${kind}${id}`, this.index) ?? undefined) as Entities[Kind] | undefined;
    }

    /** The numbers of those that exist now. */
    all(kind: keyof Entities): number[] {
        return Array.from({ length: this.history.count(kind) }, (_, index) => index + 1).filter((id) => this.get(kind, id));
    }

    get before(): Moment {
        return this.history.at(this.index - 1);
    }

    /** The depth of the frame that the step is about. */
    get depth(): number {
        return (this.get("thread", this.step.thread)?.depth ?? 0) - 1 - (this.step.skipped ?? 0);
    }

    /** The frames of a thread that are recorded, the top first. A thread that has left its last frame has none. */
    frames(thread: number): { depth: number; frame: Frame }[] {
        const { first, depth } = this.get("thread", thread) ?? { first: 0, depth: 0 };
        const all = Array.from({ length: depth - first }, (_, index) => depth - 1 - index).flatMap((each) => {
            const frame = this.get("frame", `${thread}.${each}`);
            return frame ? [{ depth: each, frame }] : [];
        });
        const last = this.history.recording.steps.findLast((step, index) => index <= this.index && step.thread === thread);
        const hasLeft = last !== this.step && last?.kind === "return" && all.filter(({ frame }) => frame.class).length === 1;
        return hasLeft || this.step.kind === "end" ? [] : all;
    }

    /** The frame whose code is shown: the program's own that is nearest to the step's. */
    get focus(): Frame | undefined {
        return this.frames(this.step.thread ?? 0).find(({ depth, frame }) => depth <= this.depth && frame.class)?.frame;
    }
}

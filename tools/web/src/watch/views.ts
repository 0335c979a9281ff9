// What the VM answers, as src/service/watch/ writes it. Times are in nanoseconds, and sizes in bytes.
import type { ClassView } from "../class_view";
import { pageData } from "../dom";

/** A method, or one of its instructions. `method` is its address. */
export interface Place {
    method: number;
    class: string;
    name: string;
    title: string;
    own: boolean;
    pc?: number;
    line?: number;
}

export interface Usage {
    used: number;
    capacity: number;
    maximum: number;
}

export type Occupancy = Record<"eden" | "survivor" | "old", number>;
export type PauseKind = "young" | "full" | "concurrent";

export interface Pause {
    collection: number;
    kind: PauseKind;
    title: string;
    cause: string;
    start: number;
    nanoseconds: number;
    before: Occupancy;
    after: Occupancy;
}

export interface Memory {
    time: number;
    heap: Usage;
    eden: Usage;
    survivors: Usage[];
    from: number;
    old: Usage;
    /** Two characters each: the initial of its kind, and how many ninths of it are in use. */
    regions?: string;
    regionSize?: number;
    metaspace: Usage;
    codeCache: Usage;
    classes: number;
    threshold: number;
    ages: number[];
    buffers: { id: number; thread: string; used: number; size: number; allocated: number }[];
    totals: Record<PauseKind, { count: number; nanoseconds: number }>;
    nextPause: number;
    pauses: Pause[];
}

export interface Thread {
    id: number;
    name: string;
    daemon: boolean;
    state: string;
    deadlocked: boolean;
    cpu: number;
    allocated: number;
    blocker?: string;
    owner?: string;
}

export interface ThreadWithStack extends Thread {
    depth: number;
    frames: Place[];
    locks: { depth: number; class: string }[];
}

export interface Tally {
    number: number;
    origin: { class: string; place?: Place; caller?: Place };
    bytes: number;
    objects: number;
    samples: number;
}

export type Fate = "open" | "eden" | "survivor" | "old";

export interface Stop {
    time: number;
    collection: number;
    space: "eden" | "survivor" | "old" | "invisible" | "freed";
    address: string;
    age: number;
}

export interface Journey {
    number: number;
    fate: Fate;
    size: number;
    stops: Stop[];
}

export interface Allocations {
    nanoseconds: number;
    bytes: number;
    samples: number;
    interval: number;
    classes: Tally[];
    sites: Tally[];
    followed?: Tally;
    fates: Record<Fate, number>;
    journeys: Journey[];
}

export type Level = "starter" | "quick" | "full";

/** The place has a `pc` if the code is entered at a loop. */
export interface Code {
    id: number;
    place: Place;
    level: Level | "native";
    state: "in use" | "replaced" | "invalid";
    restored: boolean;
    size: number;
    frameSize: number;
}

export interface Decision {
    verdict: "inlined" | "called" | "eliminated" | "deferred" | "in frame" | "allocated";
    reason: string | null;
    place: Place;
    depth: number;
    callee?: Place;
    class?: string;
    escape?: Place;
}

export interface Views {
    vm: { pid: number; program: string; collector: string };
    memory: Memory;
    threads: { time: number; threads: Thread[]; chosen: ThreadWithStack[] };
    allocations: Allocations;
    follow: object;
    code: Record<Level | "invalidated" | "count", number> & { code: Code[] };
    method: { place: Place; versions: Code[]; decisions?: Decision[]; traps: { place: Place; reason: string }[] };
    classes: { count: number; classes: { address: number; name: string; own: boolean }[] };
    class: { address: number; view: ClassView; state: string; resolved: number[]; methods: number[] };
}

/** The VM has answered, but not with the view. */
export class Refusal extends Error {}

const { token } = pageData<{ token: string }>();

export async function ask<View extends keyof Views>(view: View, of: string | number = ""): Promise<Views[View]> {
    const response = await fetch(`/view/${view}?${new URLSearchParams({ token, of: `${of}` })}`);
    if (!response.ok) throw new Refusal(await response.text());
    return (await response.json()) as Views[View];
}

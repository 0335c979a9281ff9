// What `cezve heap --json` prints.

export interface Total {
    class: string;
    count: number;
    bytes: number;
}

export interface Path {
    root: string;
    steps: { way: string; class: string | null; repeats: number }[];
}

export interface Holder extends Total {
    retained: number;
    growth: number;
}

export interface Dominator extends Holder {
    children: Dominator[];
}

export interface Suspect extends Holder {
    contents: Total[];
    path: Path;
}

export interface Loaders {
    class: string;
    count: number;
    repeatedClass: string | null;
    repeats: number;
    path: Path;
}

export interface Report {
    source: string;
    earlierSource: string | null;
    verdict: { kind: string; text: string };
    live: Total;
    dead: Total;
    suspects: Suspect[];
    loaders: Loaders | null;
    path: Path | null;
    dominators: Dominator[];
    growth: Total[] | null;
    histogram: Total[];
}

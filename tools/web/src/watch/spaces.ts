// The heap and the VM's other areas, as vessels that fill; and G1's regions, as a map.
import { type Child, h, titled } from "../dom";
import { count, size } from "../format";
import { chip, note } from "./parts";
import type { Memory, Usage } from "./views";

function level(fraction: number): HTMLElement {
    const element = h(".level");
    element.style.height = `${Math.min(100, Math.ceil(100 * fraction) || 0)}%`;
    return element;
}

function vessel(tone: string, name: string, usage: Usage, purpose: string): HTMLElement {
    return h(
        `.vessel.${tone}`,
        h(".glass", level(usage.used / usage.capacity), h("b", name), h("span.amount", size(usage.used)), h("span.remark", `of ${size(usage.capacity)}`)),
        h("span.purpose", purpose),
    );
}

const REGION_KINDS: Record<string, [kind: string, tone: string]> = {
    e: ["eden", "eden"],
    s: ["survivor", "survivor"],
    o: ["old", "old"],
    h: ["humongous", "meta"],
    f: ["free", "muted"],
};

function regionMap(regions: string, regionSize: number): Child {
    const cells = regions.match(/../g) ?? [];
    const map = cells.map((cell, index) => {
        const [kind, tone] = REGION_KINDS[cell.charAt(0)] ?? [];
        return titled(`Region ${index}: ${kind}`, h(`.region.${tone}`, level(Number(cell.charAt(1)) / 9)));
    });
    const legend = Object.entries(REGION_KINDS).map(([letter, [kind, tone]]) => chip(tone, `${count(cells.filter((cell) => cell[0] === letter).length)} ${kind}`));
    return [h(cells.length > 400 ? ".regions.dense" : ".regions", map), note(legend, `Regions of ${size(regionSize)}, by address, up to the last that has been used.`)];
}

export function heapView(memory: Memory): Child {
    const survivors = memory.survivors.map((usage, index) => {
        if (memory.regions) return index === memory.from && vessel("survivor", "Survivor", usage, "Not yet old.");
        return vessel("survivor", `Survivor ${index}`, usage, index === memory.from ? "“From” space" : "“To” space");
    });
    return [
        h(
            memory.regions ? ".vessels.low" : ".vessels",
            vessel("eden.wide", "Eden", memory.eden, "New objects, until a young collection empties it."),
            survivors,
            vessel("old.wide", "Old", memory.old, "Objects that have lasted, and very large ones."),
        ),
        memory.regions && regionMap(memory.regions, memory.regionSize ?? 0),
    ];
}

export const otherAreasView = (memory: Memory): Child =>
    h(
        ".vessels",
        vessel("meta", "Metaspace", memory.metaspace, `${count(memory.classes)} classes.`),
        vessel("accent", "Code cache", memory.codeCache, "Compiled methods."),
    );

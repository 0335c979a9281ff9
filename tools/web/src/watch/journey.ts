// The objects of one site, on their way from eden to the old generation.
import { type Child, h } from "../dom";
import { count, shortName, size } from "../format";
import { chip, duration, moment, note, placeLink } from "./parts";
import type { Allocations, Fate, Journey, Stop } from "./views";

const TONES = { eden: "eden", survivor: "survivor", old: "old", invisible: "muted", freed: "muted" };

function deed(stop: Stop, before?: Stop): string {
    if (!before) return "allocated";
    const verb = stop.space === "freed" ? "found dead" : stop.space === "survivor" ? "copied" : stop.space === before.space ? "moved" : "promoted";
    return `${verb} by GC(${stop.collection})`;
}

function journeyView(journey: Journey, heading: string): Child {
    const birth = journey.stops[0]?.time ?? 0;
    const stops = journey.stops.map((stop, index) =>
        h(
            `li.${TONES[stop.space]}`,
            h("b", stop.space, stop.space === "survivor" && `, age ${stop.age}`),
            h("code", stop.space === "freed" ? "–" : stop.address),
            h("span", deed(stop, journey.stops[index - 1])),
            h("span.remark", index ? `after ${duration(stop.time - birth)}` : `at ${moment(stop.time)}`),
        ),
    );
    return h(`.journey.fate-${journey.fate}`, h("h3", `${heading}: object ${journey.number}, ${size(journey.size)}`), h("ol", stops));
}

const HEADINGS: [Fate, string][] = [
    ["old", "One that reached the old generation"],
    ["open", "The oldest that is still young"],
    ["survivor", "One that died as a survivor"],
    ["eden", "One that died in eden"],
];

export function journeysView({ followed, fates, journeys }: Allocations): Child {
    if (!followed) return note("Press “Follow” beside a site. Some of its next objects are then tracked through each collection, without being kept alive.");
    const { place, caller } = followed.origin;
    const examples = HEADINGS.map(([fate, heading]) => {
        const [furthest] = journeys.filter((each) => each.fate === fate).sort((left, right) => right.stops.length - left.stops.length);
        return furthest && journeyView(furthest, heading);
    });
    return [
        h(
            "p.subject",
            h("span", h("code", h("b", shortName(followed.origin.class))), place && [" from ", placeLink(place)], caller && [", under ", placeLink(caller)]),
            chip("accent", `${count(fates.open)} still young`),
            chip("eden", `${count(fates.eden)} died in eden`),
            chip("survivor", `${count(fates.survivor)} died as survivors`),
            chip("old", `${count(fates.old)} reached old`),
        ),
        journeys.length ? h(".journeys", examples) : note("Waiting for the next sample from this site."),
    ];
}

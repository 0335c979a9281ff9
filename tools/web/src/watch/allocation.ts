// The allocation tab: what is allocated, where, and what becomes of it.
import { bar, button, type Child, h, panel, table, titled } from "../dom";
import { count, percent, shortName, size } from "../format";
import { journeysView } from "./journey";
import { figure, markRow, note, placeLink, refreshNow, searchBox, type Tab, update } from "./parts";
import { type Allocations, ask, type Tally } from "./views";

const className = (tally: Tally) => titled(tally.origin.class, h("code", shortName(tally.origin.class)));

const amount = (tally: Tally, all: Allocations): Child[] => [
    titled(`Estimated from ${count(tally.samples)} samples`, h("span", size(tally.bytes))),
    [`${percent(tally.bytes, all.bytes)} `, bar(tally.bytes / all.bytes)],
];

async function follow(site: Tally): Promise<void> {
    await ask("follow", site.number);
    refreshNow();
    parts.journeys.parentElement?.scrollIntoView({ block: "nearest" });
}

function sitesView(all: Allocations): Child {
    if (!all.sites.length) return note(all.samples ? "No site matches." : "Nothing has been sampled since the watching began.");
    const rows = all.sites.map((site) => {
        const { place, caller } = site.origin;
        const where = [place ? placeLink(place) : "the VM", caller && [h("span.remark", " under "), placeLink(caller)]];
        return [className(site), where, ...amount(site, all), button("Follow", `Follow objects of site ${site.number}`, () => void follow(site))];
    });
    return markRow(table(["Class", "Allocated at", "Bytes>", "Share>", ">"], rows), all.sites.findIndex((site) => site.number === all.followed?.number));
}

const search = searchBox("Class or method");
const parts = { figures: h(".figures"), journeys: h(""), sites: h(".scroll"), classes: h(".scroll") };
const RATE_SPAN = 2e9;
const readings = [{ bytes: 0, nanoseconds: 0 }];

/** In bytes a second. */
function rateUpTo(now: Allocations): number {
    readings.push(now);
    while ((readings[1]?.nanoseconds ?? Infinity) < now.nanoseconds - RATE_SPAN) readings.shift();
    const [then = now] = readings;
    return (1e9 * (now.bytes - then.bytes)) / (now.nanoseconds - then.nanoseconds);
}

export const allocationTab: Tab = {
    element: h(
        ".allocation",
        h(".panel.summary", parts.figures, note("These are estimates. Objects that the compiler has eliminated are never allocated, and so are not here."), search),
        panel("sites", "By site", parts.sites),
        panel("by-class", "By class", parts.classes),
        panel("follow", "Follow an object", parts.journeys),
    ),
    async refresh() {
        const all = await ask("allocations", search.value);
        update(parts.figures, figure(`${size(rateUpTo(all))}/s`, "lately"), figure(size(all.bytes), "since watching began"), figure(count(all.samples), `samples, now one in ${size(all.interval)}`));
        update(parts.journeys, journeysView(all));
        update(parts.sites, sitesView(all));
        update(parts.classes, table(["Class", "Objects>", "Bytes>", "Share>"], all.classes.map((tally) => [className(tally), count(tally.objects), ...amount(tally, all)])));
    },
};

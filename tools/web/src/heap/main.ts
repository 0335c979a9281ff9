// The page of `cezve heap`.
import "../style.css";
import "./heap.css";
import { colour, drawChart } from "../charts";
import { bar, fill, h, pageData, panel, table } from "../dom";
import { count, percent, shortName, size } from "../format";
import type { Dominator, Loaders, Path, Report, Suspect, Total } from "./report";

const CHARTED_CLASSES = 10;
const LISTED_CLASSES = 12;
const report = pageData<Report>();

function pathView(path: Path): HTMLElement {
    const steps = path.steps.map((step) => {
        const way = step.class ? step.way + (step.repeats > 1 ? ` × ${count(step.repeats)}` : "") : `${count(step.repeats)} ${step.way}`;
        return h("li", h("code.way", way), h("code", step.class));
    });
    return h("ol.path", h("li.root", h("code", path.root)), steps);
}

const totalsTable = (totals: Total[]) =>
    table(["Class", "Objects>", "Bytes>"], totals.map((total) => [h("code", total.class), count(total.count), size(total.bytes)]));

function suspectView(suspect: Suspect): HTMLElement {
    const growth = report.earlierSource && `, ${size(suspect.growth)} more than before`;
    const subject = [suspect.count === 1 ? "One " : `${count(suspect.count)} `, h("code", suspect.class), suspect.count === 1 ? " retains " : " retain "];
    return panel(
        "suspect",
        "Suspect",
        h("p", subject, h("b", size(suspect.retained)), `, ${percent(suspect.retained, report.live.bytes)} of the live heap`, growth, "."),
        h(".columns", h("", h("h3", "Held by"), pathView(suspect.path)), suspect.contents.length > 0 && h("", h("h3", "Within it"), totalsTable(suspect.contents))),
    );
}

function loadersView(loaders: Loaders): HTMLElement {
    const repeats = loaders.repeats > 1 && [", and ", h("code", loaders.repeatedClass), ` is loaded ${count(loaders.repeats)} times`];
    const sentence = h("p", h("b", count(loaders.count)), " of ", h("code", loaders.class), " are live", repeats, ".");
    return panel("suspect", "Class loaders", sentence, h("h3", "One of them is held by"), pathView(loaders.path));
}

function dominatorView(holder: Dominator): HTMLElement {
    const share = holder.retained / report.live.bytes;
    const row = [h("code", holder.class), h("span.remark", holder.count > 1 && `× ${count(holder.count)}`), h("span.size", size(holder.retained)), bar(share)];
    if (!holder.children.length) return h(".holder.leaf", row);
    const element = h("details", h("summary.holder", row), holder.children.map(dominatorView));
    element.toggleAttribute("open", share > 0.1);
    return element;
}

function totalsView(title: string, totals: Total[]): HTMLElement {
    const canvas = document.createElement("canvas");
    const filter = Object.assign(document.createElement("input"), { type: "search", placeholder: `Search ${count(totals.length)} classes` });
    const list = h("");
    filter.oninput = () => {
        const wanted = filter.value.toLowerCase();
        fill(list, totalsTable(totals.filter((total) => total.class.toLowerCase().includes(wanted)).slice(0, LISTED_CLASSES)));
    };
    filter.dispatchEvent(new Event("input"));
    const top = totals.slice(0, CHARTED_CLASSES);
    queueMicrotask(() =>
        drawChart(canvas, () => ({
            type: "bar",
            data: {
                labels: top.map((total) => shortName(total.class)),
                datasets: [{ label: "MB", data: top.map((total) => total.bytes / 2 ** 20), backgroundColor: colour("accent"), borderRadius: 3 }],
            },
            options: { indexAxis: "y", scales: { x: { title: { display: true, text: "MB" } }, y: { grid: { display: false } } } },
        })),
    );
    return panel("totals", title, h(".columns", h(".chart", canvas), h("", filter, list)));
}

const figure = (value: string, label: string) => h(".figure", h("b", value), h("span.remark", label));

document.title = `${report.source} · cezve heap`;
document.body.append(
    h("header", h("h1", h("b", "cezve heap"), report.source, report.earlierSource && ` since ${report.earlierSource}`)),
    h(
        "main",
        h(
            `section.panel.verdict.${report.verdict.kind}`,
            h("p", report.verdict.text),
            figure(size(report.live.bytes), "live"),
            figure(count(report.live.count), "objects"),
            figure(size(report.dead.bytes), "garbage or weakly held"),
        ),
        report.loaders && loadersView(report.loaders),
        report.suspects.map(suspectView),
        report.path && panel("suspect", "The nearest instance asked for", pathView(report.path)),
        panel("dominators", "Dominators: what would be freed with each", report.dominators.map(dominatorView)),
        report.growth && totalsView("Growth by class", report.growth),
        totalsView("Live objects by class", report.histogram),
    ),
);

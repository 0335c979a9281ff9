// The charts of the memory tab.
import { Chart, Filler, LineController, LineElement, PointElement, ScatterController, type ChartConfiguration, type Scale } from "chart.js";
import { colour, drawChart } from "../charts";
import { h } from "../dom";
import { size } from "../format";
import { duration } from "./parts";
import type { Memory, Occupancy, Pause, PauseKind } from "./views";

Chart.register(Filler, LineController, LineElement, PointElement, ScatterController);

// The timeline spans a minute, or less if that would make its teeth too fine to see.
const LONGEST_SPAN = 60e9;
const MOST_PAUSES = 60;
const MEGABYTE = 2 ** 20;

export const PAUSE_TONES: Record<PauseKind, string> = { young: "eden", full: "alarm", concurrent: "meta" };

let points: { time: number; occupancy: Occupancy }[] = [];
export let pauses: Pause[] = [];
let latest: Memory | undefined;

export function record(memory: Memory): void {
    for (const pause of memory.pauses) points.push({ time: pause.start, occupancy: pause.before }, { time: pause.start + pause.nanoseconds, occupancy: pause.after });
    const survivor = memory.survivors.reduce((sum, each) => sum + each.used, 0);
    points.push({ time: memory.time, occupancy: { eden: memory.eden.used, survivor, old: memory.old.used } });
    pauses = [...pauses, ...memory.pauses].slice(-MOST_PAUSES);
    const start = Math.max(memory.time - LONGEST_SPAN, pauses.length === MOST_PAUSES ? (pauses[0]?.start ?? 0) : 0);
    points = points.filter((point) => point.time >= start);
    latest = memory;
}

function timeAxis(display: boolean) {
    const [min, max] = [(points[0]?.time ?? 0) / 1e9, (latest?.time ?? 0) / 1e9];
    const callback = (value: string | number) => `${Number(Number(value).toFixed(3))} s`;
    return { type: "linear" as const, min, max, ticks: { display, includeBounds: false, maxRotation: 0, align: "inner" as const, callback } };
}

// Of one width, so that the two charts of the timeline line up.
const valueAxis = (unit: string) => ({
    beginAtZero: true,
    afterFit: (scale: Scale) => void (scale.width = 72),
    ticks: { maxTicksLimit: 5, callback: (value: string | number) => `${Number(Number(value).toPrecision(4))} ${unit}` },
});

const occupancyChart = (): ChartConfiguration => ({
    type: "line",
    data: {
        datasets: (["old", "survivor", "eden"] as const).map((space, index) => ({
            data: points.map((point) => ({ x: point.time / 1e9, y: point.occupancy[space] / MEGABYTE })),
            borderColor: colour(space),
            backgroundColor: `${colour(space)}55`,
            borderWidth: 1,
            pointRadius: 0,
            fill: index ? "-1" : "origin",
        })),
    },
    options: { events: [], scales: { x: timeAxis(false), y: { ...valueAxis("MB"), stacked: true } } },
});

function pauseChart(): ChartConfiguration {
    const shown = pauses.filter((pause) => pause.start >= (points[0]?.time ?? 0));
    const describe = (pause?: Pause) => (pause ? `GC(${pause.collection}) ${pause.title} (${pause.cause}): ${duration(pause.nanoseconds)}` : "");
    const data = shown.map((pause) => ({ x: pause.start / 1e9, y: pause.nanoseconds / 1e6 }));
    return {
        type: "scatter",
        data: { datasets: [{ data, backgroundColor: shown.map((pause) => colour(PAUSE_TONES[pause.kind])), borderWidth: 0, pointRadius: 3.5, clip: false }] },
        options: {
            layout: { autoPadding: false, padding: { top: 6 } },
            scales: { x: timeAxis(true), y: valueAxis("ms") },
            plugins: { tooltip: { callbacks: { label: (item) => describe(shown[item.dataIndex]) } } },
        },
    };
}

function ageChart(): ChartConfiguration {
    const { ages = [], threshold = 0 } = latest ?? {};
    const backgroundColor = ages.map((_, index) => colour(index + 1 >= threshold ? "old" : "survivor"));
    return {
        type: "bar",
        data: { labels: ages.map((_, index) => index + 1), datasets: [{ data: ages.map((bytes) => bytes / 1024), backgroundColor }] },
        options: {
            scales: { x: { grid: { display: false }, ticks: { maxRotation: 0 }, title: { display: true, text: "collections survived" } }, y: valueAxis("KB") },
            plugins: { tooltip: { callbacks: { label: (item) => size(ages[item.dataIndex] ?? 0) } } },
        },
    };
}

function liveChart(name: string, configure: () => ChartConfiguration) {
    const canvas = h("canvas") as HTMLCanvasElement;
    const redraw = () => {
        const chart = Chart.getChart(canvas);
        if (!chart) return drawChart(canvas, configure);
        const { data, options } = configure();
        Object.assign(chart, { data, options }).update();
    };
    return { element: h(`.chart.${name}`, canvas), redraw };
}

export const charts = { occupancy: liveChart("occupancy", occupancyChart), pauses: liveChart("pauses", pauseChart), ages: liveChart("ages", ageChart) };

// Chart.js in the page's colours, which follow the reader's light or dark theme.
import { BarController, BarElement, CategoryScale, Chart, LinearScale, Tooltip, type ChartConfiguration } from "chart.js";

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Tooltip);

/** The value of a variable of style.css. */
export const colour = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export function drawChart(canvas: HTMLCanvasElement, configure: () => ChartConfiguration): void {
    const draw = () => {
        Object.assign(Chart.defaults, { color: colour("muted"), borderColor: colour("line"), animation: false, maintainAspectRatio: false });
        Chart.defaults.font.family = colour("sans");
        Chart.getChart(canvas)?.destroy();
        new Chart(canvas, configure());
    };
    draw();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

#!/usr/bin/env python3
"""Redraws the manual's plots from the manual's own tables, so that each figure is written in one place."""

from html import escape
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parent.parent / "docs"

# A plot brings its own background, so it is legible even where the page's theme is not the reader's.
STYLE = """
text { font: 12px sans-serif; fill: #1f2328 } .title { font-weight: bold } .page { fill: #ffffff }
.ours { fill: #a8500f } .ours-first { fill: #eeae6b } .theirs { fill: #d5dae0 } .theirs-tuned { fill: #98a2ad }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .page { fill: #0d1117 }
  .ours { fill: #ffa94d } .ours-first { fill: #a8621f } .theirs { fill: #363e48 } .theirs-tuned { fill: #66717e }
}
"""
WIDTH, MARGIN, LINE, BAR, LETTER = 900, 12, 20, 13, 6.6

Table = dict[str, dict[str, float]]  # By a row's name, then by a column's.


class Cell(NamedTuple):
    bars: dict[str, float]  # By style. They share an origin, and the shorter lie over the longer.
    label: str


class Panel(NamedTuple):
    title: str
    cells: list[Cell]  # One for each row.
    legend: dict[str, str] = {}  # By style.


def read_table(page: str, heading: str) -> Table:
    """The first table of figures that follows a line which starts with `heading`."""
    lines = dropwhile(lambda line: not line.startswith(heading), (DOCS / page).read_text("utf-8").splitlines())
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in
            takewhile(lambda line: line.startswith("|"), dropwhile(lambda line: not line.startswith("|"), lines))]
    if not rows:
        raise SystemExit(f"{page} has no table at '{heading}'")
    return {name.replace("`", ""): {column: float(cell.replace(",", "")) for column, cell in zip(rows[0][1:], cells)}
            for name, *cells in rows[2:]}


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(words)}</text>'


def bar(x: float, y: float, length: float, style: str) -> str:
    return f'<rect x="{x:.0f}" y="{y - BAR + 2:.0f}" width="{length:.1f}" height="{BAR}" class="{style}"/>'


def draw(file: str, names: list[str], panels: list[Panel]) -> None:
    """Writes panels of horizontal bars side by side, with the rows' names to their left and legends beneath."""
    left = 2 * MARGIN + LETTER * max(map(len, names))
    panel_width = (WIDTH - left) / len(panels)
    top = MARGIN + 2 * LINE
    legend_top = top + LINE * len(names) + MARGIN
    height = legend_top + LINE * ((max(len(panel.legend) for panel in panels) + 1) // 2 - 1) + MARGIN

    parts = [text(left - MARGIN, top + LINE * row, name, ' text-anchor="end"') for row, name in enumerate(names)]
    for column, panel in enumerate(panels):
        x = left + panel_width * column
        room = panel_width - 2 * MARGIN - LETTER * max(len(cell.label) for cell in panel.cells)
        scale = room / max(max(cell.bars.values()) for cell in panel.cells)
        parts.append(text(x, top - LINE - 4, panel.title, ' class="title"'))
        for row, cell in enumerate(panel.cells):
            y = top + LINE * row
            bars = sorted(cell.bars.items(), key=lambda each: -each[1])
            parts += [bar(x, y, value * scale, style) for style, value in bars]
            parts.append(text(x + bars[0][1] * scale + 5, y, cell.label))
        for index, (style, meaning) in enumerate(panel.legend.items()):
            key_x, key_y = x + panel_width * 0.45 * (index % 2), legend_top + LINE * (index // 2)
            parts += [bar(key_x, key_y, BAR, style), text(key_x + BAR + 5, key_y, meaning)]

    (DOCS / file).write_text("\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">',
        f"<style>{STYLE}</style>", '<rect width="100%" height="100%" rx="6" class="page"/>', *parts, "</svg>", ""
    ]), "utf-8")


def shares(title: str, jobs: Table, series: dict[str, tuple[str, str]]) -> Panel:
    """Each job's figures as shares of HotSpot's. `series` gives, for a style, its column and its meaning."""
    series = {style: each for style, each in series.items() if all(each[0] in job for job in jobs.values())}
    rows = [{style: job[column] / job[series["theirs"][0]] for style, (column, _) in series.items()}
            for job in jobs.values()]
    return Panel(title, [Cell(bars, f"{bars['ours']:.2f}") for bars in rows],
                 {style: meaning for style, (_, meaning) in series.items()})


def draw_jobs(file: str, jobs: Table) -> None:
    draw(file, list(jobs), [
        shares("Time, as a share of HotSpot 17's", jobs, {
            "ours": ("Warm, ms", "Cezve, warm"), "ours-first": ("First, ms", "Cezve, first run"),
            "theirs": ("HotSpot 17, ms", "HotSpot 17"), "theirs-tuned": ("Best-tuned, ms", "Best-tuned HotSpot")}),
        shares("Memory, as a share of the leanest's", jobs, {
            "ours": ("Warm, MB", "Cezve, warm"), "theirs": ("Leanest, MB", "Leanest HotSpot")})])


def draw_collectors(file: str, collectors: Table) -> None:
    def cell(name: str, figure: float) -> Cell:
        return Cell({"theirs-tuned" if name.startswith("HotSpot") else "ours": figure}, f"{figure:,.0f}")

    draw(file, list(collectors), [Panel(column, [cell(name, row[column]) for name, row in collectors.items()])
                                  for column in next(iter(collectors.values()))])


if __name__ == "__main__":
    draw_jobs("short-jobs.svg", read_table("performance.md", "## Short jobs"))
    draw_jobs("long-jobs.svg", read_table("performance.md", "## Long jobs"))
    draw_collectors("collectors.svg", read_table("collectors.md", "| Collector | Time"))

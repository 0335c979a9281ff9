#!/usr/bin/env python3
"""Times many small cases on Cezve and on HotSpot, and prints their ratios, the worst last.

Each class in sweep/ is an area, which runs in a VM of its own, with an empty cache and in an empty directory. A line
"// flags: OPTIONS" in it gives both VMs options. A C file beside it becomes the JNI library, or the program, of the
same name. Both VMs must arrive at the same checksum for each case. A case that only Cezve runs has no ratio.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "bench/sweep"
# Otherwise HotSpot spends its first seconds on page faults in a growing eden, which would flatter Cezve.
HOTSPOT_FLAGS = ["-Xms512m", "-Xmn128m", "-XX:+AlwaysPreTouch"]


class Timing(NamedTuple):
    nanoseconds: float
    checksum: int


class Comparison(NamedTuple):
    ratio: float
    area: str
    case: str
    ours: float
    theirs: float


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="AREA[/TEXT]", help="an area, or its cases that contain the text")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build directory")
    parser.add_argument("--hotspot", type=Path, help="the JDK to compare with; by default the one that the build uses")
    parser.add_argument("--flags", type=shlex.split, default=[], help="options for Cezve")
    parser.add_argument("--under", type=shlex.split, default=[], help="a command to run Cezve under, such as perf")
    parser.add_argument("--remember", type=Path, help="a file of HotSpot's figures; only those it lacks are measured")
    parser.add_argument("--markdown", action="store_true", help="end with a table of the areas")
    return parser.parse_args()


def select(words: list[str]) -> dict[str, list[str]]:
    """Returns, for each chosen area, the texts that choose its cases."""
    areas = sorted(path.stem for path in SOURCES.glob("*.java"))
    chosen: dict[str, list[str]] = {}
    for word in words or areas:
        area, _, text = word.partition("/")
        if area not in areas:
            sys.exit(f"The areas are: {', '.join(areas)}")
        chosen.setdefault(area, []).append(text)
    return chosen


def build(areas: list[str], jdk: Path) -> Path:
    """Compiles the areas whose sources have changed, and returns the folder that has them."""
    output = ROOT / "build/sweep"
    output.mkdir(parents=True, exist_ok=True)
    shared = max(path.stat().st_mtime for path in SOURCES.glob("*/*"))

    def is_stale(product: Path, source: Path) -> bool:
        return not product.exists() or product.stat().st_mtime < max(shared, source.stat().st_mtime)

    stale = [SOURCES / f"{area}.java" for area in areas if is_stale(output / f"{area}.class", SOURCES / f"{area}.java")]
    if stale:
        subprocess.run([jdk / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-XDignore.symbol.file", "-encoding", "UTF-8",
                        "-g", "-d", output, *SOURCES.glob("harness/*.java"), *stale], check=True)
    for source in (source for source in SOURCES.glob("*.c") if source.stem in areas):
        is_program = "int main(" in source.read_text()
        product = output / (source.stem if is_program else f"lib{source.stem}.so")
        if is_stale(product, source):
            subprocess.run(["cc", "-O2", "-fPIC", *([] if is_program else ["-shared"]), f"-I{jdk}/include",
                            f"-I{jdk}/include/linux", "-o", product, source], check=True)
    return output


def run_area(java: list[str], classes: Path, area: str, texts: list[str]) -> dict[str, Timing]:
    flags = " ".join(re.findall(r"^// flags: (.*)", (SOURCES / f"{area}.java").read_text(), re.MULTILINE))
    cases = "" if "" in texts else "\n".join(texts)
    command = [*java, *shlex.split(flags), f"-Dsweep.cases={cases}", f"-Djava.library.path={classes}",
               "-cp", str(classes), area]
    with tempfile.TemporaryDirectory(prefix="cezve-sweep-") as scratch:
        result = subprocess.run(command, cwd=scratch, env={**os.environ, "XDG_CACHE_HOME": f"{scratch}/cache"},
                                stdout=subprocess.PIPE, text=True)
    if result.returncode:
        sys.exit(f"Failed with status {result.returncode}: {shlex.join(command)}")
    rows = (line.split("\t") for line in result.stdout.splitlines())
    return {name: Timing(float(nanoseconds), int(checksum)) for name, nanoseconds, checksum in rows}


def duration(nanoseconds: float) -> str:
    unit, scale = ("ms", 1e6) if nanoseconds >= 1e6 else ("µs", 1e3) if nanoseconds >= 1e4 else ("ns", 1.0)
    return f"{nanoseconds / scale:9.1f} {unit}"


def print_markdown(comparisons: list[Comparison]) -> None:
    print("\n| Area | Cases | Geometric mean | Worst | The worst case |\n| --- | --- | --- | --- | --- |")
    areas = {area: [each for each in comparisons if each.area == area] for area in {each.area for each in comparisons}}
    for area, cases in [*sorted(areas.items()), ("All", comparisons)]:
        mean, worst = geometric_mean(each.ratio for each in cases), max(cases)
        print(f"| {area} | {len(cases)} | {mean:.2f} | {worst.ratio:.2f} | {worst.case} |")


def main() -> None:
    arguments = parse_arguments()
    hotspot = arguments.hotspot or Path(subprocess.check_output([ROOT / "scripts/find-jdk.sh"], text=True).strip())
    cezve = [*arguments.under, f"{arguments.build.resolve()}/jdk/bin/java", *arguments.flags]
    chosen = select(arguments.words)
    classes = build(list(chosen), hotspot)
    known = json.loads(arguments.remember.read_text()) if arguments.remember and arguments.remember.exists() else {}

    comparisons, wrong = [], []
    for area, texts in chosen.items():
        ours = run_area(cezve, classes, area, texts)
        theirs = {case: Timing(*timing) for case, timing in known.get(area, {}).items()}
        missing = [case for case in ours if case not in theirs]
        if missing:
            theirs |= run_area([f"{hotspot.resolve()}/bin/java", *HOTSPOT_FLAGS], classes, area, missing)
            known[area] = theirs
            if arguments.remember:
                arguments.remember.write_text(json.dumps(known, indent=1))
        for case, timing in ours.items():
            if case not in theirs:
                print(f"{duration(timing.nanoseconds)}{'':20}  {area}/{case}")
                continue
            if timing.checksum != theirs[case].checksum:
                wrong.append(f"{area}/{case}")
            comparisons.append(Comparison(timing.nanoseconds / theirs[case].nanoseconds, area, case,
                                          timing.nanoseconds, theirs[case].nanoseconds))

    print(f"{'Cezve':>12}{'HotSpot':>12}{'ratio':>8}")
    for each in sorted(comparisons):
        print(f"{duration(each.ours)}{duration(each.theirs)}{each.ratio:8.2f}  {each.area}/{each.case}")
    if arguments.markdown and comparisons:
        print_markdown(comparisons)
    if wrong:
        sys.exit(f"The checksums differ: {', '.join(wrong)}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Compares the collectors on one program: its time, its stalls and its memory. Each figure is a median of runs."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
HEAP = ["-Xmx768m"]
FIGURES = ["Time (ms)", "Longest stall (ms)", "Median stall (ms)", "Peak memory (MB)"]

CMS = ["-XX:+UseConcMarkSweepGC"]
G1 = ["-XX:+UseG1GC"]
G1_20 = [*G1, "-XX:MaxGCPauseMillis=20"]
OURS: dict[str, list[str]] = {"Serial": ["-XX:+UseSerialGC"], "ParNew": ["-XX:+UseParNewGC"], "Parallel": [],
                              "CMS": CMS, "G1": G1, "G1, 20 ms": G1_20}


def run(command: list[str]) -> tuple[str, list[float]]:
    """Returns the program's checksum, and its figures."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} has failed")
    checksum, *figures = output.split()
    return checksum, [*map(float, figures), usage.ru_maxrss / 1024]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build directory")
    parser.add_argument("--hotspot", type=Path, help="an OpenJDK 17, whose G1 joins the comparison")
    parser.add_argument("--hotspot8", type=Path, help="an OpenJDK 8, whose CMS joins the comparison")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()

    home = arguments.build / "jdk"
    commands = {name: [f"{home}/bin/java", *options] for name, options in OURS.items()}
    if arguments.hotspot8:
        commands["HotSpot 8 CMS"] = [f"{arguments.hotspot8}/bin/java", *CMS]
    if arguments.hotspot:
        commands["HotSpot 17 G1"] = [f"{arguments.hotspot}/bin/java", *G1]
        commands["HotSpot 17 G1, 20 ms"] = [f"{arguments.hotspot}/bin/java", *G1_20]

    with tempfile.TemporaryDirectory(prefix="cezve-bench-") as classes:
        subprocess.run([home / "bin/javac", "-nowarn", "-Xlint:-options", "-source", "8", "-target", "8", "-d", classes,
                        ROOT / "bench/collectors/Sessions.java"], check=True)
        rounds = [{name: run([*command, *HEAP, "-cp", classes, "Sessions"]) for name, command in commands.items()}
                  for _ in range(arguments.runs)]
    if len({checksum for each in rounds for checksum, _ in each.values()}) != 1:
        raise SystemExit("the runs disagree on the checksum")

    results = {name: [median(values) for values in zip(*(each[name][1] for each in rounds))] for name in commands}
    print("| Collector |", " | ".join(FIGURES), "|\n| --- |" + " ---: |" * len(FIGURES))
    for name, figures in results.items():
        print(f"| {name} |", " | ".join(f"{figure:,.0f}" for figure in figures), "|")


if __name__ == "__main__":
    main()

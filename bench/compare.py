#!/usr/bin/env python3
"""Runs the programs in programs/, and javac on the tests, on Cezve and on HotSpot, and prints the ratios.

Each figure is of a whole process, start-up included, and is the median of several runs that alternate between the
two VMs. Both must print the same. Cezve starts with an empty cache, and its first run is shown apart.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Run(NamedTuple):
    milliseconds: float
    megabytes: float
    output: str


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the benchmarks to run; all by default")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build directory")
    parser.add_argument("--hotspot", type=Path, required=True, help="the JDK to compare with")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--flags", type=shlex.split, default=[], help="options for Cezve")
    parser.add_argument("--hotspot-flags", type=shlex.split, default=[], help="options for HotSpot")
    return parser.parse_args()


def measure(command: list[str], scratch: Path) -> Run:
    # A child's peak resident size starts at its parent's, so the parent must be smaller than Python.
    report = scratch / "kilobytes"
    started = time.perf_counter()
    result = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", str(report), *command], capture_output=True, text=True)
    elapsed = time.perf_counter() - started
    if result.returncode:
        sys.exit(f"{result.stderr}Failed with status {result.returncode}: {shlex.join(command)[:300]}")
    return Run(elapsed * 1000, int(report.read_text()) / 1024, result.stdout)


def prepare(hotspot: Path, scratch: Path) -> dict[str, list[str]]:
    """Returns each benchmark's arguments for java."""
    programs = sorted((ROOT / "bench/programs").glob("*.java"))
    subprocess.run([hotspot / "bin/javac", "-d", scratch, *programs], check=True)
    tests = sorted(str(path) for folder in ("api", "tests/java") for path in (ROOT / folder).rglob("*.java"))
    javac = ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-encoding", "UTF-8", "-d", f"{scratch}/tests",
             f"@{ROOT}/tests/java/internals.txt"]
    return {**{program.stem: ["-cp", str(scratch), program.stem] for program in programs}, "javac": [*javac, *tests]}


def main() -> None:
    arguments = parse_arguments()
    vms = [[f"{arguments.build}/jdk/bin/java", *arguments.flags],
           [f"{arguments.hotspot}/bin/java", *arguments.hotspot_flags]]
    time_ratios, memory_ratios = [], []
    with tempfile.TemporaryDirectory(prefix="cezve-bench-") as directory:
        scratch = Path(directory)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        benchmarks = prepare(arguments.hotspot, scratch)
        if not set(arguments.names) <= set(benchmarks):
            sys.exit(f"The benchmarks are: {', '.join(benchmarks)}")

        print(f"{'':14}{'time (ms)':>37}{'peak resident memory (MB)':>30}")
        print(f"{'':14}{'first run':>10}{'Cezve':>10}{'HotSpot':>10}{'ratio':>7}"
              f"{'Cezve':>13}{'HotSpot':>10}{'ratio':>7}")
        for name in arguments.names or benchmarks:
            first = measure([*vms[0], *benchmarks[name]], scratch)
            rounds = [[measure([*vm, *benchmarks[name]], scratch) for vm in vms] for _ in range(arguments.runs)]
            outputs = {first.output, *(run.output for runs in rounds for run in runs)}
            if len(outputs) > 1:
                sys.exit(f"{name} printed different results: {sorted(outputs)}")
            our_time, their_time = (median(run.milliseconds for run in runs) for runs in zip(*rounds))
            our_memory, their_memory = (median(run.megabytes for run in runs) for runs in zip(*rounds))
            time_ratios.append(our_time / their_time)
            memory_ratios.append(our_memory / their_memory)
            print(f"{name:14}{first.milliseconds:10.1f}{our_time:10.1f}{their_time:10.1f}"
                  f"{time_ratios[-1]:7.2f}{our_memory:13.1f}{their_memory:10.1f}{memory_ratios[-1]:7.2f}", flush=True)
    print(f"{'geometric mean':14}{geometric_mean(time_ratios):37.2f}{geometric_mean(memory_ratios):30.2f}")


if __name__ == "__main__":
    main()

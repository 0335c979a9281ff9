#!/usr/bin/env python3
"""Runs random programs in the interpreter and compiled in several ways, and compares what they print."""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator

from cases import Case
from program_generator import class_name, program

BATCH = 25  # Programs for each run of javac.
EAGER = ["-Xbatch", "-XX:+VerifyIR", "-XX:QuickThreshold=2", "-XX:FullThreshold=40", "-XX:CompileOnly=Program*"]
MODES = {
    "quick": [*EAGER, "-XX:TieredStopAtLevel=1"],
    "full": EAGER,
    "unprofiled": [*EAGER, "-XX:-TieredCompilation", "-XX:-UseCompressedOops", "-XX:CollectEvery=499"],
    "deoptimizing": [*EAGER, "-XX:+DeoptimizeALot", "-XX:CollectEvery=1999"],
}


def cases(java: list[str]) -> Iterator[Case]:
    jdk = Path(java[0]).parents[1]
    for first in (0, 8):
        yield Case(f"random/{first}", [__file__, "--jdk", str(jdk), "--first", str(first), "--count", "8"])


def output_of(command: list[str]) -> str:
    try:
        result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=100, check=False)
    except subprocess.TimeoutExpired:
        return "timed out"
    return result.stdout + (f"status {result.returncode}: {result.stderr[-500:]}" if result.returncode else "")


def agrees(seed: int, directory: Path, arguments: argparse.Namespace) -> bool:
    launch = ["-cp", str(directory), class_name(seed)]
    java = f"{arguments.jdk}/bin/java"
    reference = [f"{arguments.reference}/bin/java"] if arguments.reference else [java, "-Xint"]
    expected = output_of([*reference, *launch])
    for mode in arguments.modes:
        command = [java, *MODES[mode], *launch]
        printed = output_of(command)
        if printed != expected or "status" in printed:
            differing = [line for line in printed.splitlines() if line not in expected.splitlines()]
            print(f"seed {seed}, {mode}:", *differing[:10], f"$ {shlex.join(command)}", sep="\n    ", flush=True)
            return False
    return True


def count_failures(seeds: range, directory: Path, arguments: argparse.Namespace) -> int:
    sources = [directory / f"{class_name(seed)}.java" for seed in seeds]
    for seed, source in zip(seeds, sources):
        source.write_text(program(seed), encoding="utf-8")
    javac = f"{arguments.reference or arguments.jdk}/bin/javac"
    subprocess.run([javac, "-J-XX:TieredStopAtLevel=1", "-nowarn", *map(str, sources)], check=True)
    return sum(not agrees(seed, directory, arguments) for seed in seeds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jdk", type=Path, default=Path(__file__).resolve().parents[1] / "build/jdk")
    parser.add_argument("--reference", type=Path, help="a JDK to compile with and to compare with, instead of -Xint")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=BATCH)
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    parser.add_argument("--keep", type=Path, help="leave the programs in this directory")
    arguments = parser.parse_args()

    seeds = range(arguments.first, arguments.first + arguments.count)
    with tempfile.TemporaryDirectory(prefix="cezve-random-") as temporary:
        directory = arguments.keep or Path(temporary)
        directory.mkdir(exist_ok=True)
        failures = sum(count_failures(seeds[at:at + BATCH], directory, arguments) for at in range(0, len(seeds), BATCH))
    print(f"{len(seeds) - failures} programs agree, {failures} do not")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

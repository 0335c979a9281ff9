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
from program_generator import DRIVER, class_name, program

BATCH = 250  # Programs for each run of javac, and for each VM.
EAGER = ["-Xbatch", "-XX:+VerifyIR", "-XX:QuickThreshold=2", "-XX:FullThreshold=40", "-XX:CompileOnly=Program*"]
MODES = {
    "interpreted": ["-Xint"],
    "starter": [*EAGER, "-XX:StarterThreshold=0", "-XX:QuickThreshold=1000000"],
    "quick": [*EAGER, "-XX:TieredStopAtLevel=1"],
    "full": EAGER,
    "unprofiled": [*EAGER, "-XX:-TieredCompilation", "-XX:-UseCompressedOops", "-XX:CollectEvery=499"],
    "deoptimizing": [*EAGER, "-XX:+DeoptimizeALot", "-XX:CollectEvery=1999"],
}
REFERENCE = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]  # What costs HotSpot least.


def cases(java: list[str]) -> Iterator[Case]:
    jdk = Path(java[0]).parents[1]
    for first in (0, 20):
        yield Case(f"random/{first}", [__file__, "--jdk", str(jdk), "--first", str(first), "--count", "20"])


def outputs(java: list[str], directory: Path, seeds: range) -> dict[int, str]:
    """What each program prints. One that ends the VM or hangs says so, and those after it get a new VM."""
    printed: dict[int, str] = {}
    while len(printed) < len(seeds):
        rest = seeds[len(printed):]
        command = [*java, "-cp", str(directory), "Driver", *map(class_name, rest)]
        try:
            result = subprocess.run(command, capture_output=True, timeout=60 + 2 * len(rest), check=False)
            output, fault = result.stdout, f"status {result.returncode}: {result.stderr[-500:]!r}"
        except subprocess.TimeoutExpired as expired:
            output, fault = expired.stdout or b"", "timed out"
        *finished, unfinished = output.decode(errors="replace").split("finished\n")
        printed.update(zip(rest, [*finished, f"{unfinished[-500:]}\nfailed: {fault}"]))
    return printed


def failing_seeds(seeds: range, directory: Path, arguments: argparse.Namespace) -> set[int]:
    sources = {"Driver": DRIVER} | {class_name(seed): program(seed) for seed in seeds}
    for name, source in sources.items():
        (directory / f"{name}.java").write_text(source, encoding="utf-8")
    javac = [f"{arguments.jdk}/bin/javac", "-nowarn", "-proc:none"]
    subprocess.run([*javac, *(str(directory / f"{name}.java") for name in sources)], check=True)

    runs = {mode: [f"{arguments.jdk}/bin/java", *MODES[mode]] for mode in arguments.modes}
    reference = [f"{arguments.reference}/bin/java", *REFERENCE] if arguments.reference else runs.pop("interpreted")
    expected, failing = outputs(reference, directory, seeds), set()
    for mode, java in runs.items():
        for seed, printed in outputs(java, directory, seeds).items():
            if printed == expected[seed] and "failed: " not in printed:
                continue
            differing = [line for line in printed.splitlines() if line not in expected[seed].splitlines()]
            command = shlex.join([*java, "-cp", str(directory), class_name(seed)])
            print(f"seed {seed}, {mode}:", *differing[:10], f"$ {command}", sep="\n    ", flush=True)
            failing.add(seed)
    return failing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jdk", type=Path, default=Path(__file__).resolve().parents[1] / "build/jdk")
    parser.add_argument("--reference", type=Path, help="a JDK to compare with, instead of the interpreter")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=BATCH)
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    parser.add_argument("--keep", type=Path, help="leave the programs in this directory")
    arguments = parser.parse_args()
    if not arguments.reference:
        arguments.modes.append("interpreted")

    seeds = range(arguments.first, arguments.first + arguments.count)
    with tempfile.TemporaryDirectory(prefix="cezve-random-") as temporary:
        directory = arguments.keep or Path(temporary)
        directory.mkdir(exist_ok=True)
        batches = (seeds[at:at + BATCH] for at in range(0, len(seeds), BATCH))
        failures = sum(len(failing_seeds(batch, directory, arguments)) for batch in batches)
    print(f"{len(seeds) - failures} programs agree, {failures} do not")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

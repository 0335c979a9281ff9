#!/usr/bin/env python3
"""Shows what the length of a pause depends on. Each figure is the median of nine pauses, from the collector's log."""

import argparse
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PAUSES = 9


class Claim(NamedTuple):
    """The second run's pause over the first's should lie within the bounds. A run is its workers and arguments."""
    text: str
    first: str
    second: str
    lowest: float
    highest: float


CLAIMS = [
    Claim("minor: 10 times the old generation", "1 minor 50 16", "1 minor 500 16", 0, 1.3),
    Claim("minor: 4 times the survivors", "1 minor 50 16", "1 minor 50 64", 3, 5),
    Claim("full: 10 times the live set", "2 full 50", "2 full 500", 0, 12),
    Claim("minor: two workers for one", "1 minor 50 64", "2 minor 50 64", 0, 0.65),
    Claim("full: two workers for one", "1 full 500", "2 full 500", 0, 0.65),
    Claim("full: 500 MB made invisible", "2 full 500", "2 hidden 500", 0, 0.1),
]


@cache
def measure(java: Path, classes: str, run: str) -> float:
    workers, kind, *sizes = run.split()
    young = ["-Xmn320m", "-XX:SurvivorRatio=2"] if kind == "minor" else []
    command = [str(java), "-Xlog:gc", "-Xms1200m", "-Xmx1200m", *young, f"-XX:ParallelGCThreads={workers}",
               "-cp", classes, "Pauses", kind, *sizes]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    pauses = re.findall(rf"Pause {'Young' if kind == 'minor' else 'Full'} .* ([\d.]+)ms", log)
    return median(float(pause) for pause in pauses[-PAUSES:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build directory")
    home = parser.parse_args().build / "jdk"
    with tempfile.TemporaryDirectory(prefix="cezve-bench-") as classes:
        subprocess.run([home / "bin/javac", "-d", classes, ROOT / "bench/pauses/Pauses.java"], check=True)
        print(f"{'pauses (ms)':38}{'from':>8}{'to':>9}{'ratio':>8}  expected")
        for claim in CLAIMS:
            first, second = (measure(home / "bin/java", classes, run) for run in (claim.first, claim.second))
            ratio = second / first
            verdict = "" if claim.lowest <= ratio <= claim.highest else "  MISSED"
            bounds = f"{claim.lowest} to {claim.highest}" if claim.lowest else f"at most {claim.highest}"
            print(f"{claim.text:38}{first:8.2f}{second:9.2f}{ratio:8.3f}  {bounds}{verdict}", flush=True)


if __name__ == "__main__":
    main()

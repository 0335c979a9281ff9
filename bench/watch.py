#!/usr/bin/env python3
"""Measures how much `cezve watch` slows a busy program, by watching one process and leaving it alone in turns."""

import argparse
import statistics
import subprocess
import time
import urllib.request
from pathlib import Path

HERE = Path(__file__).resolve().parent
VIEWS = ["memory", "allocations", "threads", "code"]  # Each second, as if every tab were shown at once.


def read_progress(program: "subprocess.Popen[str]") -> tuple[int, int]:
    assert program.stdin and program.stdout
    print(file=program.stdin, flush=True)
    rounds, nanoseconds = program.stdout.readline().split()
    return int(rounds), int(nanoseconds)


def speed(program: "subprocess.Popen[str]", addresses: list[str]) -> float:
    rounds, start = read_progress(program)
    for address in addresses:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as response:
            response.read()
    time.sleep(1)
    later_rounds, end = read_progress(program)
    return (later_rounds - rounds) / (end - start)


def watched_speed(program: "subprocess.Popen[str]", cezve: Path) -> float:
    with subprocess.Popen([cezve, "watch", str(program.pid)], stderr=subprocess.PIPE, text=True) as watcher:
        try:
            assert watcher.stderr
            address = watcher.stderr.readline().split()[-1]
            time.sleep(0.2)
            return speed(program, [address.replace("/?", f"/view/{view}?") for view in VIEWS])
        finally:
            watcher.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to java.")
    parser.add_argument("--jdk", type=Path, default=HERE.parent / "build/jdk")
    parser.add_argument("--turns", type=int, default=20)
    arguments, options = parser.parse_known_args()
    command = [arguments.jdk / "bin/java", *options, HERE / "watch/Busy.java"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program:
        for _ in range(2):
            speed(program, [])
        slowdowns = [100 * (speed(program, []) / watched_speed(program, arguments.jdk / "bin/cezve") - 1)
                     for _ in range(arguments.turns)]
    low, median, high = statistics.quantiles(slowdowns)
    print(f"slowdown over {arguments.turns} turns: median {median:.1f}%, quartiles {low:.1f}% and {high:.1f}%")


if __name__ == "__main__":
    main()

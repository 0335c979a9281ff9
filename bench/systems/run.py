#!/usr/bin/env python3
"""Runs real systems through their own start scripts on several JDKs, and checks that they all print the same.

A system is a script in this folder. It starts in an empty directory, in a network namespace that has only loopback.
Its standard output is its result, except for lines of the form "figure NAME VALUE", which are passed on.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SYSTEMS = sorted(script.stem for script in HERE.glob("*.sh"))
ISOLATED = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec bash "$0"']


class Usage(NamedTuple):
    peak_megabytes: float
    cpu_seconds: float


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="+", choices=SYSTEMS)
    parser.add_argument("--jdk", type=Path, action="append", required=True, help="a JDK home; may be repeated")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--timeout", type=float, default=4500, help="seconds for each run")
    parser.add_argument("--keep", type=Path, help="a directory for the runs' files and for the results to compare with")
    return parser.parse_args()


def processes_of(directory: Path) -> list[Path]:
    """Daemons leave their parents, so a run's processes are known by a variable that they inherit."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"SYSTEM_RUN={directory}\0".encode() in (process / "environ").read_bytes():
                found.append(process)
    return found


def note_usage(directory: Path, usage: dict[Path, Usage]) -> None:
    for process in processes_of(directory):
        with suppress(OSError, KeyError):
            status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
            if status["Name"].strip() in ("java", "jshell"):
                ticks = sum(map(int, (process / "stat").read_text().split()[13:15]))
                usage[process] = Usage(int(status["VmHWM"].split()[0]) / 1024, ticks / os.sysconf("SC_CLK_TCK"))


def run(system: str, jdk: Path, directory: Path, timeout: float) -> list[str]:
    """Prints the run's figures, and returns its result."""
    work = directory / "work"
    work.mkdir()
    environment = {**os.environ, "JAVA_HOME": str(jdk), "HERE": str(HERE), "SYSTEM_RUN": str(directory),
                   "CLASSES": str(directory.parent / "classes")}
    usage: dict[Path, Usage] = {}
    started = time.perf_counter()
    with open(directory / "out", "w") as out, open(directory / "err", "w") as err:
        script = subprocess.Popen([*ISOLATED, HERE / f"{system}.sh"], cwd=work, env=environment,
                                  stdin=subprocess.DEVNULL, stdout=out, stderr=err)
    try:
        while script.poll() is None and time.perf_counter() - started < timeout:
            note_usage(directory, usage)
            with suppress(subprocess.TimeoutExpired):
                script.wait(0.05 + (time.perf_counter() - started) / 100)
        elapsed = time.perf_counter() - started
    finally:
        for process in processes_of(directory):
            with suppress(ProcessLookupError):
                os.kill(int(process.name), signal.SIGTERM)
    if script.returncode != 0:
        sys.exit(f"{(directory / 'err').read_text()[-3000:]}\n{system} failed or ran out of time on {jdk}")
    lines = (directory / "out").read_text().splitlines()
    figures = "".join(f"; {line.removeprefix('figure ')}" for line in lines if line.startswith("figure "))
    peaks, times = zip(*usage.values())
    memory = f"{' + '.join(f'{peak:.0f}' for peak in peaks)} = {sum(peaks):.0f} MB"
    print(f"{system} on {jdk}: {elapsed:.2f} s; CPU {sum(times):.1f} s; {memory}{figures}", flush=True)
    return [line for line in lines if not line.startswith("figure ")]


def main() -> None:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the run's daemons are ended too.
    scratch = (arguments.keep or Path(tempfile.mkdtemp(prefix="cezve-systems-"))).resolve()
    if "swing" in arguments.systems:
        subprocess.run([arguments.jdk[0] / "bin/javac", "-d", scratch / "classes", HERE / "Desk.java"], check=True)
    scratch.mkdir(exist_ok=True)
    for system in arguments.systems:
        expected = scratch / f"{system}.expected"
        for jdk in arguments.jdk * arguments.runs:
            directory = Path(tempfile.mkdtemp(prefix=f"{system}-", dir=scratch))
            result = "\n".join(run(system, jdk.resolve(), directory, arguments.timeout))
            if not expected.exists():
                expected.write_text(result)
            if result != expected.read_text():
                sys.exit(f"{directory / 'out'} differs from {expected}")
    if not arguments.keep:
        shutil.rmtree(scratch)


if __name__ == "__main__":
    main()

"""What every kind of test comes down to: a command, and what it must do."""

import difflib
import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Optional

# These would change what a VM does, or prints.
FOREIGN_VARIABLES = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "CLASSPATH"}


@dataclass
class Case:
    name: str
    command: list[str]
    status: int = 0
    lines: Optional[list[str]] = None  # All of standard output, if it matters.
    mentions: list[str] = field(default_factory=list)  # Each must occur in standard output or error.
    environment: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # Put in the otherwise empty working directory.
    leaves: dict[str, list[str]] = field(default_factory=dict)  # Patterns of files made there, and what they mention.
    lacks: list[str] = field(default_factory=list)  # None may occur in standard output or error.
    runs: int = 1  # Each finds the cache that those before it have left.


@dataclass
class Outcome:
    case: Case
    faults: list[str]
    output: str
    seconds: float


def is_sanitized() -> bool:
    """Then references have 64 bits, and much of a process's memory is the sanitizer's."""
    return "libasan" in os.environ.get("LD_PRELOAD", "")


def describe(status: int) -> str:
    return f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"status {status}"


def faults_of(case: Case, status: int, output: str, errors: str) -> list[str]:
    faults = [f"the output lacks: {text}" for text in case.mentions if text not in output + errors]
    faults += [f"the output has: {text}" for text in case.lacks if text in output + errors]
    if status != case.status:
        return [f"ended with {describe(status)}, not {describe(case.status)}", *faults]
    if case.lines is not None:
        faults += difflib.unified_diff(case.lines, output.splitlines(), "expected", "printed", n=1, lineterm="")
    return faults


def faults_of_files(case: Case, directory: Path) -> Iterator[str]:
    for pattern, mentions in case.leaves.items():
        contents = [path.read_text(encoding="utf-8", errors="replace") for path in directory.glob(pattern)]
        if len(contents) != 1:
            yield f"{len(contents)} files match {pattern}"
        elif lacking := [text for text in mentions if text not in contents[0]]:
            yield f"{pattern} lacks {lacking}:\n{contents[0]}"


def run_once(case: Case, timeout: float, cache: str) -> tuple[list[str], str]:
    """Returns the faults and the output."""
    inherited = {name: value for name, value in os.environ.items() if name not in FOREIGN_VARIABLES}
    with tempfile.TemporaryDirectory(prefix="cezve-test-") as directory:
        for name, contents in case.files.items():
            Path(directory, name).parent.mkdir(parents=True, exist_ok=True)
            Path(directory, name).write_text(contents, encoding="utf-8")
        environment = {**inherited, "LC_ALL": "C.UTF-8", "XDG_CACHE_HOME": cache, **case.environment}
        # In a session of its own, so that a test that hangs can be ended together with its children.
        with subprocess.Popen(case.command, cwd=directory, env=environment, start_new_session=True, errors="replace",
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            try:
                output, errors = process.communicate(timeout=timeout)
                faults = faults_of(case, process.returncode, output, errors)
                faults += faults_of_files(case, Path(directory))
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                output, errors = process.communicate()
                faults = [f"still running after {timeout:g} seconds"]
    return faults, output + errors


def run(case: Case, timeout: float) -> Outcome:
    if not os.path.exists(case.command[0]):
        return Outcome(case, [f"{case.command[0]} has not been built"], "", 0)
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="cezve-cache-") as cache:
        for earlier in range(case.runs):
            faults, output = run_once(case, timeout, cache)
            if faults:
                faults += [f"in run {earlier + 1} over one cache"] if earlier else []
                break
    return Outcome(case, faults, output, time.monotonic() - started)

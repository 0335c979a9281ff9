"""The tests in java/: each is one file with its expectations inside, and runs in every mode.

docs/testing.md describes the directives.
"""

import re
from pathlib import Path
from typing import Iterator

from cases import Case, is_sanitized

SOURCES = Path(__file__).resolve().parent / "java"
API = SOURCES.parent.parent / "api"

EAGER = ["-Xbatch", "-XX:QuickThreshold=2", "-XX:FullThreshold=40"]
MODES: dict[str, list[str]] = {
    "default": [],
    "interpreted": ["-Xint"],
    "compiled": ["-Xcomp"],
    "starter": ["-Xbatch", "-XX:StarterThreshold=0", "-XX:QuickThreshold=2000"],
    "optimized": EAGER,
    "deoptimizing": [*EAGER, "-XX:+DeoptimizeALot"],
    "wide": ["-XX:-UseCompressedOops", "-Xbatch"],
    "gc-stress": ["-XX:CollectEvery=997", "-XX:+VerifyBeforeGC", "-XX:+VerifyAfterGC", "-Xbatch"],
}
# A second run makes the program's core, so the third is the first that restores everything.
RUNS = {"optimized": 3}

# More modes, for the tests that have to do with collection and choose no collector themselves.
WORKERS = ["-XX:ParallelGCThreads=5", "-XX:-UseDynamicNumberOfGCThreads"]
CYCLES = ["-XX:+StressConcurrentCycles", "-XX:+VerifyDuringGC", "-XX:+VerifyAfterGC", "-XX:+ZapUnusedHeapArea"]
COLLECTOR_MODES: dict[str, list[str]] = {
    "serial": ["-XX:+UseSerialGC", "-XX:+VerifyAfterGC"],
    "par-new": ["-XX:+UseParNewGC", "-XX:-UseCompressedOops", "-XX:+VerifyAfterGC", *WORKERS],
    "parallel": ["-XX:+UseParallelGC", "-XX:+VerifyAfterGC", *WORKERS],
    "g1": ["-XX:+UseG1GC", *CYCLES, "-XX:G1EvacuationFailureALotInterval=7"],
    "cms": ["-XX:+UseConcMarkSweepGC", *CYCLES],
}
COLLECTS = re.compile(r"\Apackage (memory;|(?!scale;).*(System\.gc|collectUntil)\()", re.DOTALL)
CHOOSES_COLLECTOR = re.compile(r"-XX:\+Use\w+GC")

INTERNALS = [f"@{SOURCES}/internals.txt"]
USES_INTERNALS = re.compile(r"^import (static )?(jdk\.internal\.|support\.Classes)", re.MULTILINE)
DIRECTIVE = re.compile(r"^\s*// (expect|mentions|status|flags|skip|only)(?: in ([\w-]+))?: ?(.*)$", re.MULTILINE)
PACKAGE = re.compile(r"^package ([\w.]+);", re.MULTILINE)


def is_compiled(source: Path, classes: Path) -> bool:
    target = classes / source.relative_to(SOURCES).with_suffix(".class")
    return target.exists() and target.stat().st_mtime > source.stat().st_mtime


def compilations(javac: Path, classes: Path) -> list[Case]:
    """The one that brings the classes up to date, if they are not."""
    sources = sorted(str(path) for path in SOURCES.rglob("*.java") if not is_compiled(path, classes))
    options = ["-g", "-nowarn", "-encoding", "UTF-8", "-cp", f"{classes}:{API}", "-implicit:none", "-d", str(classes),
               *INTERNALS]
    return [Case("javac", [str(javac), *options, *sources])] if sources else []


def cases_of(path: Path, java: list[str]) -> Iterator[Case]:
    source = path.read_text(encoding="utf-8")
    package = PACKAGE.search(source)
    main_class = f"{package[1]}.{path.stem}" if package else path.stem
    directives = DIRECTIVE.findall(source)
    for _, mode, _ in directives:
        if mode not in ("", "sanitizer", *MODES, *COLLECTOR_MODES):
            raise SystemExit(f"{path}: there is no mode '{mode}'")
    only_modes = {mode for kind, mode, _ in directives if kind == "only"}
    if "" in only_modes:
        raise SystemExit(f"{path}: 'only' needs a mode")

    is_about_collection = COLLECTS.search(source) and not CHOOSES_COLLECTOR.search(source)
    for mode, mode_flags in (MODES | COLLECTOR_MODES if is_about_collection else MODES).items():
        if only_modes and mode not in only_modes:
            continue
        given: dict[str, list[str]] = {"expect": [], "mentions": [], "status": [], "flags": [], "skip": [], "only": []}
        for kind, only_mode, text in directives:
            if only_mode in ("", mode) or (only_mode == "sanitizer" and is_sanitized()):
                given[kind].append(text)
        if given["skip"]:
            continue
        flags = mode_flags + " ".join(given["flags"]).split()
        if USES_INTERNALS.search(source):
            flags += INTERNALS
        yield Case(f"{path.relative_to(SOURCES).with_suffix('')}:{mode}", [*java, *flags, main_class],
                   status=int(given["status"][0]) if given["status"] else 0, lines=given["expect"] or None,
                   mentions=given["mentions"], runs=RUNS.get(mode, 1))


def cases(java: list[str]) -> Iterator[Case]:
    for path in sorted(SOURCES.rglob("*.java")):
        if "support" not in path.relative_to(SOURCES).parts:
            yield from cases_of(path, java)

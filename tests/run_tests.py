#!/usr/bin/env python3
"""Runs Cezve's tests: those in C, those in Java in every mode, and those of the command line."""

import argparse
import os
import shlex
import shutil
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from types import ModuleType

import java_tests
from cases import Case, Outcome, run

TESTS = Path(__file__).resolve().parent
SHOWN_LINES = 30


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run the tests whose name has all of these, such as threads/ :wide")
    parser.add_argument("--build", type=Path, default=TESTS.parent / "build", help="the build directory")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--timeout", type=float, default=120, help="seconds for each test")
    parser.add_argument("--jdk", type=Path, help="run on this JDK instead, to check the Java tests' expectations")
    parser.add_argument("--javac", type=Path, help="compile the Java tests with this, not with the JDK under test")
    parser.add_argument("--sanitizer", type=Path, help="the AddressSanitizer library that the build needs")
    parser.add_argument("--verbose", action="store_true", help="also list the tests that pass")
    parser.add_argument("--slowest", type=int, default=0, metavar="N", help="list the N tests that took longest")
    return parser.parse_args()


def use_sanitizer(library: Path) -> None:
    """The JDK's launchers know nothing of it, so it is preloaded."""
    os.environ["LD_PRELOAD"] = str(library)
    # A VM frees little before it exits, reports its own crashes, and turns a failed allocation into an exception.
    os.environ["ASAN_OPTIONS"] = ("detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
                                  "allocator_may_return_null=1:exitcode=99")
    os.environ.setdefault("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1:exitcode=99")


def report(outcome: Outcome, verbose: bool) -> None:
    if not outcome.faults:
        if verbose:
            print(f"ok   {outcome.case.name} ({outcome.seconds:.2f} s)", flush=True)
        return
    command = textwrap.shorten(shlex.join(outcome.case.command), 1000)
    # A sanitizer's report is long, and its start says what is wrong.
    _, marker, finding = outcome.output.partition("ERROR: AddressSanitizer")
    shown = (marker + finding).splitlines()[:SHOWN_LINES] or outcome.output.splitlines()[-SHOWN_LINES:]
    details = [*outcome.faults[:SHOWN_LINES], *shown, f"$ {command}"]
    print(f"FAIL {outcome.case.name}", *details, sep="\n    ", flush=True)


def groups() -> list[ModuleType]:
    """Each other *_tests.py beside this file has a function `cases`, of the command that starts Java."""
    return [import_module(path.stem) for path in sorted(TESTS.glob("*_tests.py")) if path.stem != "run_tests"]


def main() -> int:
    arguments = parse_arguments()
    if arguments.sanitizer:
        use_sanitizer(arguments.sanitizer)
    built = arguments.build.resolve() / "tests"
    jdk = (arguments.jdk or arguments.build / "jdk").resolve()
    classes = built / "classes"
    java = [f"{jdk}/bin/java", "-cp", str(classes), f"-Djava.library.path={built}/native"]

    def selected(cases: list[Case]) -> list[Case]:
        return [case for case in cases if all(word in case.name for word in arguments.words)]

    if arguments.jdk:  # The other modes, and the other tests, are about Cezve itself.
        in_c, in_java = [], selected([case for case in java_tests.cases(java) if case.name.endswith(":default")])
    else:
        in_c = selected([Case(f"unit/{path.stem}", [f"{built}/unit/{path.stem}"])
                         for path in sorted(TESTS.glob("unit/*_test.c"))])
        in_java = selected([case for group in groups() for case in group.cases(java)])

    outcomes: list[Outcome] = []

    def run_all(cases: list[Case]) -> None:
        with ThreadPoolExecutor(arguments.jobs) as pool:
            for outcome in pool.map(lambda case: run(case, arguments.timeout), cases):
                report(outcome, arguments.verbose)
                outcomes.append(outcome)

    run_all(in_c)
    if in_java:
        if not arguments.words:
            shutil.rmtree(classes, ignore_errors=True)
        run_all(java_tests.compilations(arguments.javac or jdk / "bin/javac", classes))
        if any(outcome.faults for outcome in outcomes[len(in_c):]):
            print(f"{len(in_java)} tests were not run. To run them anyway, name a working compiler with --javac.")
        else:
            run_all(in_java)

    if arguments.slowest:
        for outcome in sorted(outcomes, key=lambda each: -each.seconds)[:arguments.slowest]:
            print(f"{outcome.seconds:6.1f} s  {outcome.case.name}")
    failed = sum(1 for outcome in outcomes if outcome.faults)
    print(f"{len(outcomes) - failed} passed, {failed} failed")
    return 0 if outcomes and not failed else 1


if __name__ == "__main__":
    sys.exit(main())

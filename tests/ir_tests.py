#!/usr/bin/env python3
"""Checks what the compiler's passes do to the methods of a Java test, against the comments above those methods:

    // IR hoist: load in loops before 2, after 0

Usage: ir_tests.py SOURCE JAVA_COMMAND...
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

from cases import Case

SOURCES = Path(__file__).resolve().parent / "java" / "passes"
# The library's profiles depend on how much of its start-up the boot image saves.
FLAGS = ["-Xshare:off", "-Xbatch", "-XX:+VerifyIR", "-XX:-UseOnStackReplacement",
         "-XX:QuickThreshold=10", "-XX:FullThreshold=1000"]

EXPECTATION = re.compile(r"// IR ([\w-]+): (\w+)( in loops)? before (\d+), after (\d+)\n"
                         r"(?=(?:\s*//.*\n)*[^(]* (\w+)\()")
DUMP = re.compile(r"^== \S+ \S+\.(\w+)\(.*\), full, after ([\w-]+)\n((?:.+\n)+)", re.MULTILINE)


def cases(java: list[str]) -> Iterator[Case]:
    for path in sorted(SOURCES.glob("*.java")):
        yield Case(f"ir/{path.stem}", [__file__, str(path), *java])


def count(graph: str, operation: str, only_in_loops: bool) -> int:
    blocks = [block for block in graph.split("\nB") if not only_in_loops or ", in loop " in block]
    return len(re.findall(rf"^ +(?:\w+ = )?{operation}\b", "\n".join(blocks), re.MULTILINE))


def main() -> int:
    source, java = Path(sys.argv[1]), sys.argv[2:]
    name = f"passes.{source.stem}"
    command = [*java, *FLAGS, f"-XX:PrintIR={name}.", name]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)

    # The graphs before and after each pass, of each method's first compilation.
    graphs: dict[tuple[str, str], tuple[str, str]] = {}
    before = ""
    for method, pass_name, graph in DUMP.findall(printed.stdout):
        graphs.setdefault((method, pass_name), (before, graph))
        before = graph

    text = source.read_text(encoding="utf-8")
    expectations = EXPECTATION.findall(text)
    if not expectations or len(expectations) != text.count("// IR "):
        sys.exit(f"{source}: {len(expectations)} of its {text.count('// IR ')} comments are well-formed expectations")

    failures = 0
    for pass_name, operation, in_loops, *expected, method in expectations:
        found = [str(count(graph, operation, bool(in_loops))) for graph in graphs.get((method, pass_name), ())]
        if found != expected:
            failures += 1
            print(f"{method}, {pass_name}: {operation}{in_loops} before and after: expected {expected}, found {found}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

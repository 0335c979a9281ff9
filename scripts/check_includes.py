#!/usr/bin/env python3
"""Checks that each folder of src/ includes only itself and the folders before it in LAYERS."""

import re
import sys
from pathlib import Path
from typing import Iterator

LAYERS = ["base", "os", "store", "classfile", "model", "code", "thread", "heap", "runtime", "interpreter", "compiler",
          "cache", "service", "jdk", "vm"]
SOURCES = Path(__file__).resolve().parent.parent / "src"
INCLUDE = re.compile(r'\s*#\s*include\s+"([^"]+)"')


def faults_of(path: Path) -> Iterator[str]:
    name = path.relative_to(SOURCES)
    layer = name.parts[0]
    if layer not in LAYERS:
        yield f"src/{name}: {layer} is not among the layers in {Path(__file__).name}"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        if not match:
            continue
        included = Path(match[1])
        if included.parts[0] not in LAYERS or ".." in included.parts:
            yield f'src/{name}:{number}: write "{included}" as its path under src/'
        elif LAYERS.index(included.parts[0]) > LAYERS.index(layer):
            yield f"src/{name}:{number}: {layer}/ may not include {included}, which is in a higher layer"


def main() -> int:
    faults = [fault for path in sorted(SOURCES.rglob("*")) if path.is_file() for fault in faults_of(path)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

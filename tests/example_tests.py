"""Each example runs by the commands in its opening comment, and shows what that says."""

import re
import shlex
from pathlib import Path
from typing import Iterator

from cases import Case

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
# A command, and then lines that each start with a part of its output.
RUN = re.compile(r"^ \* \$ (.*)\n((?: \*   .*\n)*)", re.MULTILINE)


def cases(java: list[str]) -> Iterator[Case]:
    tools = Path(java[0]).parent
    for example in sorted(EXAMPLES.glob("*.java")):
        runs = RUN.findall(example.read_text(encoding="utf-8"))
        if not runs:
            raise SystemExit(f"{example}: its opening comment has no command")
        for index, (command, output) in enumerate(runs):
            tool, *words = [str(example) if word == example.name else word for word in shlex.split(command)]
            shown = [part.strip() for line in output.splitlines() for part in line[2:].split("...") if part.strip()]
            status = int(any("OutOfMemoryError" in part or "is limited to" in part for part in shown))
            yield Case(f"examples/{example.stem}{f'-{index + 1}' if index else ''}", [str(tools / tool), *words],
                       status, mentions=shown)

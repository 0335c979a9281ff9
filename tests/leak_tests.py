"""What `cezve heap` and an uncaught OutOfMemoryError say of programs that fill their memory."""

import shlex
from pathlib import Path
from typing import Iterator

from cases import Case, is_sanitized

SESSION = "support.Leaks$Session"

# The ways of java/support/Leaks.java, and what both must find.
FINDINGS = {
    "static": ["Probably a leak: java.util.HashMap", SESSION,
               "    class support.Leaks\n      -> static SESSIONS: java.util.HashMap\n"],
    "list": ["Probably a leak: support.Leaks$Link", "-> static 历史: support.Leaks$Link"],
    "thread-local": ["Probably a leak: java.util.ArrayList", SESSION, 'the thread "工人\\u001b[2J"',
                     "-> .threadLocals: java.lang.ThreadLocal$ThreadLocalMap", "-> .value: java.util.ArrayList"],
    "loader": ["Probably a leak of class loaders", "support.Leaks$PluginLoader", "class support.Leaks$Plugin is loaded",
               "-> static LISTENERS: java.util.ArrayList", "-> its class: class support.Leaks$Plugin"],
    "local": ["The memory is in use by support.Leaks.report", SESSION,
              'a local variable of support.Leaks.report in the thread "main"'],
}
HEADER = "JAVA PROFILE 1.0.2\0\0\0\0\x08" + "\0" * 8

BAD_FILES = {
    "empty": ("", "it is empty"),
    "foreign": ("Dear diary, today the heap was full", "it is not a heap dump in the HPROF format"),
    "no-heap": (HEADER, "it is cut short"),
    "cut": (HEADER + "\x1c\0\0\0\0\0\0\1\0\x21\0\0", "it is cut short, in the middle of a record"),
    "damaged": (HEADER + "\x1c\0\0\0\0\0\0\0\1\x77", "it is damaged"),
}


def errors(java: list[str]) -> Iterator[Case]:
    for way, findings in FINDINGS.items():
        limit, named = (("-XX:MaxMetaspaceSize=24m", "Metaspace is limited to 24.0 MB by -XX:MaxMetaspaceSize")
                        if way == "loader" else ("-Xmx32m", "The heap is limited to 32.0 MB by -Xmx"))
        yield Case(f"out-of-memory/{way}", [*java, limit, "support.Leaks", way], int(way != "thread-local"),
                   mentions=[named, *findings], lacks=["secret"])
    leaks = [*java, "-Xmx32m", "support.Leaks"]
    yield Case("out-of-memory/array", [*leaks, "array"], 1, mentions=["one allocation was too large"])
    yield Case("out-of-memory/caught", [*leaks, "caught"], lines=["recovered"], lacks=["limited"])
    yield Case("out-of-memory/off", [*java, "-XX:-ExplainOutOfMemoryError", *leaks[len(java):], "static"], 1,
               lacks=["limited"])


def analyses(java: list[str]) -> Iterator[Case]:
    tools = Path(java[0]).parent
    heap = [str(tools / "cezve"), "heap"]
    leaks = [*java, "support.Leaks"]
    for way, findings in FINDINGS.items():
        yield Case(f"cezve-heap/{way}", [*leaks, way, *heap, "PID"], mentions=findings, lacks=["secret", "\x1b"])
    yield Case("cezve-heap/none", [*leaks, "none", *heap, "--path", "java.lang.ThreadLocal$SuppliedThreadLocal", "PID"],
               mentions=["No leak shows", "The nearest java.lang.ThreadLocal$SuppliedThreadLocal is held by"])
    size = 20000 * (24 if is_sanitized() else 16)
    yield Case("cezve-heap/json", [*leaks, "static", *heap, "--json", "PID"],
               mentions=['"kind": "leak"', f'"class": "{SESSION}",\n   "count": 20000,\n   "bytes": {size}'])

    def dump(way: str, *arguments: str) -> str:
        return shlex.join([*leaks, way, str(tools / "jcmd"), "PID", "GC.heap_dump", *arguments])

    steps = [dump("none", "before"), dump("static", "-gz=1", "after"), shlex.join([*heap, "before", "after"])]
    yield Case("cezve-heap/growth", ["/bin/sh", "-ec", "; ".join(steps)],
               mentions=["Probably a leak: java.util.HashMap has grown", "more than before", f"20,000  {SESSION}"])

    for name, (contents, message) in BAD_FILES.items():
        yield Case(f"cezve-heap/{name}", [*heap, "dump"], 1, [], [f"dump: {message}"], files={"dump": contents})
    yield Case("cezve-heap/page-over-dump", [*heap, "-o", "monday", "tuesday"], 1, [], ["monday: it is not a page"],
               files={"monday": HEADER, "tuesday": HEADER}, leaves={"monday": [HEADER]})
    yield Case("cezve-heap/missing", [*heap, "dump"], 1, [], ["dump: No such file"])
    yield Case("cezve-heap/no-process", [*heap, "999999999"], 1, [], ["there is no such process"])
    yield Case("cezve-heap/not-java", ["/bin/sh", "-c", f"{shlex.join(heap)} $$; echo alive"], 0, ["alive"],
               ["it is not a Java virtual machine"])


def cases(java: list[str]) -> Iterator[Case]:
    yield from errors(java)
    yield from analyses(java)
    yield Case("footprint/exit", [*java, "-Xmx64m", "-XX:+PrintFootprint", "support.Leaks", "none"],
               mentions=["Java heap", "class descriptions", "libjvm.so", "Resident now"],
               lacks=[] if is_sanitized() else ["libstdc++"])

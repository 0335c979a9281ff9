"""The heap as a user meets it: choosing a collector, its log, its Java API, and a small container."""

from pathlib import Path
from typing import Iterator

from cases import Case, is_sanitized

HIDES = """
public class Hides {
    public static void main(String[] arguments) {
        System.out.println(cezve.InvisibleHeap.hide(new long[1]));
    }
}
"""

# The options, and what the log must then mention.
COLLECTORS = {
    "default": ("", ["Using Parallel", "PSYoungGen: ", "ParOldGen: "]),
    "serial": ("-XX:+UseSerialGC", ["Using Serial", "DefNew: ", "Tenured: ", "def new generation"]),
    "par-new": ("-XX:+UseParNewGC -XX:ParallelGCThreads=3", ["Using ParNew", "ParNew: ", "workers of 3"]),
    "parallel-old": ("-XX:+UseParallelOldGC -XX:ParallelGCThreads=5 -XX:-UseDynamicNumberOfGCThreads",
                     ["Using Parallel", "Using 5 workers of 5"]),
    "not-parallel": ("-XX:-UseParallelGC", ["Using Serial"]),
}
EVERY_LOG = ["[gc,start] GC(0) Pause Young (Allocation Failure)", "Pause Full (", "Phase 1: Mark live objects",
             "Desired survivor size", "User=", "Heap Max Capacity: 16M", "eden space"]


def cases(java: list[str]) -> Iterator[Case]:
    launcher = java[0]
    for name, (options, mentions) in COLLECTORS.items():
        yield Case(f"heap/log-{name}", [*java, "-Xmx16m", "-Xlog:gc*", *options.split(), "memory.Exhaustion"],
                   mentions=mentions + EVERY_LOG)
    yield Case("heap/log-file", [*java, "-Xmx16m", "-XX:+PrintGCDetails", "-Xloggc:gc.log", "memory.Exhaustion"],
               files={"gc.log": "an earlier run"}, lines=[],
               leaves={"gc.log": ["Pause Full", "eden space"], "gc.log.0": ["an earlier run"]})
    rotating = "-Xlog:gc*:file=gc.log:utctime,tags:filecount=2,filesize=2k"
    yield Case("heap/log-rotation", [*java, "-Xmx16m", rotating, "memory.Exhaustion"],
               leaves={"gc.log.0": ["+0000][gc"], "gc.log.1": ["+0000][gc"]})
    yield Case("heap/two-collectors", [*java, "-XX:+UseSerialGC", "-XX:+UseParNewGC", "-version"], status=1,
               mentions=["Multiple garbage collectors selected"])
    if not is_sanitized():
        yield Case("heap/container", [*java, "-XX:MaxRAM=96m", "memory.Exhaustion", "96"])

    javac = Path(launcher).with_name("javac")
    yield Case("heap/api-in-source-file", [launcher, "Hides.java"], files={"Hides.java": HIDES}, lines=["24"])
    yield Case("heap/api-in-javac", ["/bin/sh", "-c", '"$0" Hides.java && "$1" Hides', str(javac), launcher],
               files={"Hides.java": HIDES}, lines=["24"])

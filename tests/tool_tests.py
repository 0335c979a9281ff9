"""The JDK's tools, each pointed at the VM that runs its test. The checks are in java/tools/support/."""

from typing import Iterator

from cases import Case
from java_tests import COLLECTOR_MODES, INTERNALS

LISTENING = "-XX:+StartAttachListener"
# Keeps a JMX agent that the command line starts from listening on every address.
ON_LOOPBACK = "-Djava.system.class.loader=tools.support.Attaching$EarlyLoader"
SIZED = "-XX:+UseSerialGC -Xms48m -Xmx48m -Xmn24m -XX:SurvivorRatio=4"

# A name, the options, and the class and method that check.
CHECKS = [
    ("counters/spaces", SIZED, "Counters spaces"),
    ("counters/jstat", "", "Counters everyOption"),
    ("counters/g1", "-XX:+UseG1GC", "Counters everyOption"),
    ("counters/cms", "-XX:+UseConcMarkSweepGC", "Counters everyOption"),
    ("counters/removed", "", "Counters filesAreRemoved"),
    ("counters/unshared", "-XX:+PerfDisableSharedMem", "Counters unshared"),
    ("counters/off", "-XX:-UsePerfData", "Counters switchedOff"),
    ("attach/stock-tools", "-XX:NewRatio=3 -Dcolour=teal", "Attaching stockTools"),
    ("attach/commands", f"{LISTENING} -XX:+UseSerialGC", "Attaching commands"),
    ("attach/compiled-code", f"{LISTENING} -Xbatch", "Attaching compiledCode"),
    ("attach/bad-requests", LISTENING, "Attaching badRequests"),
    ("attach/threads", "", "Attaching threads"),
    ("attach/class-initialization", LISTENING, "Attaching classInitialization"),
    ("attach/odd-names", f"{LISTENING} -Xbatch -XX:StarterThreshold=0", "Attaching oddNames"),
    ("attach/without-signals", "-Xrs", "Attaching threads"),
    ("attach/disabled", f"{LISTENING} -XX:+DisableAttachMechanism", "Attaching disabled"),
    ("attach/management-agent", LISTENING, "Attaching managementAgent"),
    ("attach/agent", LISTENING, "Attaching agent"),
    ("attach/full-heap", "-Xmx16m -XX:-UseGCOverheadLimit", "Attaching fullHeap"),
    ("agent-at-start", f"{LISTENING} -Dcom.sun.management.jmxremote {ON_LOOPBACK}", "Attaching connectToAgent"),
    ("command-bean", "", "Attaching bean"),
    ("dump/contents", "", "HeapDumps contents"),
    ("dump/wide", "-XX:-UseCompressedOops -XX:+UseSerialGC", "HeapDumps contents"),
    ("dump/compiled", "-Xbatch -XX:QuickThreshold=2 -XX:FullThreshold=40", "HeapDumps contents"),
    ("dump/files", LISTENING, "HeapDumps files"),
    ("dump/out-of-memory", "-Xmx128m", "HeapDumps outOfMemory"),
]


def cases(java: list[str]) -> Iterator[Case]:
    for name, options, check in CHECKS:
        yield Case(f"tools/{name}", [*java, *INTERNALS, *options.split(), *f"tools.support.{check}".split()])
    for name in ("parallel", "g1", "cms"):
        yield Case(f"tools/busy-heap:{name}",
                   [*java, *COLLECTOR_MODES[name], *INTERNALS, LISTENING, "tools.support.BusyHeap"])
        yield Case(f"tools/dump/full-collections:{name}",
                   [*java, *COLLECTOR_MODES[name], "tools.support.HeapDumps", "fullCollections"],
                   mentions=["Dumping heap to full.1 ..."])
    with_small_files = ["/bin/sh", "-c", 'ulimit -f 2000; exec "$@"', "sh"]
    yield Case("tools/dump/full-disk", [*with_small_files, *java, LISTENING, "tools.support.HeapDumps", "fullDisk"])
    yield Case("tools/print-state", [*java, LISTENING, "-XX:+PrintClassHistogram", "-XX:+PrintConcurrentLocks",
                                     "tools.support.Attaching", "printState"],
               mentions=["Full thread dump", "Locked ownable synchronizers", "  tools.support.Attaching$Parcel\n"])
    for selection, answer in {"class+load": "false", "class+load*": "true", "all,class+load=off": "false"}.items():
        yield Case(f"tools/verbose/{selection}", [*java, f"-Xlog:{selection}", "support.Describe", "verbose-loading"],
                   mentions=[f"verbose {answer}, then true"])
    then_shows_map = ["/bin/sh", "-c", '"$@" & wait $!; cat /tmp/perf-$!.map; rm /tmp/perf-$!.map', "sh"]
    yield Case("tools/perf-map-at-exit", [*then_shows_map, *java, "-Xcomp", "-XX:+DumpPerfMapAtExit", "process.Hello"],
               mentions=[" process.Hello::main\n"])

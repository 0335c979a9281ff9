"""G1 and CMS, each rule under the options that show it. The programs are in java/collectors/support."""

from typing import Iterator, Optional

from cases import Case
from java_tests import INTERNALS

G1 = "-XX:+UseG1GC"
CMS = "-XX:+UseConcMarkSweepGC"
VERIFY = "-XX:+VerifyDuringGC -XX:+VerifyAfterGC -XX:+ZapUnusedHeapArea"
STRESS = "-XX:+StressConcurrentCycles -XX:+VerifyDuringGC -XX:+ZapUnusedHeapArea"

# An old generation of 32 MB, in which a cycle is due at 8 MB; and an eden of 20 MB.
SMALL_CMS = ("-Xms56m -Xmx56m -Xmn24m -XX:SurvivorRatio=10 -XX:MaxTenuringThreshold=0 -Xlog:gc,gc+marking:file=gc.log "
             "-XX:CMSInitiatingOccupancyFraction=25 -XX:+UseCMSInitiatingOccupancyOnly")
WAITING = "-XX:CMSScheduleRemarkEdenSizeThreshold=0 -XX:CMSMaxAbortablePrecleanTime=60000"

ENGINES = {
    "interpreted": "-Xint",
    "quick": "-Xbatch -XX:TieredStopAtLevel=1",
    "full": "-Xbatch -XX:FullThreshold=200",
    "wide": "-Xbatch -XX:FullThreshold=200 -XX:-UseCompressedOops",
    "several-markers": "-XX:ConcGCThreads=3 -XX:ParallelGCThreads=3",
}


def cases(java: list[str]) -> Iterator[Case]:
    def case(name: str, options: str, program: str, mentions: Optional[list[str]] = None,
             lacks: Optional[list[str]] = None, logs: Optional[list[str]] = None) -> Case:
        main_class, *arguments = program.split()
        command = [*java, *INTERNALS, *options.split(), f"collectors.support.{main_class}", *arguments]
        return Case(f"concurrent/{name}", command, mentions=mentions or [], lacks=lacks or [],
                    leaves={"gc.log": logs} if logs else {})

    for engine, options in ENGINES.items():
        for name, collector in ("g1", G1), ("cms", CMS):
            yield case(f"{name}/barriers-{engine}", f"{collector} {STRESS} {options} -Xmx48m -Xlog:gc", "Hiding 400",
                       ["Pause Remark"])

    for name, collector in ("g1", G1), ("cms", CMS):
        yield case(f"{name}/unreachable",
                   f"{collector} {VERIFY} -XX:+ExplicitGCInvokesConcurrent -Xlog:gc,class+unload",
                   "Unreachable", ["unloading class Passing"], lacks=["Pause Full"])

    g1 = f"{G1} -Xms40m -Xmx40m -Xlog:gc"
    yield case("g1/mixed", f"{g1} -Xmn4m {VERIFY}", "Regions mixed",
               ["Pause Young (Concurrent Start) (G1 Evacuation Pause)", "Concurrent Mark Cycle", "Pause Remark",
                "Pause Young (Mixed)"])
    yield case("g1/garbage-first", f"{g1} -Xmn4m", "Regions garbageFirst")
    yield case("g1/humongous", f"{g1} -Xmn8m {VERIFY}", "Regions humongous", ["(G1 Humongous Allocation)"],
               lacks=["Concurrent"])
    yield case("g1/fragments", f"{g1} {VERIFY}", "Regions fragments", ["Pause Full (G1 Compaction Pause)"])
    yield case("g1/failed-evacuation", f"{g1} -Xmn4m {VERIFY} -XX:G1EvacuationFailureALotInterval=3", "Regions churn",
               ["To-space exhausted"])
    yield case("g1/early-marking", f"{g1} -Xmn4m -XX:InitiatingHeapOccupancyPercent=5", "Regions humongous",
               ["Concurrent Start"])
    yield case("g1/idle", f"{G1} -Xmx400m -XX:IdleCollectionDelay=100 -Xlog:gc", "Regions quiet",
               ["(Concurrent Start) (Idle)"], lacks=["Pause Full"])
    large = f"{G1} -Xms400m -Xmx400m -XX:-UseAdaptiveSizePolicy"
    yield case("g1/short-goal", f"{large} -XX:MaxGCPauseMillis=1", "Regions goal", ["many small pauses"])
    yield case("g1/long-goal", f"{large} -XX:MaxGCPauseMillis=10000", "Regions goal", ["few large pauses"])

    cms = f"{CMS} {SMALL_CMS}"
    yield case("cms/free-lists", f"{cms} {VERIFY}", "Sweeping freeLists",
               logs=["Pause Initial Mark", "Concurrent Mark", "Concurrent Preclean", "Pause Remark",
                     "Concurrent Sweep"])
    yield case("cms/floating-garbage", f"{cms} {WAITING}", "Sweeping floatingGarbage")
    yield case("cms/concurrent-mode-failure", f"{cms} {WAITING} {VERIFY} -XX:+VerifyBeforeGC "
               "-XX:PretenureSizeThreshold=1m", "Sweeping outrun",
               logs=["Pause Full (Concurrent Mode Failure)"])
    yield case("cms/fragments", f"{cms} {VERIFY} -Xms40m -Xmx40m -Xmn8m", "Sweeping fragments",
               logs=["Pause Full (Promotion Failed)"])

    roomy = f"{cms} -Xms96m -Xmx96m -XX:CMSScheduleRemarkEdenSizeThreshold=1g"
    yield case("cms/precleaning", roomy, "Sweeping remarkWork", ["little"])
    yield case("cms/no-precleaning", f"{roomy} -XX:-CMSPrecleaningEnabled", "Sweeping remarkWork", ["all"])
    yield case("cms/eden-below-threshold", f"{cms} -Xlog:gc", "Sweeping idle", ["Pause Remark"], lacks=["Abortable"])
    yield case("cms/preclean-loops", f"{cms} {WAITING} -XX:CMSMaxAbortablePrecleanLoops=3", "Sweeping idle",
               logs=["Abortable preclean ended due to loops, after 3 loops"])
    yield case("cms/preclean-time", f"{cms} {WAITING} -XX:CMSMaxAbortablePrecleanTime=50", "Sweeping idle",
               logs=["Abortable preclean ended due to time"])
    yield case("cms/eden-penetration", f"{cms} {WAITING}", "Sweeping fillHalfOfEden",
               logs=["Abortable preclean ended due to eden"])
    yield case("cms/low-eden-penetration", f"{cms} {WAITING} -XX:CMSScheduleRemarkEdenPenetration=0", "Sweeping idle",
               logs=["Abortable preclean ended due to eden, after 1 loops"])

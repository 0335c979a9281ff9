"""The options that well-known programs' start scripts pass on Java 17. None may stop a program."""

from typing import Iterator

from cases import Case
from tool_tests import ON_LOOPBACK

SCRIPTS = {
    "maven": "--enable-native-access=ALL-UNNAMED -Dclassworlds.conf=m2.conf -Dmaven.home=.",
    "gradle-wrapper": "-Xmx64m -Xms64m -Dorg.gradle.appname=gradlew",
    "gradle-daemon": "-Xmx512m -Xms256m -XX:MaxMetaspaceSize=384m -XX:+HeapDumpOnOutOfMemoryError",
    "tomcat": "-Dnop -Djava.endorsed.dirs= -Djava.io.tmpdir=. -Djava.security.manager "
              "-Djava.security.policy==catalina.policy",
    "kafka": "-Xmx256M -server -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:InitiatingHeapOccupancyPercent=35 "
             "-XX:+ExplicitGCInvokesConcurrent -XX:MaxInlineLevel=15 -Djava.awt.headless=true "
             "-Xlog:gc*:file=kafka-gc.log:time,tags:filecount=10,filesize=102400 -Dcom.sun.management.jmxremote=true "
             "-Dcom.sun.management.jmxremote.authenticate=false -Dcom.sun.management.jmxremote.ssl=false "
             + ON_LOOPBACK,
    "spark": "-XX:+IgnoreUnrecognizedVMOptions --add-modules=jdk.incubator.vector -XX:OnOutOfMemoryError=true "
             "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED --enable-native-access=ALL-UNNAMED "
             "--add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED",
    "elasticsearch": "-Djava.security.manager=allow -XX:+AlwaysPreTouch -Xss1m -XX:-OmitStackTraceInFastThrow "
                     "-XX:ActiveProcessorCount=2 -XX:ReplayDataFile=replay_pid%p.log -XX:+UseG1GC -Xms64m -Xmx64m "
                     "-XX:+HeapDumpOnOutOfMemoryError -XX:+ExitOnOutOfMemoryError -XX:HeapDumpPath=data "
                     "-XX:ErrorFile=hs_err_pid%p.log -XX:MaxDirectMemorySize=33554432 -XX:G1HeapRegionSize=4m "
                     "-XX:InitiatingHeapOccupancyPercent=30 -XX:G1ReservePercent=15 "
                     "-Xlog:gc*,gc+age=trace,safepoint:file=gc.log:utctime,pid,tags:filecount=32,filesize=64m",
    "collectors": "-XX:+UseParallelGC -XX:-UseParallelGC -XX:+UseZGC -XX:-UseZGC -XX:+UseShenandoahGC "
                  "-XX:ParallelGCThreads=2 -XX:+UnlockExperimentalVMOptions -XX:G1NewSizePercent=20",
    "logging": "-Xlog:disable -Xlog:async -Xlog:all=warning:stderr:uptime,level,tags -Xlog:jit*=off "
               '-Xlog:gc::none -Xlog:safepoint*=debug:file="a.log"::filecount=0 -Xloggc:b.log',
}
FILES = {"catalina.policy": "grant { permission java.security.AllPermission; };"}


def cases(java: list[str]) -> Iterator[Case]:
    for name, options in SCRIPTS.items():
        yield Case(f"start-script/{name}", [*java, *options.split(), "-Dstate=running", "support.Describe", "state"],
                   mentions=["running"], files=FILES)

    # Elasticsearch derives options from these lines, and fails if one is absent or has anything after its origin.
    yield Case("start-script/elasticsearch-probe", [*java, "-XX:+UseG1GC", "-XX:+PrintFlagsFinal", "-version"],
               mentions=[f"{'UseG1GC':40} = {'true':14} {{product}} {{command line}}\n", " MaxHeapSize ",
                         " MaxDirectMemorySize ", " G1HeapRegionSize ", " G1ReservePercent ",
                         " InitiatingHeapOccupancyPercent "])

"""The command line, as a user meets it. The program that runs is java/support/Describe.java."""

from signal import SIGABRT
from typing import Iterator, Optional

from cases import Case


DESCRIBE = "support.Describe"

# Options, what to ask Describe, and its answer.
ACCEPTED = [
    ("-Da=1 -Da=2 -Db=x=y -Dc", "a b c d", "2|x=y||null"),
    ("-Djava.vm.name=Other", "java.vm.name", "Cezve 64-Bit Server VM"),
    ("-Xmx64m", "heap", "64"),
    ("-Xmx1g -Xmx65536K", "heap", "64"),
    ("-XX:MaxHeapSize=0x8000000", "heap", "128"),
    ("-XX:MaxRAM=1g -XX:MaxRAMPercentage=50", "heap", "512"),
    ("-XX:MaxRAM=1g -XX:MaxRAMFraction=2", "heap", "512"),
    ("-XX:AutoBoxCacheMax=1000", "shared-box", "true"),
    ("-XX:ReservedCodeCacheSize=2g -Xcomp -XX:CompileOnly=support/*", "has-code", "true"),
    ("-XX:ActiveProcessorCount=7", "processors", "7"),
    ("", "assertions system-assertions open", "false|false|false"),
    ("-ea", "assertions system-assertions", "true|false"),
    ("-esa", "assertions system-assertions", "false|true"),
    ("-ea:support...", "assertions", "true"),
    ("-ea:supp...", "assertions", "false"),
    ("-ea -da:support.Describe -ea:support...", "assertions", "false"),
    ("--add-opens java.base/java.util=ALL-UNNAMED --add-opens java.base/java.lang=ALL-UNNAMED", "open", "true"),
    ("-XX:+NoSuchOption -Xnosuch -XX:+IgnoreUnrecognizedVMOptions", "a", "null"),
    ("-server -Xshare:off -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:+UnlockDiagnosticVMOptions", "a", "null"),
]

# Arguments, and what the message must say.
REFUSED = [
    ("Absent", "Could not find or load main class Absent"),
    ("java.lang.Object", "Main method not found"),
    ("-jar absent.jar", "Unable to access jarfile absent.jar"),
    ("-jar broken.jar", "Invalid or corrupt jarfile broken.jar"),
    ("-cp . Broken", "ClassFormatError"),
    ("--add-modules absent -version", "Module absent not found"),
    ("--no-such-option -version", "Unrecognized option: --no-such-option"),
    ("-XX:+UseCompresedOops -version", "Did you mean 'UseCompressedOops'?"),
    ("-XX:UseCompressedOops=false -version", "write -XX:+UseCompressedOops or -XX:-UseCompressedOops"),
    ("-XX:+NewRatio -version", "write -XX:NewRatio=<value>"),
    ("-XX:NewRatio=many -version", "Improperly specified VM option 'NewRatio=many'"),
    ("-XX:MaxRAMPercentage=101 -version", "outside the allowed range"),
    ("-XX:MaxRAMFraction=0 -version", "outside the allowed range"),
    ("-Xmx -version", "Invalid maximum heap size: -Xmx"),
    ("-Xmx1.5g -version", "Invalid maximum heap size: -Xmx1.5g"),
    ("-Xmx99999999999999g -version", "Invalid maximum heap size"),
    ("-Xmx1k -version", "Too small maximum heap"),
    ("-Xmx5000t -version", "Too large maximum heap"),
    ("-Xms2g -Xmx64m -version", "larger value than the maximum heap size"),
    ("-Xss1 -version", "stack size specified is too small"),
    ("-Xlog:gc=loud -version", "Invalid level 'loud'"),
    ("-Xlog:gc::colour -version", "Invalid decorator 'colour'"),
    ("-Xlog:gc:file=gc.log::filesize=big -version", "Invalid log output option 'filesize'"),
    ("-Xlog:gc:file=absent/gc.log -version", "Error opening log file 'absent/gc.log'"),
    ("-XX:NewRatio=-1 -version", "outside the allowed range"),
    ("-XX:ContendedPaddingWidth=12 -version", "must be a multiple of 8"),
    ("-Xminf2 -version", "expected a fraction from 0 to 1"),
    ("-Djava.ext.dirs=lib -version", "is not supported since Java 9"),
    ("--patch-module java.base=a --patch-module java.base=b -version", "Cannot specify java.base more than once"),
    ("-javaagent:agent.jar -version", "Error opening zip file or JAR manifest missing : agent.jar"),
    ("-XX:VMOptionsFile=wide -version", "If it is in UTF-16, save it as UTF-8"),
    ("-XX:VMOptionsFile=absent -version", "Could not open options file 'absent'"),
]
BROKEN_FILES = {"broken.jar": "This is no archive.", "Broken.class": "This is no class.",
                "wide": "-\0e\0a\0"}


def cases(java: list[str]) -> Iterator[Case]:
    def case(arguments: str, answer: Optional[str] = None, mentions: Optional[list[str]] = None,
             environment: Optional[dict[str, str]] = None, files: Optional[dict[str, str]] = None) -> Case:
        return Case(f"launcher/{arguments.strip()}", [*java, *arguments.split()],
                    lines=None if answer is None else [answer], mentions=mentions or [],
                    environment=environment or {}, files=files or {})

    for options, questions, answer in ACCEPTED:
        yield case(f"{options} {DESCRIBE} {questions}", answer)
    for arguments, message in REFUSED:
        yield Case(f"launcher/{arguments}", [*java, *arguments.split()], 1, mentions=[message], files=BROKEN_FILES)

    yield case("-version", mentions=['version "17', "Cezve 64-Bit Server VM"])
    yield case("-Xmx64m -XX:+PrintFlagsFinal -version", mentions=["MaxHeapSize", "= 67108864", "{command line}"])
    yield case(f"-verbose:class {DESCRIBE}", mentions=["[class,load] java.lang.Object", f"[class,load] {DESCRIBE}"])
    yield case(f"-Xlog:safepoint {DESCRIBE} collect", mentions=["[safepoint] Reaching safepoint: "])
    yield case(f"-verbose:gc {DESCRIBE} collect", mentions=["[gc] GC(", "Pause Full (System.gc())"])
    yield case(f"-Db=line -Dc=line {DESCRIBE} a b c", "one two|line|last", ["Picked up JAVA_TOOL_OPTIONS"],
               environment={"JAVA_TOOL_OPTIONS": "-Da='one two' -Db=first", "_JAVA_OPTIONS": "-Dc=last"})
    yield case(f"-XX:VMOptionsFile=options {DESCRIBE} a heap", "from file|64",
               files={"options": '-Da="from file"\n-Xmx64m\n'})
    yield case(f"-XX:VMOptionsFile=from-windows {DESCRIBE} a heap", "1|64",
               files={"from-windows": "\ufeff-Da=1\r\n-Xmx64m\r\n"})
    yield case(f"-XX:ActiveProcessorCount=5 -XX:Flags=flags {DESCRIBE} processors heap", "5|64",
               files={"flags": "# A comment\nMaxHeapSize=64m ActiveProcessorCount=3\n"})
    yield case("-Xminf0.25 -XX:+PrintCommandLineFlags -version", mentions=["-XX:MinHeapFreeRatio=25 "])
    yield case("-XX:NewRatio=3 -XX:+PrintVMOptions -version", mentions=["VM option 'NewRatio=3'"])
    yield case("-XX:NewRatio=3 -XX:+PrintFlagsInitial", mentions=["= 2              {product} {default}"])
    yield case("-XX:+ExplainFlags -version", mentions=["Ignore System.gc()"])

    exhaust = ["-Xmx16m", DESCRIBE, "exhaust"]
    yield Case("launcher/ExitOnOutOfMemoryError", [*java, "-XX:+ExitOnOutOfMemoryError", *exhaust], 3,
               ["Terminating due to java.lang.OutOfMemoryError: Java heap space"])
    yield Case("launcher/CrashOnOutOfMemoryError", [*java, "-XX:+CrashOnOutOfMemoryError", *exhaust], -SIGABRT,
               leaves={"cezve_error_*.log": ["support.Describe.answer"]})
    yield Case("launcher/OnOutOfMemoryError", [*java, "-XX:OnOutOfMemoryError=echo 100%% >note; test %p = $PPID && "
                                               "echo parent >>note", *exhaust], 1, leaves={"note": ["100%\nparent"]})
    yield Case("launcher/MaxFDLimit", ["/bin/sh", "-c", 'ulimit -Sn 100; ulimit -Hn 200; exec "$@"', "sh", *java,
                                       DESCRIBE, "open-files"], lines=["200"])
    yield Case("launcher/PermSize", [*java, "-XX:PermSize=8m", "-XX:MaxPermSize=64m", "-version"],
               mentions=["Ignoring option PermSize", "use MetaspaceSize", "use MaxMetaspaceSize"])

"""Native code that goes wrong: what -Xcheck:jni says of it, and what a crash leaves behind."""

from signal import SIGABRT
from typing import Iterator

from cases import Case

BAD_REFERENCE = "Bad global or local ref passed to JNI"
WRONG_METHOD = "Wrong object class or methodID passed to JNI call"

# The mistakes of java/support/Misuse.c.
FATAL = {
    "unattached-thread": "Using JNIEnv in non-Java thread",
    "wrong-thread": "Using JNIEnv in the wrong thread",
    "deleted-local": BAD_REFERENCE,
    "deleted-global": BAD_REFERENCE,
    "popped-local": BAD_REFERENCE,
    "borrowed-local": BAD_REFERENCE,
    "argument": BAD_REFERENCE,
    "local-as-global": "Invalid global JNI handle passed to DeleteGlobalRef",
    "null-object": "Null object passed to JNI",
    "object-as-class": "JNI received a class argument that is not a class",
    "object-as-string": "JNI string operation received a non-string",
    "object-as-array": "Non-array passed to JNI array operations",
    "object-as-throwable": "JNI Throw or ThrowNew received a class argument that is not a Throwable",
    "field-type": "Field type (instance) mismatch",
    "static-field-type": "Field type (static) mismatch",
    "field-holder": "Wrong field ID passed to JNI",
    "static-field": "Static field ID passed to JNI",
    "null-method": WRONG_METHOD,
    "receiver": WRONG_METHOD,
    "instance-method": "Non-static method ID passed to JNI call",
    "result-type": "Return type mismatch in JNI call",
    "element-type": "Array element type mismatch in JNI",
    "overrun": "ReleaseIntArrayElements: failed bounds check",
    "underrun": "ReleaseIntArrayElements: failed bounds check",
    "critical-overrun": "ReleasePrimitiveArrayCritical: failed bounds check",
    "wrong-release": "ReleasePrimitiveArrayCritical: called on something that is for ReleaseIntArrayElements",
}
WARNED = {
    "call-while-pending": "JNI call made with exception pending",
    "call-while-critical": "Calling other JNI functions in the scope of",
    "descriptor": "JNI FindClass received class descriptor",
}

# The ways of java/support/Crash.java, options for each, and what the report must hold.
CRASHES: list[tuple[str, list[str], list[str]]] = [
    ("native", [], ["Segmentation fault", "address 0x10", "libCrash.so(Java_support_Crash_store",
                    "at support.Crash.store(Native Method)", "at support.Crash.main(Crash.java:"]),
    ("overflow", [], ["The native stack has overflowed", "Java_support_Crash_recurse", "at support.Crash.main("]),
    ("overflow-on-thread", [], ["The native stack has overflowed", 'Java frames of "diver"']),
    ("vm", ["-Xint"], ["libjvm.so", "Unsafe.getInt(", "at support.Crash.load("]),
    ("compiled", ["-Xbatch"], ["In the compiled code of", "at support.Crash.main("]),
]


def cases(java: list[str]) -> Iterator[Case]:
    checking = [*java, "-Xcheck:jni"]
    for mistake, message in FATAL.items():
        yield Case(f"checked-jni/{mistake}", [*checking, "support.Misuse", mistake], -SIGABRT,
                   mentions=[f"FATAL ERROR in native method: {message}"])
    for mistake, message in WARNED.items():
        yield Case(f"checked-jni/{mistake}", [*checking, "support.Misuse", mistake],
                   mentions=[f"WARNING in native method: {message}", "at support.Misuse.commit(Native Method)"])
    for program in ("support.Misuse none", "natives.Jni", "library.Services", "management.ThreadBeans"):
        yield Case(f"checked-jni/{program}", [*checking, *program.split()], lacks=["in native method"])

    for way, options, mentions in CRASHES:
        yield Case(f"crash/{way}", [*java, *options, "-Xmx33m", "support.Crash", way], -SIGABRT,
                   mentions=["# The report is in cezve_error_"], lacks=["could not be read"],
                   leaves={"cezve_error_*.log": [*mentions, "Native frames:", "rip=", "\t-Xmx33m"]})
    yield Case("crash/options", [*java, "-XX:ErrorFile=%p.crash", "-XX:OnError=cp %p.crash copy", "support.Crash",
                                 "native"], -SIGABRT, leaves={"copy": ["Command: support.Crash native"]})

"""`cezve trace` and `cezve layout`, and the pages in a browser."""

import shlex
import shutil
from pathlib import Path
from typing import Iterator

from cases import Case, is_sanitized

BROWSER_TESTS = Path(__file__).resolve().parent.parent / "tools/web/test"

SUM = """package sums;
public class Sum {
    static double half = 0.5;
    static long add(int left, long right) { return left + right; }
    public static void main(String[] arguments) {
        char 字 = '中';
        System.out.println(add(2, 40));
    }
}
"""
SUM_STEPS = [
    "-- Sum is used for the first time, so the VM runs its static initializer.",
    " Sum.half: double ", "locals []  stack [0.5]",
    "  line 7: System.out.println(add(2, 40));", "1 字='中']",
    "       3  ladd" + " " * 42 + "locals [0 left=2, 1 right=40]  stack [2, 40]\n",
    "-- Sum.add returns 42 to Sum.main, and its frame is popped.",
    "-- PrintStream.println is the library's, and its instructions are not shown.\n42\n",
]

EVENTS = """public class Events {
    static byte[] last;
    static int deep(int depth) { return depth == 0 ? 1 / depth : deep(depth - 1); }
    static void later(Object kept) { for (int round = 0; round < 30; round++) last = new byte[100_000]; }
    public static void main(String[] arguments) throws Exception {
        try { deep(1); } catch (ArithmeticException problem) { System.nanoTime(); }
        Thread helper = new Thread(() -> later(new Object()), "helper");
        helper.start();
        helper.join();
        long sum = 0;
        for (int number = 0; number < 50_000_000; number++) sum += number;
        System.out.println(sum + arguments[0]);
        System.exit(7);
    }
}
"""
EVENT_STEPS = [
    "is thrown in Events.deep.", "The exception table of Events.deep has no entry for pc 6",
    "The exception table of Events.main has an entry for pc 1", "System.nanoTime is native",
    '[thread "helper", frame 3]', "A minor collection (Allocation Failure)", "copied to a survivor space",
    "Recording stops at its limit of 1000 steps", "1249999975000000--limit",
]

PACKAGE = {
    "code/shop/cart/Cart.java": "/* package other; */ package shop.cart;\n"
                                "class Cart { public static void main(String[] words) { shop.Till.ring(); } }",
    "code/shop/Till.java": "package shop; public class Till { public static void ring() {} }",
}
KINDS = """class Kinds { public static void main(String[] words) {
    System.out.println(switch ((Object) 1) { case Integer number -> "a number"; default -> "other"; });
} }"""
JOINS = """class Joins { public static void main(String[] words) {
    String joined = "a" + words.length;
    System.gc();
} }"""


def traces(trace: list[str], tools: Path) -> Iterator[Case]:
    yield Case("trace/source", [*trace, "Sum.java"], mentions=SUM_STEPS, files={"Sum.java": SUM})
    yield Case("trace/windows-source", [*trace, "Sum.java"], mentions=SUM_STEPS,
               files={"Sum.java": "\ufeff" + SUM.replace("\n", "\r\n")})
    yield Case("trace/carriage-returns", [*trace, "Sum.java"], mentions=SUM_STEPS,
               files={"Sum.java": SUM.replace("\n", "\r")})
    yield Case("trace/events", [*trace, "-Xmn2m", "Events.java", "--limit=1000", "--", "--limit"], 7,
               mentions=EVENT_STEPS, files={"Events.java": EVENTS})
    folder, command = shlex.quote(str(tools)), shlex.join(trace)
    packed = f"{folder}/javac -encoding UTF-8 -d out Sum.java; {folder}/jar cfe sum.jar sums.Sum -C out .; {command}"
    programs = {"jar": "sum.jar", "class-file": "out/sums/Sum.class", "class": "-cp out sums.Sum",
                "long-option": "--class-path=out sums.Sum"}
    for name, program in programs.items():
        yield Case(f"trace/{name}", ["/bin/sh", "-ec", f"{packed} --from Sum.add {program}"], files={"Sum.java": SUM},
                   mentions=["locals [0 2, 1 40]  stack [2, 40]"], lacks=["initializer"])
    yield Case("trace/package", [*trace, "code/shop/cart/Cart.java"], files=PACKAGE, mentions=["line 1: package shop;"])
    yield Case("trace/preview", [*trace, "--enable-preview", "--source", "17", "Kinds.java"],
               files={"Kinds.java": KINDS}, mentions=["Kinds.main", "a number"])
    yield Case("trace/linked-constant", [*trace, "-o", "page.html", "Joins.java"], files={"Joins.java": JOINS},
               leaves={"page.html": ['{"index":7,"kind":"InvokeDynamic"', '"resolved":[7']})
    yield Case("trace/concurrent-cycle", [*trace, "-XX:+UseConcMarkSweepGC", "-XX:+ExplicitGCInvokesConcurrent",
                                          "Joins.java"], files={"Joins.java": JOINS},
               mentions=["collection (System.gc())"], lacks=["full collection"])
    piped = f"mkdir tmp; TMPDIR=$PWD/tmp {command} Events.java x | head -n 1; rmdir tmp"
    yield Case("trace/reader-leaves", ["/bin/sh", "-ec", piped], files={"Events.java": EVENTS},
               mentions=["Events.main gets a new frame"])
    yield Case("trace/no-folder", [*trace, "-o", "lost/page.html", "Sum.java"], 1, [], ["cannot write lost/page.html"],
               files={"Sum.java": SUM})
    yield Case("trace/utf-16", [*trace, "Sum.java"], 1, [], ["save it as UTF-8"], files={"Sum.java": "\0".join(SUM)})
    yield Case("trace/never-called", [*trace, "--from", "Sum.lost", "Sum.java"], 1, ["42"], ["never called Sum.lost"],
               files={"Sum.java": SUM})
    yield Case("trace/broken", [*trace, "Sum.java"], 1, [], ["Sum.java:1: error", "Sum.java does not compile"],
               files={"Sum.java": "class Sum { int }"}, lacks=["/Sum.java"])
    yield Case("trace/no-main", [*trace, "Sum.java"], 2, [], ["has no `public static void main"],
               files={"Sum.java": "class Sum {}"})
    yield Case("trace/missing", [*trace, "Sum.java"], 1, [], ["Sum.java: No such file"])


def layouts(layout: list[str]) -> Iterator[Case]:
    source = {"Shapes.java": "class Shapes { static { System.exit(3); } byte kind;\n"
                             "class Dot extends Shapes { long x; } }"}
    if not is_sanitized():
        yield Case("layout/source", [*layout, "Shapes.java", "Shapes.Dot"], files=source,
                   mentions=["     8     1  |a       |  byte Shapes.kind", "     9     3  | ...    |  (padding)",
                             "long Shapes$Dot.x", "An instance takes 24 bytes, 3 of them padding."])
    yield Case("layout/wide-array", [*layout, "-XX:-UseCompressedOops", "Object[]"],
               mentions=["    16     8  |aaaaaaaa|  element 0", "An array of three takes 40 bytes"])
    yield Case("layout/missing", [*layout, "Nothing"], 1, [], ["there is no class Nothing"])


def cases(java: list[str]) -> Iterator[Case]:
    tools = Path(java[0]).parent
    cezve = str(tools / "cezve")
    yield from traces([cezve, "trace"], tools)
    yield from layouts([cezve, "layout"])
    for path in sorted(BROWSER_TESTS.glob("*.js")):
        if path.stem != "browser":
            yield Case(f"page/{path.stem}", [shutil.which("node") or "node", str(path), cezve, *java])

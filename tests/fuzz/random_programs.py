#!/usr/bin/env python3
"""Tests the compiler on random Java programs, whose output must be the interpreter's in every mode.

Each method runs on tame arguments until it has been optimized, and now and then on wild ones, which throw, overflow and
take paths that the profile has not seen. Its results, exceptions and effects on the heap go into one checksum.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EAGER = "-Xbatch -XX:QuickThreshold=2 -XX:FullThreshold=40"
MODES = [
    f"{EAGER} -XX:+VerifyIR -XX:SavedCodeDirectory=saved",
    f"{EAGER} -XX:SavedCodeDirectory=saved",
    f"{EAGER} -XX:+DeoptimizeALot -XX:-UseCompressedOops",
    f"{EAGER} -XX:CollectEvery=1009",
    "-Xbatch -XX:QuickThreshold=2 -XX:-TieredCompilation",
]

PRELUDE = """
import java.util.*;

public class Program {
    interface Shape { int apply(int value); }
    static class Node implements Shape, Cloneable {
        int i, j; long l; double d; byte b; char c; volatile int v; Node next; int[] data; final int fixed;
        Node(int value) { fixed = value; i = value; }
        Node(int value, Node next) { this(value); this.next = next; }
        public int apply(int value) { return value + i; }
        synchronized int bump(int value) { return j += 100 / (value | tameBit); }
        Node copy() { try { return (Node) clone(); } catch (CloneNotSupportedException e) { throw new Error(e); } }
    }
    static class Left extends Node {
        Left(int value) { super(value); }
        public int apply(int value) { return i ^= value; }
    }
    static final class Right extends Node {
        Right(int value) { super(value); }
        public int apply(int value) { return -value; }
    }
    record Pair(int first, Node second) {}
    static final class Failure extends RuntimeException {
        final int code;
        Failure(int code) { super(null, null, false, false); this.code = code; }
    }

    static final int[] TABLE = new int[16];
    static int si, tameBit; static long sl; static Node escaped; static int[] escapedArray; static Object sink;
    static boolean wild;

    // Long enough for vectors.
    static int[] vi, vj; static long[] vl; static float[] vf; static double[] vd; static byte[] vb; static short[] vs;
    static char[] vc;
    static void fillColumns() {
        int length = 64;
        vi = new int[length]; vj = odd() || (next() & 7) == 0 ? vi : new int[length]; vl = new long[length];
        vf = new float[length]; vd = new double[length]; vb = new byte[length]; vs = new short[length];
        vc = new char[odd() ? 40 : length];
        for (int k = 0; k < vc.length; k++) {
            vc[k] = (char) (vs[k] = vb[k] = (byte) (vi[k] = (int) (vl[k] = seed * k)));
            vf[k] = (float) (vd[k] = odd() ? REALS[k % REALS.length] : (vj[k] ^= anInt()) / 64.0);
        }
    }
    static long hashColumns() {
        return List.of(Arrays.hashCode(vi), Arrays.hashCode(vj), Arrays.hashCode(vl), Arrays.hashCode(vf),
            Arrays.hashCode(vd), Arrays.hashCode(vb), Arrays.hashCode(vs), Arrays.hashCode(vc)).hashCode();
    }

    // Too large to inline, so that its argument escapes and memory is unknown afterwards.
    static int opaque(Node node) { @PADDING@ return node == null ? si++ : node.i++; }
    static int check(int value) { if (wild && (value & 3) == 0) throw new Failure(value); return value; }
    static long hash(Node n) {
        long sum = 0;
        for (int depth = 0; n != null && depth < 3; depth++, n = n.next)
            sum = sum * 31 + n.i + 3L * n.j + 5 * n.l + Double.doubleToLongBits(n.d) + n.b + n.c + n.v + n.fixed
                + Arrays.hashCode(n.data);
        return sum;
    }

    static long seed;
    static int next() { return (int) ((seed = seed * 6364136223846793005L + 1442695040888963407L) >> 33); }
    static final int[] EDGES = {0, 1, -1, 2, 31, 32, 64, 255, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE,
        Integer.MAX_VALUE - 1, Integer.MIN_VALUE + 1, -7};
    static final double[] REALS = {0.0, -0.0, Double.NaN, 1e300, -1e300, Double.POSITIVE_INFINITY, 4.9e-324, 3e9, -2.5};
    static boolean odd() { return wild && (next() & 3) == 0; }
    static int anInt() { return odd() ? EDGES[(next() >>> 1) % EDGES.length] : next() & 7; }
    static int aLength() { return odd() ? next() & 7 : 16 + (next() & 3); }
    static int[] ints() {
        if (odd() && odd()) return null;
        int[] array = new int[aLength()];
        for (int index = 0; index < array.length; index++) array[index] = anInt();
        return array;
    }
    static Node node() {
        if (odd() && odd()) return null;
        Node node = odd() ? new Right(next()) : (next() & 7) == 0 ? new Left(next()) : new Node(next());
        node.next = odd() ? null : node;
        node.data = ints();
        return node;
    }
    interface Subject { long run(int a, int b, long l0, double d0, int[] x0, int[] x1, Node n0, Node n1); }
    static void drive(String name, Subject subject, String[] chosen) {
        if (chosen.length > 0 && !List.of(chosen).contains(name)) return;
        long sum = seed = sl = si = 0;
        escaped = null;
        escapedArray = null;
        Arrays.fill(TABLE, 1);
        wild = false;
        fillColumns();
        for (int round = 0; round < 600; round++) {
            wild = round > 100 && round % 70 < 3 || round > 560;
            tameBit = wild ? 0 : 1;
            if (round % 10 == 0) {
                sum += hashColumns();
                fillColumns();
            }
            int[] x0 = ints(), x1 = (next() & 3) == 0 ? x0 : ints();
            Node n0 = node(), n1 = (next() & 3) == 0 ? n0 : node();
            double real = odd() ? REALS[(next() >>> 1) % REALS.length] : next() / 1024.0;
            try {
                sum += subject.run(anInt(), anInt(), odd() ? Long.MIN_VALUE : seed, real, x0, x1, n0, n1);
            } catch (RuntimeException e) {
                sum += e.getClass().getName().hashCode();
            }
            if (n0 != null && Thread.holdsLock(n0) || escaped != null && Thread.holdsLock(escaped)) sum++;
            sum = sum * 31 + hash(n0) + 3 * hash(n1) + 5 * hash(escaped) + Arrays.hashCode(x0)
                + 7L * Arrays.hashCode(x1) + Arrays.hashCode(escapedArray) + Arrays.hashCode(TABLE) + si + sl;
        }
        System.out.println(name + " " + sum);
    }
""".replace("@PADDING@", "if (si == 123456789) { " + "sl = sl * 3 + si; " * 30 + "}")

PARAMETERS = "int a, int b, long l0, double d0, int[] x0, int[] x1, Node n0, Node n1"
LOCALS = """int i0 = a, i1 = b, i2 = 1, i3 = 0; long l1 = 7; double d1 = 0.5; float f0 = (float) d0;
        Node n2 = new Node(a), n3 = new Node(b, n2); n2.next = n3; int[] x2 = new int[16];
        byte[] bytes = new byte[18]; long[] longs = new long[16]; Object[] objects = new Node[8]; Integer boxed = b;"""
RESULTS = ["i0", "i1", "i2", "i3", "l0", "l1", "Double.doubleToLongBits(d0)", "Double.doubleToLongBits(d1)",
           "Float.floatToIntBits(f0)", "boxed", "n2.i", "n3.j", "hash(n2)", "hash(n3)", "Arrays.hashCode(x2)", "x2[3]",
           "Arrays.hashCode(bytes)", "Arrays.hashCode(longs)", "hash((Node) objects[1])"]


class Generator:
    """Writes methods from templates, in which {name} stands for a random production of the method of that name."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.depth = self.nesting = self.names = 0
        self.counters = []
        self.helpers = []
        self.taste = {}

    def __getitem__(self, production):
        return getattr(self, production)()

    def pick(self, templates, leaves=None):
        """Each method has its own taste in templates, so that a few features meet often."""
        if leaves and (self.depth >= 3 or self.random.random() < 0.45):
            templates = leaves
        weights = [self.taste.setdefault(each, self.random.random() ** 3 + 0.01) for each in templates]
        self.depth += leaves is not None
        text = self.random.choices(templates, weights)[0].format_map(self)
        self.depth -= leaves is not None
        return text

    def one_of(self, words):
        return self.random.choice(words.split())

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def small(self): return self.one_of("0 1 1 2 3 4 7")
    def constant(self): return self.one_of("0 1 (-1) 2 3 5 8 9 31 32 33 (-8) 255 65535 1000003 0x7fffffff 0x80000000")
    def operator(self): return self.one_of("+ + - * & | ^")
    def shift(self): return self.one_of("<< >> >>>")
    def relation(self): return self.one_of("< <= > >= == !=")
    def variable(self): return self.one_of("i0 i1 i2 i3")
    def counter(self): return self.random.choice(self.counters[-2:] or ["a", "b"])
    def helper(self): return self.random.choice(self.helpers)
    def node(self): return self.pick(["n0", "n1", "n2", "n3", "{node_variable}", "{node_variable}.next"])
    def node_variable(self): return self.one_of("n0 n1 n2 n3")
    def array(self): return self.pick(["x0", "x1", "x2", "TABLE", "n0.data"])

    def index(self):
        return self.pick(["{counter}", "{counter} ", "{counter} + {small}", "{small}", "{int} & 7", "15 - {counter}",
                          "{counter} + a", "2 * {counter}", "{counter} >> 1", "({int} & 0xffff) % 16"])

    def int(self):
        return self.pick(
            ["({int} {operator} {int})", "({int} {operator} {constant})", "({int} {shift} {int})", "(-{int})",
             "({int} / ({int} | tameBit))", "({int} % ({constant} | 2))", "({int} / ({constant} | 4))",
             "((byte) {int})", "((short) {int})", "((char) {int})", "((int) {long})", "((int) {double})",
             "({test} ? {int} : {int})", "Math.min({int}, {int})", "Math.max({int}, {int})", "Math.abs({int})",
             "Integer.rotateLeft({int}, {int})", "Integer.bitCount({int})", "Long.numberOfLeadingZeros({long})",
             "Long.compare({long}, {long})", "{array}[{index}]", "{array}[{index}] ", "bytes[{index}]",
             "{node}.apply({int})", "{node}.bump({int})",
             "((Shape) {node}).apply({int})", "check({int})", "opaque({node})", "new Pair({int}, {node}).first()",
             "((Integer) ({int} & 255)).intValue()", "Objects.checkIndex({index}, 32)", "({variable} += {int})"]
            + ["{helper}({int}, {node}, {array})"] * bool(self.helpers),
            ["{variable}", "{variable} ", "{counter}", "{constant}", "a", "{node}.i", "{node}.j", "{node}.b",
             "{node}.c", "{node}.fixed", "{node}.v", "si", "{array}.length", "(int) boxed"])

    def long(self):
        return self.pick(
            ["({long} {operator} {long})", "({long} {shift} {int})", "({long} / ({long} | tameBit))", "((long) {int})",
             "({long} % ({constant} | 2))", "({int} & 0xffffffffL)", "((long) {double})", "({test} ? {long} : {long})",
             "longs[{index}]", "Math.multiplyHigh({long}, {long})", "Math.min({long}, {long})"],
            ["l0", "l1", "sl", "{node}.l", "0x123456789abL", "Long.MIN_VALUE", "((long) {counter})"])

    def double(self):
        return self.pick(
            ["({double} + {double})", "({double} - {double})", "({double} * {double})", "({double} / {double})",
             "(-{double})", "((double) {int})", "((double) {long})", "((float) {double})", "Math.sqrt({double})",
             "Math.abs({double})", "Math.floor({double})", "Math.min({double}, {double})",
             "Math.max({double}, {double})", "((double) Math.round({double}))", "({test} ? {double} : {double})"],
            ["d0", "d1", "f0", "{node}.d", "0.0", "(-0.0)", "2.0", "0.1f"])

    def test(self):
        return self.pick(
            ["{int} {relation} {int}", "{long} {relation} {long}", "{double} {relation} {double}", "({int} & 1) == 0",
             "({test} && {test})", "({test} || {test})", "!({test})", "{counter} {relation} {int}"],
            ["wild", "{node} == {node}", "{node} == null", "{node} instanceof Left", "{counter} {relation} {small}",
             "a {relation} b", "(a & 1) == 0", "(Object) {node} instanceof Cloneable", "Thread.holdsLock({node})"])

    def new_node(self):
        return self.pick(["new Node({int}, {node})", "new Left({int})", "{node}", "({test} ? {node} : {node})",
                          "new Node({int}, n2)", "{node}.copy()", "new Pair({int}, {node}).second()"])

    def block(self):
        self.nesting += 1
        statements = [self.statement() for _ in range(self.random.randint(1, 3))]
        self.nesting -= 1
        indent = "\n" + "    " * (self.nesting + 2)
        return "{" + "".join(f"{indent}    {each}" for each in statements) + indent + "}"

    def loop(self):
        if len(self.counters) >= 2:
            return self.statement()
        k = self.fresh("k")
        start, limit = self.pick(["0", "{small}", "(a % 9)"]), self.pick(["8", "3", "(b % 12)", "x0.length - 8"])
        header = self.random.choice([
            f"int {k} = {start}; {k} < {limit}; {k}++", f"int {k} = {start}; {k} <= {limit}; {k}++",
            f"int {k} = 0; {k} < {self.array()}.length; {k}++", f"int {k} = {start}; {k} < {limit}; {k} += 3",
            f"int {k} = {limit}; {k} >= {start}; {k}--", f"int {k} = {limit}; {k} > {start}; {k} -= 2",
            f"int {k} = 0; {k} != 6; {k} += 2", f"int {k} = {limit}; --{k} >= 0;",
            f"int {k} = a, {k}n = 0; {k} <= a + 5 && {k}n++ < 9; {k} += 2", f"int {k} = b; {k} < b + 7; {k}++"])
        self.counters.append(k)
        body = self.block()
        if self.random.random() < 0.3:
            header, body = self.unbounded_header(k), f"{{ i3 += {self.array()}[{self.moving_index(k)}]; {body} }}"
        self.counters.pop()
        return f"{k}: for ({header}) {body}"

    def unbounded_header(self, k):
        """On wild arguments, only a failing index ends such a loop."""
        step, comparison = self.one_of("1 1 1 2 3"), self.one_of("_ =").strip("_")
        low, high = self.one_of("0 1 a a-1"), self.one_of("b b+1 x1.length-9 a+b/8")
        return self.random.choice([f"int {k} = {low}; {k} <{comparison} {high}; {k} += {step}",
                                   f"int {k} = {high}; {k} >{comparison} {low}; {k} -= {step}"])

    def moving_index(self, k):
        return self.one_of("# #+1 #+a #+b+1 14-# #+7-a 2*#+1 (#<<1)+1 3*#+a-#").replace("#", k)

    def lane(self): return self.one_of("v v v v v v+1 v+a v+8")

    def lane_int(self):
        return self.pick(
            ["({lane_int} {operator} {lane_int})", "({lane_int} {shift} {constant})", "((byte) {lane_int})",
             "((short) {lane_int})", "(-{lane_int})", "Math.min({lane_int}, {lane_int})", "Math.abs({lane_int})",
             "Math.max({lane_int}, {lane_int})", "({lane_int} {relation} {lane_int} ? {lane_int} : {lane_int})"],
            ["vi[{lane}]", "vj[{lane}]", "vb[{lane}]", "vs[{lane}]", "vc[{lane}]", "a", "{constant}"])

    def lane_long(self):
        return self.pick(["({lane_long} {operator} {lane_long})", "({lane_long} {shift} {constant})",
                          "Math.max({lane_long}, {lane_long})"], ["vl[{lane}]", "((long) {lane_int})", "l0"])

    def lane_real(self):
        return self.pick(["({lane_real} + {lane_real})", "({lane_real} * {lane_real})", "({lane_real} / {lane_real})",
                          "(-{lane_real})", "Math.abs({lane_real})", "Math.sqrt({lane_real})", "((float) {lane_real})"],
                         ["vf[{lane}]", "vd[{lane}]", "((float) {lane_int})", "d0", "f0"])

    def lane_statement(self):
        return self.pick(
            ["vi[{lane}] = {lane_int};", "vj[{lane}] += {lane_int};", "vb[{lane}] = (byte) {lane_int};",
             "vs[{lane}] = (short) {lane_int};", "vc[{lane}] = (char) {lane_int};", "vl[{lane}] = {lane_long};",
             "vf[{lane}] = (float) {lane_real};", "vd[{lane}] = {lane_real};", "i2 {operator}= {lane_int};",
             "i3 -= {lane_int};", "i1 = Math.min(i1, {lane_int});", "l1 {operator}= {lane_long};", "i0 += 3;",
             "if (a > b) vi[v] = {lane_int}; else i3 ^= {lane_int};"])

    def kernel(self):
        body = " ".join(self.lane_statement() for _ in range(self.random.randint(1, 3)))
        start, limit = self.one_of("0 0 1 a%9"), self.one_of("48 41+b%9 vi.length-9")
        return f"for (int v = {start}; v {self.one_of('< < <=')} {limit}; v++) {{ {body} }}"

    def guarded(self):
        caught = self.fresh("e")
        kind = self.one_of("RuntimeException RuntimeException Failure IndexOutOfBoundsException NullPointerException")
        return f"try {self.block()} catch ({kind} {caught}) {self.block()}"

    def statement(self):
        simple = ["{variable} = {int};", "{variable} {operator}= {int};", "l1 {operator}= {long};", "l0 = {long};",
                  "d1 += {double};", "d0 = {double};", "f0 *= {double};", "{node}.i = {int};", "{node}.j += {int};",
                  "{node}.l ^= {long};", "{node}.d = {double};", "{node}.b += {int};", "{node}.c -= {int};",
                  "{node}.v = {int};", "si += {int};", "sl = {long};", "{array}[{index}] = {int};",
                  "{array}[{index}] += {int};", "bytes[{index}] ^= {int};", "longs[{index}] += {long};",
                  "objects[{int} & 7] = {new_node};", "{node_variable} = {new_node};", "{node}.next = {new_node};",
                  "{node}.data = {array};", "escaped = {node};", "escapedArray = {array};", "boxed += {int};",
                  "if (wild) escaped = {node};", "if ({test}) escaped = {node};", "x2 = {array}.clone();",
                  "x1 = {array};", "objects = Arrays.copyOf(objects, 8 + {small});",
                  "x2 = new int[16 + ({int} & 1)];", "System.arraycopy({array}, {index}, {array}, {small}, {small});",
                  "Arrays.fill({array}, {int});", "if (wild && {test}) return {int};", "sink = new int[{int} & 63];",
                  "if (wild && {test}) throw new Failure({int});"]
        simple += ["if ({test}) break;", "if ({test}) continue;", "if ({test}) break {counter};",
                   "if ({test}) continue {counter};"] * bool(self.counters)
        compound = ["{loop}", "{loop} ", "{kernel}", "if ({test}) {block}", "if ({test}) {block} else {block}",
                    "{guarded}", "try {block} finally {{ {variable} += {int}; }}", "synchronized ({node}) {block}",
                    "switch ({int} & 15) {{ case 0: {block} case 1: case 5: i0++; break; case 2: {block} break; "
                    "case 3: i1--; case 7: i2 = 4; break; default: i3 ^= 1; }}"]
        return self.pick(compound if self.nesting < 3 and self.random.random() < 0.4 else simple)

    def helper_method(self, name):
        self.nesting = 2
        body = self.block()
        self.nesting = 0
        return f"""
    static int {name}(int a, Node n0, int[] x0) {{
        int b = a >> 1; long l0 = a; double d0 = a; int[] x1 = x0; Node n1 = n0;
        {LOCALS}
        {body}
        return {self.int()};
    }}"""

    def method(self, name):
        self.taste = {}
        self.helpers = []
        helper = self.helper_method(f"{name}Helper")
        self.helpers = [f"{name}Helper"]
        parts = [self.statement, self.loop, self.statement, self.statement, self.kernel]
        body = "\n        ".join(part() for part in self.random.sample(parts, self.random.randint(1, len(parts))))
        results = self.random.sample(RESULTS, self.random.randint(3, 12))
        result = " + ".join(f"{2 * position + 1}L * {each}" for position, each in enumerate(results))
        return f"""{helper}
    static long {name}({PARAMETERS}) {{
        {LOCALS}
        {body}
        return {result};
    }}"""

    def program(self, method_count):
        names = [f"m{number}" for number in range(method_count)]
        drives = "".join(f'\n        drive("{name}", Program::{name}, chosen);' for name in names)
        main = f"\n    public static void main(String[] chosen) {{{drives}\n    }}\n}}\n"
        return PRELUDE + "".join(self.method(name) for name in names) + main


def run(jdk, flags, directory):
    command = [str(jdk / "bin/java"), *flags.split(), "-cp", str(directory), "Program"]
    try:
        finished = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=directory)
    except subprocess.TimeoutExpired:
        return command, ["timed out"]
    return command, finished.stdout.splitlines() + finished.stderr.splitlines()[:20]


def test(jdk, seed, method_count):
    """Returns whether every mode agreed. If not, the program is kept."""
    directory = Path(tempfile.mkdtemp(prefix=f"random-program-{seed}-"))
    (directory / "Program.java").write_text(Generator(seed).program(method_count))
    subprocess.run([jdk / "bin/javac", "-nowarn", "Program.java"], cwd=directory, check=True)
    _, expected = run(jdk, "-Xint", directory)
    agreed = True
    for mode in MODES:
        command, found = run(jdk, mode, directory)
        if found != expected:
            agreed = False
            print(" ".join(command), *[line for line in found if line not in expected][:12], sep="\n    ", flush=True)
    if agreed:
        shutil.rmtree(directory)
    return agreed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jdk", type=Path, default=Path(__file__).resolve().parents[2] / "build/jdk")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--programs", type=int, default=10)
    parser.add_argument("--methods", type=int, default=100, help="in each program")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.programs)
    failures = sum(not test(options.jdk.resolve(), seed, options.methods) for seed in seeds)
    print(f"{failures} of {options.programs} programs failed")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())

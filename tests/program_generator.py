"""Writes random Java programs that provoke the optimizer. A seed always gives the same program.

A program calls each of its methods for some hundreds of rounds and prints a checksum per method. Some conditions turn
true, and some checks fail, only in late rounds, so that code is deoptimized with whatever it has taken apart.
"""

import random
from contextlib import contextmanager
from typing import Callable, Iterator

METHODS, LEAF_METHODS, ROUNDS = 4, 2, 300

# Runs the programs that it is given in one VM, which costs far less than a VM for each.
DRIVER = """
public class Driver {
    public static void main(String[] names) throws Exception {
        for (String name : names) {
            Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) names);
            System.out.println("finished");
        }
    }
}
"""

SUPPORT = """
    interface Shape { int area(int scale); }
    static class Node implements Shape {
        int x, y; long wide; double real; byte tiny; char letter;
        volatile int shared; Node next; int[] data; Object any;
        Node(int x, int y) { this.x = x; this.y = y; }
        public int area(int scale) { return x * scale + y; }
        Node plus(Node other) { return new Node(x + other.x, y ^ other.y); }
        synchronized int bump() { return ++x; }
    }
    static final class Leaf extends Node {
        Leaf(int x) { super(x, 7); }
        public int area(int scale) { return x - scale; }
    }
    static final class Cursor {
        final Node[] nodes; int at;
        Cursor(Node... nodes) { this.nodes = nodes; }
        boolean hasNext() { return at != nodes.length; }
        Node next() { return nodes[at++]; }
    }
    static Node kept, spare;
    static Object anything;
    static int counter, round;
    static volatile int signal;
    static long digest(Node node, int depth) {
        if (node == null || depth == 0) return 1;
        return node.x * 31L + node.y * 17L + node.wide + Double.doubleToLongBits(node.real) + node.tiny + node.letter
                + node.shared + java.util.Arrays.hashCode(node.data)
                + (node.any instanceof Number n ? n.longValue() : 0) + 3 * digest(node.next, depth - 1);
    }
    static int sum(int... values) { int sum = 0; for (int value : values) sum = sum * 3 + value; return sum; }
    static int check(int value) { if (value % 61 == 60) throw new IllegalStateException(); return value; }
    interface Body { long run(int p, int q, int[] a0, Node n0); }
    static void drive(String name, Body body) {
        long hash = 0;
        kept = new Node(1, 2); spare = new Leaf(3); anything = null; counter = 0;
        for (round = 0; round < ROUNDS; round++) {
            int[] array = new int[round > 280 ? round % 9 : 24 + round % 17];
            for (int index = 0; index < array.length; index++) array[index] = index * 37 - round;
            Node node = round % 5 == 0 ? kept : round > 200 && round % 7 == 0 ? new Leaf(round) : new Node(round, 5);
            try {
                hash = hash * 31 + body.run(round * 0x9E3779B9 >> 20, round % 23, array, round == 290 ? null : node);
            } catch (RuntimeException thrown) {
                hash = hash * 31 + thrown.getClass().getName().length();
            }
            hash += digest(kept, 4) + digest(spare, 3) + digest(node, 3) + java.util.Arrays.hashCode(array) + counter;
        }
        System.out.println(name + " " + hash);
    }
"""

LOCALS = """int i0 = p, i1 = q, i2 = 3; long l0 = p * 5L; double d0 = q;
        Node n1 = new Node(p, q), n2 = new Node(q, 1);
        int[] a1 = new int[32], s0 = {p, 2, q}; byte[] bytes = new byte[32]; int[][] grid = {a0, a1};
        Integer boxed = q; Long wide = 0L;"""
RESULTS = ["i0", "i1", "i2", "l0", "Double.doubleToLongBits(d0)", "n1.x", "n2.y", "n1.wide", "n2.tiny",
           "s0[1]", "boxed", "wide", "java.util.Arrays.hashCode(a1)", "java.util.Arrays.hashCode(bytes)",
           "digest(n2, 3)"]
OPERATORS = ["+", "+", "-", "*", "&", "|", "^", "<<", ">>", ">>>"]
RELATIONS = ["<", "<=", ">", ">=", "==", "!="]
DIVISORS = ["3", "2", "8", "8", "-1", "(q + 1)", "(275 - round)"]
DOUBLES = ["-0.0", "p * 0.0", "p / (q + 0.0)"]
EDGES = ["0", "1", "-1", "2", "3", "7", "31", "127", "128", "-129", "1000", "Integer.MAX_VALUE", "Integer.MIN_VALUE"]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.counters: list[str] = []  # Of the loops around the current statement.
        self.nodes = ["n0", "n1", "n2"]
        self.names = 0
        self.method_number = 0

    def one_of(self, *choices: str) -> str:
        return self.random.choice(choices)

    def weighted(self, *choices: tuple[float, Callable[[], str]]) -> str:
        return self.random.choices([make for _, make in choices], [weight for weight, _ in choices])[0]()

    @contextmanager
    def declared(self, scope: list[str], prefix: str) -> Iterator[str]:
        self.names += 1
        scope.append(f"{prefix}{self.names}")
        yield scope[-1]
        scope.pop()

    # ---- Expressions ----

    def node(self) -> str:
        return self.weighted((12, lambda: self.one_of(*self.nodes)), (1, lambda: self.one_of("kept", "spare")))

    def new_node(self) -> str:
        return self.weighted(
            (5, lambda: f"new Node({self.integer(1)}, {self.integer(1)})"),
            (1, lambda: f"new Leaf({self.integer(1)})"),
            (3, lambda: f"{self.node()}.plus({self.node()})"),
            (3, self.node),
            (1, lambda: "({0}.next != null ? {0}.next : {1})".format(self.node(), self.node())),
            (2, lambda: f"({self.condition()} ? {self.new_node()} : {self.new_node()})"))

    def index(self) -> str:
        counter = self.one_of(*self.counters) if self.counters else "q"
        return self.weighted(
            (10, lambda: counter),
            (2, lambda: f"{counter} {self.one_of('+ 1', '+ 2', '- 1', '+ (q & 1)', '/ 2', '+ round / 270')}"),
            (1, lambda: self.one_of(f"23 - {counter}", f"2 * {counter}", "i2", "a0.length - 1")),
            (2, lambda: str(self.random.randrange(6))),
            (1, lambda: f"{self.integer(0)} & (a1.length - 1) >> 1"),
            (2, lambda: f"{self.integer(1)} & 15"))

    def place(self) -> str:
        """An int that can be assigned."""
        return self.weighted(
            (6, lambda: self.one_of("i0", "i1", "i0", "i1", "i2", "counter")),
            (6, lambda: f"{self.node()}.{self.one_of('x', 'y')}"),
            (4 + 6 * len(self.counters), lambda: f"{self.one_of('a0', 'a0', 'a1', 'grid[q & 1]')}[{self.index()}]"),
            (2, lambda: f"s0[{self.one_of('0', '1', '2', '0', '1', '2', 'q % 3')}]"),
            (0.3, lambda: self.one_of("signal", f"{self.node()}.shared")))

    def integer(self, depth: int = 2) -> str:
        if depth == 0:
            return self.weighted((6, self.place), (2, lambda: self.one_of(*EDGES)),
                                 (4, lambda: self.one_of("p", "q", *self.counters)))

        def operand() -> str:
            return self.integer(depth - 1)

        return self.weighted(
            (8, operand),
            (8, lambda: f"({operand()} {self.one_of(*OPERATORS)} {operand()})"),
            (1, lambda: f"({operand()} {self.one_of('/', '%')} {self.one_of(*DIVISORS)})"),
            (1, lambda: f"({self.condition()} ? {operand()} : {operand()})"),
            (1, lambda: f"Math.{self.one_of('min', 'max')}({operand()}, {operand()})"),
            (1, lambda: f"{self.node()}.{self.one_of('tiny', 'letter', 'bump()', 'area(q)')}"),
            (1, lambda: self.one_of("(int) l0", "(int) d0", "(int) boxed", "wide.intValue()")),
            (0.5, lambda: f"bytes[{self.index()}]"),
            (0.5, lambda: f"sum({operand()}, {operand()})"),
            (0.3, lambda: f"check({operand()})"),
            (0.5, lambda: f"((Shape) {self.one_of('s -> s + p', 's -> s * q', self.node())}).area({operand()})"))

    def hard_condition(self) -> str:
        """One that goes both ways often."""
        def noise() -> str:
            return f"({self.one_of('p', 'i0', self.place())} * 0x9E3779B9 >> 29)"

        relation = self.one_of(*RELATIONS)
        return self.weighted(
            (4, lambda: f"{noise()} {relation} {self.one_of('0', '-1', noise())}"),
            (2, lambda: f"{self.hard_condition()} {self.one_of('&&', '||')} {self.hard_condition()}"),
            (1, lambda: f"{self.one_of('', '!')}({noise()} * 0.5 {relation} {self.one_of('d0', '0.0', *DOUBLES)})"),
            (1, lambda: f"{self.one_of('Integer', 'Long', 'Double')}.compare({noise()}, {noise()}) {relation} 0"),
            (1, lambda: f"q {self.one_of('>', '>=')} 5 && q {self.one_of('<', '<=')} 16"))

    def condition(self) -> str:
        return self.weighted(
            (6, lambda: f"{self.integer(0)} {self.one_of(*RELATIONS)} {self.integer(0)}"),
            (3, self.hard_condition),
            (3, lambda: f"({self.one_of('p', 'q', 'i0', *self.counters)} & {self.one_of('1', '3', '15')}) == 0"),
            (3, lambda: f"round {self.one_of('>', '==')} {self.random.randrange(150, ROUNDS)}"),
            (1, lambda: f"{self.node()} == {self.node()}"),
            (1, lambda: f"{self.node()}{self.one_of(' instanceof Leaf', '.next == null', '.any instanceof Integer')}"),
            (0.4, lambda: f"boxed == (Integer) {self.one_of('q', 'i2')}"),
            (0.4, lambda: f"Integer.compareUnsigned({self.integer(0)}, {self.integer(0)}) < 0"),
            (0.3, lambda: f'"{self.one_of("3", "12", "-129")}".equals(Integer.toString({self.integer(0)}))'),
            (0.3, lambda: f"Thread.holdsLock({self.node()})"))

    # ---- Statements ----

    def assignment(self) -> str:
        return self.weighted(
            (12, lambda: f"{self.place()} {self.one_of('=', '+=', '^=')} {self.integer()};"),
            (2, lambda: f"l0 = l0 * 31 + {self.integer()};"),
            (1, lambda: f"d0 = d0 * 0.5 + {self.integer(1)} + {self.node()}.real;"),
            (2, lambda: f"{self.node()}.{self.one_of('wide', 'real', 'tiny', 'letter')} += {self.integer(1)};"),
            (1, lambda: f"bytes[{self.index()}] += {self.integer(1)};"),
            (5, lambda: f"{self.one_of(*self.nodes[1:])} = {self.new_node()};"),
            (2, lambda: f"{self.node()}.next = {self.new_node()};"),
            (1, lambda: f"{self.node()}.{self.one_of('data = s0', 'data = new int[] {i0, 4}')};"),
            (0.5, lambda: f"{self.node()}.any = {self.one_of('boxed', 'wide')};"),
            (2, lambda: self.one_of(f"boxed = (int) {self.integer(1)};", "boxed++;", f"wide += {self.integer(1)};")),
            (0.5, lambda: self.one_of("{ Node swap = n1; n1 = n2; n2 = swap; }", "s0 = new int[] {s0[1], s0[2], i0};",
                                      "s0 = s0.clone();", "a1 = a0;", "grid[0] = a1;")),
            (1, lambda: "i1 += {0}.bump() + {0}.bump();".format(self.node())),
            (len(self.counters), lambda: f"i0 += a0[{self.one_of('n0.y', 'counter')}++ & 7];"),
            (1, lambda: f"d0 = Math.{self.one_of('min', 'max')}(d0, {self.one_of(*DOUBLES)});"),
            (1, self.bulk_write),
            (1, self.escape))

    def bulk_write(self) -> str:
        source, target = (self.one_of("a0", "a1", "s0") for _ in range(2))
        count = self.one_of("2", "2 + round / 285")
        return self.one_of(f"System.arraycopy({source}, q & 1, {target}, {self.one_of('0', '1')}, {count});",
                           f"java.util.Arrays.fill({target}, 1, 3, {self.integer(0)});",
                           f"java.nio.ByteBuffer.wrap(bytes).putShort({self.index()}, (short) {self.integer(0)});")

    def escape(self) -> str:
        calls = [f"l0 += m{self.random.randrange(LEAF_METHODS)}(i0, q, a0, {self.node()});"]
        may_call = self.method_number >= LEAF_METHODS and not self.counters
        return self.one_of(f"kept = {self.node()};", f"spare.next = {self.node()};", f"l0 += digest({self.node()}, 3);",
                           "anything = boxed;", *(calls if may_call else []))

    def short_arm(self) -> str:
        def step() -> str:
            return self.weighted((6, lambda: f"{self.place()} {self.one_of('=', '+=')} {self.integer(0)};"),
                                 (1, lambda: f"d0 = {self.one_of('-d0', 'd0 + 1', *DOUBLES)};"),
                                 (1, lambda: f"bytes[{self.index()}] = (byte) i1;"))

        return "{ " + " ".join(step() for _ in range(self.random.randint(0, 2))) + " }"

    def hard_branch(self) -> str:
        target, pair = self.place(), f"(p & 15) %s {self.one_of('q', '7', '(i0 & 15)')}"
        return self.weighted(
            (4, lambda: f"if ({self.hard_condition()}) {self.short_arm()} else {self.short_arm()}"),
            (1, lambda: f"if ({self.hard_condition()}) {target} = i0++; else {target} = {self.integer(0)};"),
            (1, lambda: f"if ({pair % self.one_of(*RELATIONS)}) {self.short_arm()} "
                        f"else if ({pair % self.one_of(*RELATIONS)}) {self.short_arm()} else {self.block(0)}"))

    def loop(self, depth: int) -> str:
        start = self.one_of("0", "0", "0", "1", "q", "q - 3", *self.counters)
        end = self.one_of("a0.length", "a0.length", "a0.length - 2", "q", "20", "3", "4",
                          "(i2 & 15)", "round / 12", "32")
        step = self.one_of("1", "1", "1", "1", "2", "3")
        short_of, above = self.one_of("<", "<", "<", "<="), self.one_of(">", ">=")
        with self.declared(self.counters, "k") as k:
            search = f"{{ if (a0[{self.index()}] > {self.integer(0)}) {{ i1 = {k}; break; }} {self.assignment()} }}"
            body = self.weighted((5, lambda: self.block(depth)), (2, self.assignment), (1, lambda: search),
                                 (2, self.hard_branch),
                                 (1, lambda: f"{{ n2 = n2.plus({self.node()}); {self.block(0)} }}"))
            return self.weighted(
                (8, lambda: f"for (int {k} = {start}; {k} {short_of} {end}; {k} += {step}) {body}"),
                (3, lambda: f"for (int {k} = {end} - 1; {k} {above} {start}; {k} -= {step}) {body}"),
                (1, lambda: f"for (int {k} = {start}; {k} + 2 < {end}; {k} += {step}, i2++) {body}"),
                (1, lambda: f"{{ int {k} = {start}; do {body} while (++{k} < {end}); }}"),
                (1, lambda: f"{{ int {k} = -1; while (++{k} < {end}) {body} }}"),
                (0.5, lambda: f"for (int {k} = Integer.MAX_VALUE - q; {k} < Integer.MAX_VALUE - round / 260 % 2 "
                              f"&& {k} > 0; {k} += {step}) l0 += {k};"))

    def temporary(self, depth: int) -> str:
        value = self.new_node()
        with self.declared(self.nodes, "t") as name:
            return f"{{ Node {name} = {value}; {self.block(depth)} i1 += {name}.x; }}"

    def aliases(self) -> str:
        """Two names for objects that stay here, and that may be the same one."""
        with self.declared(self.nodes, "t") as first:
            choice = f"(q & {self.one_of('1', '2')}) == 0 ? {first} : new Node(q, 2)"
            with self.declared(self.nodes, "t") as second:
                again = self.one_of("", f"for (int j = 0; j < q; j++) {second} = j == 2 ? {first} : {second}.plus(n0);")
                return (f"{{ Node {first} = new Node(p, 1), {second} = {choice}; {again} {second}.x += 5; "
                        f"{self.block(0)} i0 += {self.one_of(first, second)}.x; }}")

    def iteration(self, depth: int) -> str:
        members = ", ".join(self.new_node() for _ in range(self.random.randint(1, 3)))
        with self.declared(self.nodes, "t") as name:
            return (f"for (Cursor c{name} = new Cursor({members}); c{name}.hasNext(); ) "
                    f"{{ Node {name} = c{name}.next(); i0 += {name}.y; {self.block(depth)} }}")

    def statement(self, depth: int) -> str:
        if depth == 0:
            return self.assignment()
        return self.weighted(
            (10, self.assignment),
            (3, self.hard_branch),
            (3, lambda: f"if ({self.condition()}) {self.block(depth - 1)}"),
            (2, lambda: f"if ({self.condition()}) {self.block(depth - 1)} else {self.block(depth - 1)}"),
            (1, lambda: f"if ({self.condition()}) {self.escape()}"),
            ((5, 2, 0)[len(self.counters)], lambda: self.loop(self.random.randrange(depth))),
            (bool(self.counters), lambda: f"if ({self.condition()}) {self.one_of('break', 'continue')};"),
            (1, self.aliases),
            (0.7, lambda: self.iteration(0)),
            (2, lambda: self.temporary(depth - 1)),
            (1, lambda: f"synchronized ({self.node()}) {self.block(depth - 1)}"),
            (1, lambda: f"try {self.block(depth - 1)} catch (RuntimeException e{depth}) {self.block(0)}"),
            (0.3, lambda: f"try {self.block(depth - 1)} finally {self.block(0)}"),
            (0.3, lambda: f"switch ({self.integer(0)} & 3) {{ case 0: {self.block(0)} case 1: {self.block(0)} break; "
                          f"case 2: {self.block(0)} }}"))

    def block(self, depth: int) -> str:
        return "{\n" + "\n".join(self.statement(depth) for _ in range(self.random.randint(1, 3))) + "\n}"

    def method(self, number: int) -> str:
        self.method_number = number
        body = "\n".join(self.statement(self.random.randint(1, 3)) for _ in range(self.random.randint(2, 6)))
        observed = self.random.sample(RESULTS, 7)
        result = " + ".join(f"{value} * {2 * position + 1}L" for position, value in enumerate(observed))
        return f"static long m{number}(int p, int q, int[] a0, Node n0) {{\n{LOCALS}\n{body}\nreturn {result};\n}}\n"


def class_name(seed: int) -> str:
    return f"Program{seed}"


def program(seed: int) -> str:
    generator, name = Generator(seed), class_name(seed)
    methods = "".join(generator.method(number) for number in range(METHODS))
    calls = "".join(f'drive("m{number}", {name}::m{number});\n' for number in range(METHODS))
    members = f"static final int ROUNDS = {ROUNDS};{SUPPORT}{methods}"
    return f"public class {name} {{ {members}public static void main(String[] arguments) {{\n{calls}}}\n}}\n"

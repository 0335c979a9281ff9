package compiler;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Type;
import support.Classes;

// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:+VerifyIR
// skip in gc-stress: it makes too many exceptions
// expect: eafb9251f2f29052
/**
 * Seeded random methods with loops, jumps into loops, switches, handlers, locks, fields, arrays and calls. Each is
 * trained on tame arguments and then given wild ones. With the arguments FIRST and COUNT, it prints a line for each
 * seed, to compare with another VM's.
 */
public class RandomBytecode {
    public interface Shape { int area(int scale); }

    public static class Cell implements Shape {
        public int number;
        public byte small;
        public long wide;
        public Object link;

        public int area(int scale) { return number * scale; }
    }

    public static class Wide extends Cell {
        @Override public int area(int scale) { return (int) (wide += scale); }
    }

    public static final class Fragile extends Cell {
        @Override public synchronized int area(int scale) { return 1000 / (scale & 7); }
    }

    static final String CELL = Type.getInternalName(Cell.class), SHAPE = Type.getInternalName(Shape.class);
    static final String[] CLASSES = {CELL, Type.getInternalName(Wide.class), Type.getInternalName(Fragile.class), SHAPE};
    static final String[] CAUGHT = {"java/lang/ArithmeticException", "java/lang/NullPointerException",
                                    "java/lang/IndexOutOfBoundsException", "java/lang/RuntimeException", null};
    static final long[] EDGES = {0, 1, -1, 2, 3, 7, 8, 31, 32, 63, 127, 128, 255, 65535, Integer.MAX_VALUE,
                                 Integer.MIN_VALUE, 0xffffffffL, Long.MAX_VALUE, Long.MIN_VALUE};
    static final String DESCRIPTOR = "(IIIJDL" + CELL + ";L" + CELL + ";[I)J";
    static final int METHODS = 4;
    // The locals: three ints, then these.
    static final int LONG = 3, DOUBLE = 5, CELLS = 7, ARRAY = 9, FUEL = 10, SCRATCH = 11;

    final Random random;
    final MethodVisitor code;
    final String owner;
    final int method;
    final Label exit = new Label();
    final List<Label> landings = new ArrayList<>();
    int budget, lockDepth, nextLocal = SCRATCH;

    RandomBytecode(Random random, MethodVisitor code, String owner, int method) {
        this.random = random;
        this.code = code;
        this.owner = owner;
        this.method = method;
        budget = 2 + random.nextInt(method == 0 ? 30 : 6);
    }

    int oneOf(int... choices) { return choices[random.nextInt(choices.length)]; }

    static long edge(Random random) { return EDGES[random.nextInt(EDGES.length)]; }

    void emit(int... opcodes) { for (int opcode : opcodes) code.visitInsn(opcode); }

    void cell() {
        switch (random.nextInt(12)) {
            case 0 -> Classes.construct(code, CLASSES[random.nextInt(3)]);
            case 1 -> {
                cell();
                code.visitFieldInsn(GETFIELD, CELL, "link", "Ljava/lang/Object;");
                code.visitTypeInsn(CHECKCAST, CLASSES[oneOf(0, 0, 0, 1)]);
            }
            default -> code.visitVarInsn(ALOAD, CELLS + random.nextInt(2));
        }
    }

    void element(int depth) {
        code.visitVarInsn(ALOAD, ARRAY);
        integer(depth);
        if (random.nextInt(5) == 0) return;
        emit(ICONST_3, IAND);
    }

    void integer(int depth) {
        switch (random.nextInt(depth-- <= 0 ? 4 : 17)) {
            case 0 -> code.visitLdcInsn((int) edge(random));
            case 1, 2, 3 -> code.visitVarInsn(ILOAD, random.nextInt(3));
            case 4, 5, 6, 7 -> {
                integer(depth);
                integer(depth);
                emit(oneOf(IADD, IADD, ISUB, IMUL, IAND, IOR, IXOR, ISHL, ISHR, IUSHR, oneOf(IDIV, IREM, IAND)));
            }
            case 8 -> { integer(depth); emit(oneOf(INEG, I2B, I2C, I2S)); }
            case 9 -> { wide(depth); emit(L2I); }
            case 10 -> { wide(depth); wide(depth); emit(LCMP); }
            case 11 -> {
                cell();
                boolean isSmall = random.nextBoolean();
                code.visitFieldInsn(GETFIELD, CELL, isSmall ? "small" : "number", isSmall ? "B" : "I");
            }
            case 12 -> { element(depth); emit(IALOAD); }
            case 13 -> {
                cell();
                integer(depth);
                boolean isInterface = random.nextBoolean();
                code.visitMethodInsn(isInterface ? INVOKEINTERFACE : INVOKEVIRTUAL, isInterface ? SHAPE : CELL, "area",
                                     "(I)I", isInterface);
            }
            case 14 -> { cell(); code.visitTypeInsn(INSTANCEOF, CLASSES[random.nextInt(4)]); }
            case 15 -> { real(depth); emit(D2I); }
            default -> choose(depth, () -> integer(0), () -> integer(0));
        }
    }

    void wide(int depth) {
        switch (random.nextInt(depth-- <= 0 ? 3 : 9)) {
            case 0 -> code.visitLdcInsn(edge(random));
            case 1, 2 -> code.visitVarInsn(LLOAD, LONG);
            case 3, 4 -> {
                wide(depth);
                wide(depth);
                emit(oneOf(LADD, LSUB, LMUL, LAND, LOR, LXOR, oneOf(LDIV, LREM)));
            }
            case 5 -> { wide(depth); integer(depth); emit(oneOf(LSHL, LSHR, LUSHR)); }
            case 6 -> { integer(depth); emit(I2L); }
            case 7 -> { cell(); code.visitFieldInsn(GETFIELD, CELL, "wide", "J"); }
            default -> { real(depth); emit(D2L); }
        }
    }

    void real(int depth) {
        switch (random.nextInt(depth-- <= 0 ? 2 : 6)) {
            case 0 -> code.visitLdcInsn(edge(random) / 4.0);
            case 1 -> code.visitVarInsn(DLOAD, DOUBLE);
            case 2, 3 -> { real(depth); real(depth); emit(oneOf(DADD, DSUB, DMUL, DDIV)); }
            case 4 -> { real(depth); emit(D2F, oneOf(FNEG, NOP), F2D); }
            default -> { wide(depth); emit(L2D); }
        }
    }

    void branch(int depth, Label target) {
        int relation = random.nextInt(6);
        switch (random.nextInt(8)) {
            case 0 -> { cell(); code.visitJumpInsn(oneOf(IFNULL, IFNONNULL), target); }
            case 1 -> { cell(); cell(); code.visitJumpInsn(oneOf(IF_ACMPEQ, IF_ACMPNE), target); }
            case 2 -> { real(depth); real(depth); emit(oneOf(DCMPL, DCMPG)); code.visitJumpInsn(IFEQ + relation, target); }
            case 3, 4 -> { integer(depth); integer(depth); code.visitJumpInsn(IF_ICMPEQ + relation, target); }
            default -> { integer(depth); code.visitJumpInsn(IFEQ + relation, target); }
        }
    }

    void choose(int depth, Runnable first, Runnable second) {
        Label otherwise = new Label(), end = new Label();
        branch(depth, otherwise);
        first.run();
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(otherwise);
        second.run();
        code.visitLabel(end);
    }

    void burnFuel(Label whenEmpty) {
        code.visitIincInsn(FUEL, -1);
        code.visitVarInsn(ILOAD, FUEL);
        code.visitJumpInsn(IFLT, whenEmpty);
    }

    void loop() {
        Label top = new Label(), end = new Label();
        code.visitLabel(top);
        burnFuel(end);
        if (random.nextBoolean()) branch(1, end);
        statements();
        code.visitIincInsn(random.nextInt(3), oneOf(1, 1, -1, 3));
        code.visitJumpInsn(GOTO, top);
        code.visitLabel(end);
    }

    void multiway() {
        Label[] arms = IntStream.range(0, 2 + random.nextInt(5)).mapToObj(arm -> new Label()).toArray(Label[]::new);
        int spread = oneOf(1, 1, 2, 1000);
        int[] keys = IntStream.generate(() -> random.nextInt(20) == 0 ? (int) edge(random) : spread * random.nextInt(12))
            .limit(1 + random.nextInt(12)).distinct().sorted().toArray();
        integer(1);
        code.visitLookupSwitchInsn(arms[0], keys,
                                   Arrays.stream(keys).mapToObj(key -> arms[random.nextInt(arms.length)]).toArray(Label[]::new));
        Label end = new Label();
        for (Label arm : arms) {
            code.visitLabel(arm);
            assignment();
            if (random.nextInt(4) > 0) code.visitJumpInsn(GOTO, end);
        }
        code.visitLabel(end);
    }

    // The handler is entered last, so that inner ones come first in the table.
    void protect(Runnable body, Runnable after, String caught, Runnable handling) {
        Label start = new Label(), stop = new Label(), handler = new Label(), end = new Label();
        code.visitLabel(start);
        body.run();
        code.visitLabel(stop);
        after.run();
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(handler);
        handling.run();
        code.visitLabel(end);
        code.visitTryCatchBlock(start, stop, handler, caught);
    }

    void locked() {
        int lock = nextLocal++;
        Runnable unlock = () -> { code.visitVarInsn(ALOAD, lock); emit(MONITOREXIT); };
        cell();
        emit(DUP);
        code.visitVarInsn(ASTORE, lock);
        emit(MONITORENTER);
        lockDepth++;
        protect(this::statements, unlock, null, () -> { unlock.run(); emit(ATHROW); });
        lockDepth--;
    }

    void call() {
        for (int argument = 0; argument < 3; argument++) integer(1);
        wide(1);
        real(0);
        cell();
        cell();
        code.visitVarInsn(ALOAD, ARRAY);
        code.visitMethodInsn(INVOKESTATIC, owner, "m" + (method + 1 + random.nextInt(METHODS - method - 1)), DESCRIPTOR, false);
        code.visitVarInsn(LSTORE, LONG);
    }

    void assignment() {
        switch (random.nextInt(11)) {
            case 0 -> { wide(3); code.visitVarInsn(LSTORE, LONG); }
            case 1 -> { real(2); code.visitVarInsn(DSTORE, DOUBLE); }
            case 2, 3 -> { cell(); code.visitVarInsn(ASTORE, CELLS + random.nextInt(2)); }
            case 4 -> { cell(); integer(2); code.visitFieldInsn(PUTFIELD, CELL, "number", "I"); }
            case 5 -> { cell(); integer(1); code.visitFieldInsn(PUTFIELD, CELL, "small", "B"); }
            case 6 -> { cell(); cell(); code.visitFieldInsn(PUTFIELD, CELL, "link", "Ljava/lang/Object;"); }
            case 7 -> { element(1); integer(2); emit(IASTORE); }
            default -> { integer(3); code.visitVarInsn(ISTORE, random.nextInt(3)); }
        }
    }

    void statement() {
        switch (budget-- > 0 ? random.nextInt(18) : -1) {
            case 0, 1, 2 -> choose(2, this::statements, this::statements);
            case 3, 4 -> loop();
            case 5 -> multiway();
            case 6, 7 -> protect(this::statements, () -> {}, CAUGHT[random.nextInt(CAUGHT.length)], () -> { emit(POP); statements(); });
            case 8 -> locked();
            case 9, 10 -> { if (method < METHODS - 1) call(); else assignment(); }
            case 11 -> {
                assignment();
                if (lockDepth > 0 || landings.isEmpty() || random.nextBoolean()) return;
                burnFuel(exit);
                branch(1, landings.get(random.nextInt(landings.size())));
            }
            case 12 -> {
                if (random.nextBoolean()) emit(ICONST_4); else { integer(0); emit(ICONST_5, IREM); }
                code.visitIntInsn(NEWARRAY, T_INT);
                code.visitVarInsn(ASTORE, ARRAY);
            }
            default -> assignment();
        }
    }

    void statements() {
        if (lockDepth == 0) {
            landings.add(new Label());
            code.visitLabel(landings.get(landings.size() - 1));
        }
        for (int count = 1 + random.nextInt(3); count > 0; count--) statement();
    }

    void body() {
        code.visitIntInsn(BIPUSH, method == 0 ? 12 : 2);
        code.visitVarInsn(ISTORE, FUEL);
        while (budget > 0) statements();
        code.visitLabel(exit);
        code.visitVarInsn(LLOAD, LONG);
        for (int local = 0; local < 3; local++) {
            code.visitVarInsn(ILOAD, local);
            emit(I2L, local == 1 ? LXOR : LADD);
        }
        code.visitVarInsn(DLOAD, DOUBLE);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Double", "doubleToLongBits", "(D)J", false);
        emit(LXOR, LRETURN);
    }

    static Cell newCell(int kind) {
        Cell cell = kind == 0 ? new Cell() : kind == 1 ? new Wide() : kind == 2 ? new Fragile() : null;
        if (cell != null) cell.link = cell;
        return cell;
    }

    static long runOnce(Method method, Random random, int wildness) throws IllegalAccessException {
        long[] numbers = new long[5];
        Arrays.setAll(numbers, index -> random.nextInt(10) < wildness ? edge(random) : 1 + random.nextInt(3));
        Cell first = newCell(random.nextInt(1 + wildness / 2));
        Cell second = random.nextInt(10) < wildness ? first : newCell(random.nextInt(1 + wildness / 2));
        int[] array = new int[4 - random.nextInt(1 + wildness / 3)];
        double real = random.nextInt(40) < wildness ? Double.NaN : numbers[4];
        long result;
        try {
            result = (long) method.invoke(null, (int) numbers[0], (int) numbers[1], (int) numbers[2], numbers[3], real,
                                          first, second, array);
        } catch (InvocationTargetException exception) {
            result = exception.getCause().getClass().getName().hashCode();
        }
        for (Cell cell : new Cell[] {first, second})
            if (cell != null) result = result * 31 + cell.number + cell.small + cell.wide + (Thread.holdsLock(cell) ? 1 : 0);
        return result * 31 + Arrays.hashCode(array);
    }

    static long run(long seed) throws Exception {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        Classes classes = new Classes();
        String name = "Program" + seed;
        Classes.Definition program = classes.add(V1_5, ACC_PUBLIC, name, Classes.OBJECT);
        for (int method = 0; method < METHODS; method++) {
            int index = method, access = ACC_PUBLIC | ACC_STATIC | (random.nextInt(8) == 0 ? ACC_SYNCHRONIZED : 0);
            program.method(access, "m" + method, DESCRIPTOR, code -> new RandomBytecode(random, code, name, index).body());
        }
        Method entry = classes.loadClass(name).getMethod("m0", int.class, int.class, int.class, long.class, double.class,
                                                         Cell.class, Cell.class, int[].class);
        long checksum = 0;
        for (int round = 0; round < 1200; round++) checksum = checksum * 1_000_003 + runOnce(entry, random, round / 150);
        return checksum;
    }

    public static void main(String[] arguments) throws Exception {
        boolean lists = arguments.length == 2;
        long first = lists ? Long.parseLong(arguments[0]) : 0, count = lists ? Long.parseLong(arguments[1]) : 40, checksum = 0;
        for (long seed = first; seed < first + count; seed++) {
            long result = run(seed);
            if (lists) System.out.println(seed + " " + Long.toHexString(result));
            checksum = checksum * 31 + result;
        }
        System.out.println(Long.toHexString(checksum));
    }
}

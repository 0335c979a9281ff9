package natives;

import static support.Check.*;

import jdk.internal.misc.Unsafe;

public class UnsafeAccess {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static final long NUMBER = UNSAFE.objectFieldOffset(UnsafeAccess.class, "number");
    static final long REFERENCE = UNSAFE.objectFieldOffset(UnsafeAccess.class, "reference");

    int number = 1;
    Object reference;
    static long shared;
    static boolean wasInitialized;

    static class Lazy {
        static { wasInitialized = true; }
    }

    static void onHeap() {
        UnsafeAccess object = new UnsafeAccess();
        UNSAFE.putInt(object, NUMBER, object.number + 1);
        equal(2, object.number);
        that(UNSAFE.compareAndSetInt(object, NUMBER, 2, 3) && !UNSAFE.compareAndSetInt(object, NUMBER, 2, 4));
        equal(3, UNSAFE.getAndAddInt(object, NUMBER, 10));
        same(null, UNSAFE.compareAndExchangeReference(object, REFERENCE, null, object));
        that(object.number == 13 && object.reference == object);

        Object[] array = {"zero", "one"};
        equal("one", UNSAFE.getReference(array, Unsafe.ARRAY_OBJECT_BASE_OFFSET + Unsafe.ARRAY_OBJECT_INDEX_SCALE));
        byte[] bytes = new byte[9];
        UNSAFE.putLongUnaligned(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1, Double.doubleToRawLongBits(-2));
        that(bytes[8] == (byte) 0xC0 && UNSAFE.getDouble(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1) == -2);
    }

    static void offHeap(long address) {
        UNSAFE.setMemory(address, 16, (byte) -1);
        UNSAFE.putShort(address + 2, (short) 0x0102);
        that(UNSAFE.getByte(address) == -1 && UNSAFE.getChar(address) == 0xFFFF);
        int[] ints = new int[2];
        UNSAFE.copyMemory(null, address, ints, Unsafe.ARRAY_INT_BASE_OFFSET, 4);
        UNSAFE.copySwapMemory(null, address, ints, Unsafe.ARRAY_INT_BASE_OFFSET + 4, 4, 4);
        that(ints[0] == 0x0102FFFF && ints[1] == 0xFFFF0201);
    }

    public static void main(String[] arguments) throws Throwable {
        long address = UNSAFE.reallocateMemory(UNSAFE.allocateMemory(1), 16);
        hot(UnsafeAccess::onHeap);
        hot(() -> offHeap(address));
        UNSAFE.freeMemory(address);
        thrown(OutOfMemoryError.class, () -> UNSAFE.allocateMemory(Long.MAX_VALUE / 2));

        var field = UnsafeAccess.class.getDeclaredField("shared");
        UNSAFE.putLongVolatile(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field), -5);
        equal(-5, shared);

        equal(0, ((UnsafeAccess) UNSAFE.allocateInstance(UnsafeAccess.class)).number);
        Class<?>[] classes = {UnsafeAccess.class, java.util.Date.class, Object.class, Number.class, int[].class};
        hot(() -> {
            for (Class<?> each : classes) {
                if (each == Number.class || each.isArray())
                    thrown(InstantiationException.class, () -> UNSAFE.allocateInstance(each));
                else
                    same(each, UNSAFE.allocateInstance(each).getClass());
            }
        });
        that(UNSAFE.shouldBeInitialized(Lazy.class) && !wasInitialized);
        UNSAFE.ensureClassInitialized(Lazy.class);
        that(wasInitialized);
        thrown(Exception.class, () -> UNSAFE.throwException(new Exception()));
        equal(4096, UNSAFE.pageSize());
    }
}

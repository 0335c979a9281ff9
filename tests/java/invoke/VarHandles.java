package invoke;

import static support.Check.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

public class VarHandles {
    byte small, neighbour;
    long large;
    String text;
    static double shared;

    static final VarHandle SMALL, LARGE, TEXT, SHARED;
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class);
    static final VarHandle BIG_ENDIAN = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            SMALL = lookup.findVarHandle(VarHandles.class, "small", byte.class);
            LARGE = lookup.findVarHandle(VarHandles.class, "large", long.class);
            TEXT = lookup.findVarHandle(VarHandles.class, "text", String.class);
            SHARED = lookup.findStaticVarHandle(VarHandles.class, "shared", double.class);
        } catch (ReflectiveOperationException exception) {
            throw new AssertionError(exception);
        }
    }

    public static void main(String[] arguments) throws Throwable {
        hot(() -> {
            VarHandles object = new VarHandles();
            equal(0, (byte) SMALL.getAndAdd(object, (byte) -1));
            that(object.small == -1 && object.neighbour == 0);
            LARGE.setRelease(object, 1L << 40);
            equal(1L << 40, (long) LARGE.compareAndExchange(object, 0L, 1L));
            equal(1L << 40, (long) LARGE.getAndBitwiseOr(object, 1L));
            equal((1L << 40) + 1, object.large);
            that(TEXT.compareAndSet(object, (String) null, "first") && !TEXT.compareAndSet(object, "other", "second"));
            equal("first", (String) TEXT.getAndSet(object, "third"));
            SHARED.getAndAdd(0.5);

            Object[] array = new String[2];
            ELEMENT.setVolatile(array, 1, object.text);
            equal("third", array[1]);
            byte[] bytes = new byte[16];
            BIG_ENDIAN.set(bytes, 3, 0x0102030405060708L);
            that(bytes[3] == 1 && bytes[10] == 8 && BIG_ENDIAN.compareAndSet(bytes, 8, 0x060708L << 40, 0L));
        });
        equal(HOT / 2.0, shared);
        thrown(ArrayStoreException.class, () -> ELEMENT.set(new String[1], 0, 1));
        thrown(ArrayIndexOutOfBoundsException.class, () -> BIG_ENDIAN.get(new byte[8], 1));
        thrown(NullPointerException.class, () -> LARGE.set((VarHandles) null, 0L));
    }
}

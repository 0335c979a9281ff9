package collectors.support;

import static support.Check.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/**
 * Hides objects from a concurrent marker in every way there is: each is taken from an old holder, which may not have
 * been scanned yet, and kept only in a new one. The verifier finds any that the barriers have missed.
 */
public final class Hiding {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static final long FIELD = UNSAFE.objectFieldOffset(Holder.class, "field");
    static final long REFERENT = UNSAFE.objectFieldOffset(Reference.class, "referent");
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class);
    static final Object[] NOTHING = {null};
    static final int WAYS = 13, HOLDERS = 3000 * WAYS;

    static final class Holder {
        Object field;
        volatile Object volatileField;
        final Object[] array = new Object[1];
        WeakReference<Object> weak;
        Holder next;
    }

    record Taken(Holder holder, int index, Object value) {}

    static Object value(int index) { return index % WAYS == 12 ? ("value " + index).intern() : new int[] {index}; }

    static void put(Holder holder, int way, Object value) {
        switch (way) {
            case 0, 1, 2, 3, 4 -> holder.field = value;
            case 5 -> holder.volatileField = value;
            case 6, 7, 8, 9 -> holder.array[0] = value;
            default -> holder.weak = new WeakReference<>(value);
        }
    }

    static Object take(Holder holder, int index) {
        int way = index % WAYS;
        Object value = way < 5 ? holder.field : way == 5 ? holder.volatileField : holder.array[0];
        switch (way) {
            case 0 -> holder.field = null;
            case 1 -> UNSAFE.putReference(holder, FIELD, holder);
            case 2 -> that(UNSAFE.compareAndSetReference(holder, FIELD, value, null));
            case 3 -> same(value, UNSAFE.compareAndExchangeReference(holder, FIELD, value, null));
            case 4 -> same(value, UNSAFE.getAndSetReference(holder, FIELD, null));
            case 5 -> holder.volatileField = null;
            case 6 -> holder.array[0] = holder;
            case 7 -> System.arraycopy(NOTHING, 0, holder.array, 0, 1);
            case 8 -> Arrays.fill(holder.array, null);
            case 9 -> ELEMENT.setRelease(holder.array, 0, null);
            case 10 -> value = holder.weak.get();
            case 11 -> value = UNSAFE.getReference(holder.weak, REFERENT);
            default -> value = value(index);
        }
        return value == null && way >= 10 ? value(index) : value;
    }

    public static void main(String[] arguments) throws Throwable {
        Holder first = null;
        for (int index = HOLDERS - 1; index >= 0; index--) {
            Holder holder = new Holder();
            holder.next = first;
            put(first = holder, index % WAYS, value(index));
        }
        Holder start = first;
        long end = System.nanoTime() + Long.parseLong(arguments[0]) * 1_000_000;
        do round(start);
        while (System.nanoTime() < end);
    }

    static void round(Holder first) {
        ArrayDeque<Taken> taken = new ArrayDeque<>();
        int index = 0;
        for (Holder holder = first; holder != null; holder = holder.next, index++)
            taken.add(new Taken(holder, index, take(holder, index)));
        for (Taken each : taken) {
            equal(value(each.index), each.value);
            int way = each.index % WAYS;
            if (way < 10 || each.holder.weak.refersTo(null)) put(each.holder, way, each.value);
        }
    }
}

package threads;

import static support.Check.*;

/** In every order of nesting, a lock is held until its outermost exit and no longer. */
public class NestedLocks {
    static final int OBJECTS = 3, DEPTH = 5;

    static int heldSet(Object[] locks) {
        int held = 0;
        for (int index = 0; index < OBJECTS; index++) held |= Thread.holdsLock(locks[index]) ? 1 << index : 0;
        return held;
    }

    // The digits of `order` name the objects to lock.
    static void nest(Object[] locks, int order, int depth, int held) {
        if (depth == 0) return;
        int inside = held | 1 << order % OBJECTS;
        synchronized (locks[order % OBJECTS]) {
            nest(locks, order / OBJECTS, depth - 1, inside);
            equal(inside, heldSet(locks));
        }
        equal(held, heldSet(locks));
    }

    // Entering again from beneath two other locks does it.
    static void inflate(Object lock) {
        nest(new Object[] {lock, new Object(), new Object()}, OBJECTS + 2 * OBJECTS * OBJECTS, OBJECTS + 1, 0);
    }

    public static void main(String[] arguments) throws Throwable {
        int orders = (int) Math.pow(OBJECTS, DEPTH);
        Object[][] locks = new Object[20 * orders][];
        for (int round = 0; round < locks.length; round++) {
            locks[round] = new Object[] {new Object(), new Object(), new Object()};
            if (round / orders % 2 == 1) inflate(locks[round][round % OBJECTS]);
            nest(locks[round], round % orders, DEPTH, 0);
        }
        // Another thread would wait for ever for a lock that was not released.
        start(() -> {
            for (Object[] each : locks) nest(each, OBJECTS + 2 * OBJECTS * OBJECTS, OBJECTS, 0);
        }).join();
    }
}

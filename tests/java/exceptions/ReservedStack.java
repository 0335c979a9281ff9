package exceptions;

import static support.Check.*;

import java.util.concurrent.locks.ReentrantLock;

// flags: -Xss256k
// skip in gc-stress: each collection would walk a full stack

/** JEP 270: however near the end of the stack a lock is taken, it is either free or has an owner. */
public class ReservedStack {
    static final ReentrantLock[] locks = new ReentrantLock[20_000];
    static int used;

    // Tries one lock at each depth near the end, on the way back up.
    static void lockAtEachDepth() {
        try {
            lockAtEachDepth();
        } catch (StackOverflowError expected) {
            // This is the deepest frame so far.
        }
        if (used < locks.length) locks[used++].lock();
    }

    public static void main(String[] arguments) {
        for (int index = 0; index < locks.length; index++) locks[index] = new ReentrantLock();
        new ReentrantLock().lock();  // No class is left to be initialized at the end of the stack.
        lockAtEachDepth();
        for (ReentrantLock lock : locks) that(lock.isLocked() == lock.isHeldByCurrentThread());
    }
}

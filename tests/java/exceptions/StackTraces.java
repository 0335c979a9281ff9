package exceptions;

import static support.Check.*;

import java.util.List;
import java.util.function.Supplier;

/** Traces show the same frames and lines whether their methods are interpreted, compiled or inlined. */
public class StackTraces {
    static Throwable inner() { return new Throwable(); }
    static Throwable middle() { return inner(); }
    static Throwable outer() { return middle(); }

    static Throwable deep(int depth) { return depth == 0 ? new Throwable() : deep(depth - 1); }

    static class Custom extends Exception {
        Custom() { super("custom"); }
    }

    static Class<?> caller() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    }

    static List<String> walk(int depth) {
        if (depth > 0) return walk(depth - 1);
        return StackWalker.getInstance().walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList());
    }

    public static void main(String[] arguments) throws Throwable {
        for (int round = 0; round < HOT; round++) {
            Throwable throwable = outer();
            if (round % 100 != 0) continue;
            StackTraceElement[] trace = throwable.getStackTrace();
            equal(4, trace.length);
            equal("exceptions.StackTraces.inner(StackTraces.java:10)", trace[0].toString());
            equal("exceptions.StackTraces.middle(StackTraces.java:11)", trace[1].toString());
            equal("exceptions.StackTraces.outer(StackTraces.java:12)", trace[2].toString());
        }
        equal("main", new Custom().getStackTrace()[0].getMethodName());
        equal(1024, deep(2000).getStackTrace().length);

        Supplier<Throwable> reference = StackTraces::inner;  // Its class is hidden, and so is its frame.
        equal("main", reference.get().getStackTrace()[1].getMethodName());

        StackTraceElement top = thrown(IllegalMonitorStateException.class, new Object()::notify).getStackTrace()[0];
        equal("java.base/java.lang.Object.notify(Native Method)", top.toString());

        same(StackTraces.class, caller());
        List<String> names = walk(100);
        equal(102, names.size());
        equal("main", names.get(101));
    }
}

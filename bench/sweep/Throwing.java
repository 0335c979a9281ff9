import static harness.Sweep.*;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.security.AccessController;
import java.security.PrivilegedAction;

/** Exceptions, and the other users of the stack. */
@SuppressWarnings("removal")
public class Throwing {
    static final class Signal extends RuntimeException {
        Signal() {
            super("signal", null, false, false);
        }
    }

    static final Signal SIGNAL = new Signal();
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    static final Object LOCK = new Object();
    static int[] missing, present = new int[4];
    static Object text = "text", kept;
    static int cleanups;

    static long atDepth(int depth, Operation operation) throws Throwable {
        return depth == 0 ? operation.run(0) : atDepth(depth - 1, operation) + 1;
    }

    static long throughFinally(int depth) {
        synchronized (LOCK) {
            try {
                if (depth == 0) throw SIGNAL;
                return throughFinally(depth - 1);
            } finally {
                cleanups++;
            }
        }
    }

    static long caught(Operation operation) {
        try {
            return operation.run(0);
        } catch (Throwable thrown) {
            return 1;
        }
    }

    static int overflow(int depth) {
        return overflow(depth + 1) + 1;
    }

    public static void main(String[] arguments) throws Throwable {
        time("throw and catch in one method", i -> {
            try {
                throw new IllegalStateException("state");
            } catch (IllegalStateException thrown) {
                return thrown.getMessage().length();
            }
        });
        for (int depth : new int[] {5, 200}) {
            time("throw a new exception through " + depth,
                 i -> caught(j -> atDepth(depth, k -> { throw new IllegalStateException(); })));
            time("throw a stackless exception through " + depth,
                 i -> caught(j -> atDepth(depth, k -> { throw SIGNAL; })));
            time("getStackTrace at " + depth,
                 i -> atDepth(depth, j -> new Throwable().getStackTrace()[1].getLineNumber()));
            time("StackWalker, all frames at " + depth, i -> atDepth(depth, j -> {
                return WALKER.walk(frames -> frames.filter(frame -> frame.getMethodName().equals("atDepth")).count());
            }));
        }
        time("throw through 20 finally blocks and locks", i -> caught(j -> throughFinally(20)));
        time("printStackTrace with a cause at 40", i -> atDepth(40, j -> {
            StringWriter text = new StringWriter();
            new RuntimeException("outer", new Error("inner")).printStackTrace(new PrintWriter(text));
            return text.getBuffer().indexOf("\n");
        }));
        time("StackWalker, two frames at 50",
             i -> atDepth(50, j -> WALKER.walk(frames -> frames.skip(1).findFirst()).get().getLineNumber()));
        time("getCallerClass", i -> atDepth(1, j -> WALKER.getCallerClass() == Throwing.class ? 1 : 0));
        time("null pointer", i -> caught(j -> missing.length));
        time("null pointer that the handler keeps", i -> {
            try {
                return missing[i];
            } catch (NullPointerException thrown) {
                kept = thrown;
                return 1;
            }
        });
        time("index out of bounds", i -> caught(j -> present[j + 4]));
        time("failed cast", i -> caught(j -> (Integer) text));
        time("parseInt of a word", i -> caught(j -> Integer.parseInt((String) text)));
        time("stack overflow", i -> caught(Throwing::overflow));
        time("doPrivileged", i -> AccessController.doPrivileged((PrivilegedAction<Integer>) () -> i & 63));
        time("getContext at 30", i -> atDepth(30, j -> AccessController.getContext() == null ? 0 : 1));
    }
}

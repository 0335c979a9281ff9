package exceptions;

import static java.lang.StackWalker.Option.*;
import static support.Check.*;

import java.lang.invoke.*;
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.Supplier;

// flags: --add-opens=java.base/java.lang=ALL-UNNAMED

/** Which frames each kind of walk shows, and what a live frame holds. */
public class StackWalks {
    static List<String> names(StackWalker walker) {
        return walker.walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList());
    }

    static List<String> below(int depth, StackWalker walker) {
        return depth == 0 ? names(walker) : below(depth - 1, walker);
    }

    static Class<?> caller() { return StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass(); }

    static Object call(Object receiver, String className, String name) throws Exception {
        Method method = Class.forName(className).getDeclaredMethod(name);
        method.setAccessible(true);
        return method.invoke(receiver);
    }

    static Object liveFrame(Object lock, int number) throws Exception {
        StackWalker walker = (StackWalker) call(null, "java.lang.LiveStackFrame", "getStackWalker");
        synchronized (lock) {
            Object frame = walker.walk(frames -> frames.findFirst().get());
            equal(42, number);
            return frame;
        }
    }

    @SuppressWarnings("removal")
    static class Context extends SecurityManager {
        static List<Class<?>> get() { return List.of(new Context().getClassContext()); }
    }

    public static void main(String[] arguments) throws Throwable {
        StackWalker plain = StackWalker.getInstance();
        for (int depth : new int[] {0, 3, 4, 5, 13, 600}) equal(depth + 3, below(depth, plain).size());

        Method names = StackWalks.class.getDeclaredMethod("names", StackWalker.class);
        equal(List.of("names", "main"), names.invoke(null, plain));
        equal(List.of("names", "invoke0", "invoke", "invoke", "invoke", "main"),
                names.invoke(null, StackWalker.getInstance(SHOW_REFLECT_FRAMES)));

        Supplier<List<String>> hidden = () -> names(StackWalker.getInstance(SHOW_HIDDEN_FRAMES));
        equal("get", hidden.get().get(2));

        MethodHandle caller = MethodHandles.lookup().unreflect(StackWalks.class.getDeclaredMethod("caller"));
        same(StackWalks.class, (Class<?>) caller.invokeExact());
        equal(List.of(Context.class, StackWalks.class), Context.class.getDeclaredMethod("get").invoke(null));

        StackWalker.StackFrame top = StackWalker.getInstance(RETAIN_CLASS_REFERENCE).walk(all -> all.findFirst().get());
        equal(MethodType.methodType(void.class, String[].class), top.getMethodType());
        equal("StackWalks.java", top.getFileName());

        Object lock = new Object(), live = liveFrame(lock, 42);
        same(lock, ((Object[]) call(live, "java.lang.LiveStackFrame", "getMonitors"))[0]);
        equal(6, ((Object[]) call(live, "java.lang.LiveStackFrame", "getLocals")).length);
    }
}

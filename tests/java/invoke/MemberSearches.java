package invoke;

import static support.Check.*;

import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.List;

// flags: --add-opens=java.base/java.lang.invoke=ALL-UNNAMED

/** Natives of java.lang.invoke that only reflection reaches. (HotSpot leaves the names of what it finds null.) */
public class MemberSearches {
    static class Base {
        int inherited;
    }

    static class Sample extends Base {
        int a, b, c, d, e, f, g, h, i, j, k, l;

        String describe() { return "a is " + a; }
    }

    static List<String> search(String kind) throws Exception {
        Field instance = Class.forName("java.lang.invoke.MemberName$Factory").getDeclaredField("INSTANCE");
        Method search = instance.getType().getMethod("get" + kind, Class.class, boolean.class, Class.class);
        instance.setAccessible(true);
        search.setAccessible(true);
        List<?> members = (List<?>) search.invoke(instance.get(null), Sample.class, false, Sample.class);
        return members.stream().map(member -> ((Member) member).getName()).sorted().toList();
    }

    // The concatenation's recipe is the one static argument of the class's one bootstrap specifier.
    static Object recipe() throws Exception {
        Method copy = Class.forName("java.lang.invoke.MethodHandleNatives").getDeclaredMethod(
                "copyOutBootstrapArguments", Class.class, int[].class, int.class, int.class, Object[].class, int.class,
                boolean.class, Object.class);
        copy.setAccessible(true);
        Object[] buffer = new Object[1];
        for (int index = 1; buffer[0] == null && index < 100; index++) {
            try {
                copy.invoke(null, Sample.class, new int[] {1, index}, 0, 1, buffer, 0, true, null);
            } catch (java.lang.reflect.InvocationTargetException refusal) {
                same(InternalError.class, refusal.getCause().getClass());
            }
        }
        return buffer[0];
    }

    public static void main(String[] arguments) throws Throwable {
        equal("abcdefghijkl", String.join("", search("Fields")));
        equal(List.of("describe"), search("Methods"));
        equal("a is \1", recipe());
    }
}

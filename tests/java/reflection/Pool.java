package reflection;

import static support.Check.*;

import java.lang.reflect.Method;
import java.util.*;

// flags: --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/jdk.internal.reflect=ALL-UNNAMED

/** Reads every entry of its own constant pool through jdk.internal.reflect.ConstantPool. */
public class Pool {
    static final Object[] NUMBERS = {100_000, 1L << 40, 0.5f, 0.25};
    static Object pool;

    static Object ask(String query, int index) throws Exception {
        Object answer = pool.getClass().getMethod(query, int.class).invoke(pool, index);
        return answer instanceof String[] texts ? List.of(texts) : answer;
    }

    public static void main(String[] arguments) throws Exception {
        Method getPool = Class.class.getDeclaredMethod("getConstantPool");
        getPool.setAccessible(true);
        same(null, getPool.invoke(int[].class));
        pool = getPool.invoke(Pool.class);
        int size = (int) pool.getClass().getMethod("getSize").invoke(pool);

        Map<String, List<String>> queries = Map.of(
                "INTEGER", List.of("getIntAt"), "LONG", List.of("getLongAt"), "FLOAT", List.of("getFloatAt"),
                "DOUBLE", List.of("getDoubleAt"), "STRING", List.of("getStringAt"), "UTF8", List.of("getUTF8At"),
                "CLASS", List.of("getClassAt"), "FIELDREF", List.of("getFieldAt", "getMemberRefInfoAt"),
                "METHODREF", List.of("getMethodAt"), "NAMEANDTYPE", List.of("getNameAndTypeRefInfoAt"));
        Set<Object> found = new HashSet<>();
        for (int index = 1; index < size; index++)
            for (String query : queries.getOrDefault(ask("getTagAt", index).toString(), List.of()))
                found.add(ask(query, index));

        that(found.containsAll(List.of(NUMBERS)));
        that(found.containsAll(List.of("getTagAt", "Code", HashSet.class, Pool.class.getDeclaredField("pool"),
                HashSet.class.getConstructor(), List.of("reflection/Pool", "pool", "Ljava/lang/Object;"),
                List.of("<init>", "()V"))));

        equal("Constant pool index out of bounds", thrown(java.lang.reflect.InvocationTargetException.class,
                () -> ask("getTagAt", size)).getCause().getMessage());
        equal("Wrong type at constant pool index", thrown(java.lang.reflect.InvocationTargetException.class,
                () -> ask("getIntAt", 1)).getCause().getMessage());
    }
}

import static harness.Sweep.*;

import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** Core reflection and serialization. Classes come from an array, so that no compiler can fold a query. */
public class Reflection {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Column {
        String value();
    }

    interface Priced {
        int price(int quantity);
    }

    @Column("items")
    public static class Item implements Priced, Serializable {
        @Column("count") public int count = 2;
        public String name = "item";
        public List<String> tags = new ArrayList<>(List.of("new", "blue"));

        public int price(int quantity) {
            return quantity * count;
        }

        public String getName() {
            return name;
        }
    }

    record Point(int x, int y) implements Serializable {}

    static Class<?>[] classes = {Item.class, String.class, int[].class, Point.class, Runnable.class, HashMap.class,
                                 Thread.State.class, Map.Entry.class};
    static Object[] objects = {new Item(), "text", new int[1], 1L, new Point(1, 2), new TreeMap<>(), 2.0, List.of()};

    static Class<?> any(int index) {
        return classes[index & 7];
    }

    static int bit(boolean value) {
        return value ? 1 : 0;
    }

    static byte[] serialize(Object object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
            stream.writeObject(object);
        }
        return bytes.toByteArray();
    }

    static void queries() throws Throwable {
        time("isInstance", i -> bit(any(i).isInstance(objects[i >> 3 & 7])));
        time("isAssignableFrom", i -> bit(any(i).isAssignableFrom(any(i >> 3))));
        time("isArray, isInterface and isPrimitive",
             i -> bit(any(i).isArray()) + bit(any(i).isInterface()) + bit(any(i).isPrimitive()));
        time("getModifiers", i -> any(i).getModifiers());
        time("getSuperclass", i -> bit(any(i).getSuperclass() == Object.class));
        time("getInterfaces", i -> any(i).getInterfaces().length);
        time("getName and getSimpleName", i -> any(i).getName().length() + any(i).getSimpleName().length());
        time("isEnum, isRecord and isHidden",
             i -> bit(any(i).isEnum()) + bit(any(i).isRecord()) + bit(any(i).isHidden()));
        time("getEnclosingClass and isAnonymousClass",
             i -> bit(any(i).getEnclosingClass() == null) + bit(any(i).isAnonymousClass()));
        time("getProtectionDomain and getPackage",
             i -> bit(any(i).getProtectionDomain() == null) + bit(any(i).getPackage() == null));
        time("forName", i -> bit(Class.forName(any(i).getName()) == any(i)));
        time("loadClass of a loaded class",
             i -> bit(ClassLoader.getSystemClassLoader().loadClass(any(i & 5).getName()) == null));
        time("forName of a missing class", i -> {
            try {
                return Class.forName("org.example.Missing").getModifiers();
            } catch (ClassNotFoundException missing) {
                return 0;
            }
        });
        time("getMethod", i -> Item.class.getMethod("price", int.class).getModifiers());
        time("getDeclaredField and setAccessible", i -> bit(Item.class.getDeclaredField("name").trySetAccessible()));
        time("getDeclaredMethods", i -> any(i).getDeclaredMethods().length);
        time("getRecordComponents", i -> Point.class.getRecordComponents().length);
        time("getAnnotation of a class", i -> Item.class.getAnnotation(Column.class).value().length());
        time("parse a field's generic type", i -> Item.class.getField("tags").getGenericType().getTypeName().length());
        ClassValue<Integer> lengths = new ClassValue<>() {
            protected Integer computeValue(Class<?> type) {
                return type.getName().length();
            }
        };
        time("ClassValue", i -> lengths.get(any(i)));
    }

    static void actions() throws Throwable {
        Item item = new Item();
        Method price = Item.class.getMethod("price", int.class);
        Method[] getters = new Method[8];
        String[] names = {"length", "isEmpty", "trim", "strip", "isBlank", "hashCode", "toString"};
        for (int index = 0; index < 8; index++) getters[index] = String.class.getMethod(names[index % 7]);
        Field count = Item.class.getField("count"), name = Item.class.getField("name");
        Constructor<Point> point = Point.class.getDeclaredConstructor(int.class, int.class);
        time("invoke one method", i -> (Integer) price.invoke(item, i));
        time("invoke seven methods", i -> getters[i & 7].invoke("text").hashCode());
        time("newInstance", i -> point.newInstance(i, 2).x());
        time("get and set fields", i -> {
            count.setInt(item, count.getInt(item));
            name.set(item, name.get(item));
            return item.count;
        });
        time("Array.newInstance", i -> Array.getLength(Array.newInstance(any(i), 4)));
        int[] numbers = new int[8];
        time("Array.get and set", i -> {
            Array.set(numbers, i & 7, i & 7);
            return (Integer) Array.get(numbers, i & 7) + bit(Array.get(objects, i & 7) == null);
        });
        time("clone", i -> classes.clone().length + ((BitSet) new BitSet().clone()).size());
        InvocationHandler handler = (proxy, method, values) -> method.invoke(item, values);
        Class<?>[] priced = {Priced.class};
        Priced proxy = (Priced) Proxy.newProxyInstance(Priced.class.getClassLoader(), priced, handler);
        time("call through a proxy", i -> proxy.price(i));
        time("newProxyInstance",
             i -> bit(Proxy.newProxyInstance(Priced.class.getClassLoader(), priced, handler) == proxy));
    }

    public static void main(String[] arguments) throws Throwable {
        queries();
        actions();
        for (int size : new int[] {1, 1000}) {
            List<Object> list = new ArrayList<>();
            for (int index = 0; index < size; index++) list.addAll(List.of(new Item(), new Point(index, 1)));
            byte[] bytes = serialize(list);
            time("serialize " + size, i -> serialize(list).length);
            time("deserialize " + size,
                 i -> ((List<?>) new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject()).size());
        }
    }
}

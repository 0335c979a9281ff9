import static harness.Sweep.*;

import java.lang.annotation.*;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.Stream;

/** Defining, verifying, linking and unloading classes. */
// flags: --add-exports=java.base/sun.reflect.annotation=ALL-UNNAMED
public class Classes {
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Named {
        String value();
    }

    public static class Small implements IntSupplier {
        @Named("number")
        public int getAsInt() {
            return 42;
        }
    }

    public static class Sites implements IntSupplier {
        public int getAsInt() {
            int base = hashCode() & 0;
            Function<Integer, String> name = number -> "number " + number + " of " + base;
            return name.andThen(String::length).apply(7);
        }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static byte[] bytesOf(String name) throws Exception {
        try (var file = Classes.class.getResourceAsStream(name + ".class")) {
            return file.readAllBytes();
        }
    }

    static int run(Class<?> supplier) throws Exception {
        return ((IntSupplier) supplier.getConstructor().newInstance()).getAsInt();
    }

    /** Links, and so verifies, all of javac's classes in a loader of their own. */
    static long linkAll(Map<String, byte[]> files) throws Exception {
        ClassLoader loader = new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                byte[] bytes = files.get(name);
                return bytes == null ? Class.forName(name) : defineClass(name, bytes, 0, bytes.length);
            }
        };
        long methods = 0;
        for (String name : files.keySet()) methods += loader.loadClass(name).getDeclaredMethods().length;
        return methods;
    }

    static Map<String, byte[]> readModule(String module) throws Exception {
        Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", module);
        Map<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.filter(each -> each.toString().matches("[^-]*\\.class")).toList()) {
                String name = root.relativize(path).toString().replace(".class", "").replace('/', '.');
                files.put(name, Files.readAllBytes(path));
            }
        }
        return files;
    }

    public static void main(String[] arguments) throws Throwable {
        byte[] small = bytesOf("Classes$Small"), sites = bytesOf("Classes$Sites");
        time("define and run a class in a new loader", i -> run(new Loader().define(small)));
        time("define and run a hidden class",
             i -> run(MethodHandles.lookup().defineHiddenClass(small, true).lookupClass()));
        time("define a class and link three call sites", i -> run(new Loader().define(sites)));
        time("define a class and read an annotation",
             i -> new Loader().define(small).getMethod("getAsInt").getAnnotation(Named.class).value().length());
        time("define a proxy class", i -> {
            Class<?>[] interfaces = {IntSupplier.class};
            Object proxy = Proxy.newProxyInstance(new Loader(), interfaces, (self, method, values) -> 1);
            return ((IntSupplier) proxy).getAsInt();
        });
        for (int count : new int[] {500, 10_000}) {
            job("define and unload classes: " + count, count, run -> {
                List<Class<?>> defined = new ArrayList<>();
                for (int index = 0; index < count; index++) defined.add(new Loader().define(small));
                defined.clear();
                System.gc();
                return count;
            });
        }
        if (selected("define, verify and reflect on javac")) {
            Map<String, byte[]> files = readModule("jdk.compiler");
            job("define, verify and reflect on javac", files.size(), run -> linkAll(files));
        }
        URL[] folder = {Classes.class.getProtectionDomain().getCodeSource().getLocation()};
        time("load through a new URLClassLoader", i -> {
            try (URLClassLoader loader = new URLClassLoader(folder, null)) {
                return run(loader.loadClass("Classes$Small"));
            }
        });
        time("read a resource of the JDK", i -> bytesOf("/java/util/ArrayList").length);
        time("ServiceLoader", i -> ServiceLoader.load(java.nio.file.spi.FileSystemProvider.class).stream().count());
    }
}

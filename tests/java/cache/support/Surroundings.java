package cache.support;

import java.lang.module.ModuleDescriptor;
import java.lang.reflect.Field;
import java.nio.charset.Charset;
import java.nio.file.spi.FileSystemProvider;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Prints what a program can see of the library's start-up. Lines that start with "varies" are this run's own. */
public class Surroundings {
    static String describe(Module module) {
        Set<Module> all = module.getLayer().modules();
        Module unnamed = Surroundings.class.getModule();
        ModuleDescriptor descriptor = module.getDescriptor();
        int access = 0;
        for (String name : new TreeSet<>(module.getPackages()))
            access = Objects.hash(access, name, module.isExported(name), module.isExported(name, unnamed),
                module.isOpen(name, unnamed), all.stream().filter(other -> module.isExported(name, other)).count());
        ClassLoader loader = module.getClassLoader();
        return String.join(" ", descriptor.toNameAndVersion(), loader == null ? "boot" : loader.getName(), "" + access,
            all.stream().filter(module::canRead).count() + " " + module.canRead(unnamed),
            "" + module.getLayer().configuration().findModule(module.getName()).get().reference().location());
    }

    static boolean sharesConstants() {
        for (Module module : ModuleLayer.boot().modules())
            for (ModuleDescriptor.Requires requires : module.getDescriptor().requires())
                for (ModuleDescriptor.Requires.Modifier modifier : requires.modifiers())
                    if (modifier != ModuleDescriptor.Requires.Modifier.valueOf(modifier.name())) return false;
        return Object.class.getModule().getName() == "java.base" &&
            ModuleLayer.boot().parents().get(0) == ModuleLayer.empty() && Long.valueOf(7) == Long.valueOf("7") &&
            Object.class.getModule().getDescriptor().requires() == Set.<ModuleDescriptor.Requires>of();
    }

    /** The VM's own tables decide this, not the library's. */
    static String link(String name) {
        try {
            if (name.equals("misc")) return "" + jdk.internal.misc.VM.isBooted();
            return "" + new java.sql.Date(0).getTime();
        } catch (LinkageError error) {
            return error.getClass().getName();
        }
    }

    public static void main(String[] arguments) throws Exception {
        ModuleLayer.boot().modules().stream().map(Surroundings::describe).sorted().forEach(System.out::println);
        System.out.println("constants " + sharesConstants());
        System.out.println("links " + link("misc") + " " + link("sql"));
        System.out.println(ServiceLoader.load(FileSystemProvider.class).stream().map(provider -> provider.type().getName())
            .sorted().collect(Collectors.toList()));
        System.out.println(ServiceLoader.load(java.util.spi.ToolProvider.class).stream().count());
        System.out.println(new TreeSet<>(System.getProperties().stringPropertyNames()));
        System.out.println(String.format("%s %s %,d %s %s", System.getProperty("probe"), Charset.defaultCharset(), 1234567,
            Integer.valueOf(1000) == Integer.valueOf(1000), HashMap.class.desiredAssertionStatus()));

        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
        Field processors = ConcurrentHashMap.class.getDeclaredField("NCPU");
        System.out.println("processors " + unsafe.getInt(ConcurrentHashMap.class, unsafe.staticFieldOffset(processors)));
        System.gc();
        System.out.println("after a collection " + Object.class.getModule().getDescriptor().packages().contains("java.io"));
        System.out.println("varies " + Set.of(new TreeSet<>(Object.class.getModule().getPackages()).toArray()));
    }
}

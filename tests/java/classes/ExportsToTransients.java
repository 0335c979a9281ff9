package classes;

import static support.Check.*;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.reflect.Method;
import support.Classes;

/** What a lasting module exports to another takes no metaspace once that one is gone. */
// flags: --add-opens=java.base/java.lang=ALL-UNNAMED
// only in interpreted: profiles take metaspace too
public class ExportsToTransients {
    static void deploy(Method export, int count) throws Exception {
        Module base = Object.class.getModule();
        while (count-- > 0) {
            Module transientModule = new Classes().getUnnamedModule();
            for (String name : base.getPackages()) export.invoke(base, name, transientModule);
        }
        for (int round = 0; round < 3; round++) System.gc();
    }

    public static void main(String[] arguments) throws Throwable {
        MemoryPoolMXBean metaspace = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals("Metaspace")).findAny().orElseThrow();
        Method export = Module.class.getDeclaredMethod("implAddExports", String.class, Module.class);
        export.setAccessible(true);
        deploy(export, 5);
        long before = metaspace.getUsage().getUsed();
        deploy(export, 100);
        that(metaspace.getUsage().getUsed() - before < 32 * 1024);
    }
}

package classes;

import static support.Check.*;

import java.lang.reflect.InaccessibleObjectException;
import java.util.ServiceLoader;
import java.util.spi.ToolProvider;

// flags: --add-opens=java.base/java.util=ALL-UNNAMED
public class Modules {
    public static void main(String[] arguments) throws Throwable {
        Module base = Object.class.getModule(), own = Modules.class.getModule();
        equal("java.base", base.getName());
        same(base, int.class.getModule());
        same(base, String[][].class.getModule());
        same(ModuleLayer.boot(), base.getLayer());
        equal("java.sql", java.sql.Date.class.getModule().getName());
        same(Modules.class.getClassLoader().getUnnamedModule(), own);
        that(base.isExported("java.lang") && !base.isExported("jdk.internal.misc", own));

        thrown(InaccessibleObjectException.class, () -> String.class.getDeclaredField("value").setAccessible(true));
        java.util.ArrayList.class.getDeclaredField("size").setAccessible(true);

        equal("java.lang", Object.class.getPackage().getName());
        that(Object.class.getResource("Object.class").toString().startsWith("jrt:/java.base/"));
        that(ServiceLoader.load(ToolProvider.class).stream().anyMatch(tool -> tool.get().name().equals("jar")));
    }
}

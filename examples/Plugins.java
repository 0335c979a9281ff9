/*
 * Classes are in metaspace. Passing MetaspaceSize starts a collection, which unloads those whose loader, Class and
 * instances are all unreachable. If one instance of each is kept, that is a leak, and MaxMetaspaceSize ends it.
 * There is no permanent generation.
 *
 * $ java -verbose:gc -Xlog:class+unload Plugins.java
 *   Pause Full (Metadata GC Threshold)
 *   unloading class
 * $ java -XX:MaxMetaspaceSize=40m Plugins.java keep
 *   Metaspace is limited to 40.0 MB by -XX:MaxMetaspaceSize
 *   Probably a leak of class loaders
 *   static LISTENERS: java.util.ArrayList
 * $ java -XX:MaxPermSize=64m Plugins.java
 *   MaxMetaspaceSize
 */
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

public class Plugins {
    static final List<Object> LISTENERS = new ArrayList<>();

    static class PluginLoader extends ClassLoader {}

    public static void main(String[] arguments) {
        for (int round = 0; round < 3000 || arguments.length > 0; round++) {
            Class<?>[] interfaces = {Runnable.class};
            Object plugin = Proxy.newProxyInstance(new PluginLoader(), interfaces, (self, method, values) -> null);
            if (arguments.length > 0) LISTENERS.add(plugin);
        }
    }
}

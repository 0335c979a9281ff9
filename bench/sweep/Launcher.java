import static harness.Commands.*;

import java.io.*;
import java.lang.instrument.*;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.jar.*;
import java.util.spi.ToolProvider;

/** Each way to start a program. */
public class Launcher {
    static final String CLASSES = System.getProperty("java.class.path");

    /** An agent that looks at every class. */
    public static class Agent implements ClassFileTransformer {
        public static void premain(String options, Instrumentation instrumentation) {
            instrumentation.addTransformer(new Agent());
        }

        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            return name.startsWith("hello/") ? bytes.clone() : null;
        }
    }

    static void tool(String name, String arguments) {
        if (ToolProvider.findFirst(name).get().run(System.err, System.err, arguments.split(" ")) != 0) System.exit(1);
    }

    static void prepare() throws IOException {
        Files.writeString(Path.of("module-info.java"), "module hello {}");
        Files.writeString(Path.of("Hello.java"), """
            package hello;
            public class Hello {
                public static void main(String[] arguments) {
                    System.out.println(java.util.List.of(1, 2).stream().map(n -> "n" + n).toList());
                }
            }""");
        tool("javac", "-d classes module-info.java Hello.java");
        tool("jar", "-c -f hello.jar -e hello.Hello -C classes .");
        Files.writeString(Path.of("manifest"), "Premain-Class: Launcher$Agent\n");
        tool("jar", "-c -f agent.jar -m manifest -C " + CLASSES + " Launcher$Agent.class");
        Files.createDirectory(Path.of("lib"));
        for (int number = 0; number < 500; number++) {
            OutputStream file = new BufferedOutputStream(new FileOutputStream("lib/" + number + ".jar"));
            try (JarOutputStream jar = new JarOutputStream(file, new Manifest())) {
                for (int entry = 0; entry < 20; entry++)
                    jar.putNextEntry(new JarEntry("p" + number + "/C" + entry + ".class"));
            }
        }
    }

    public static void main(String[] arguments) throws Throwable {
        prepare();
        timeCommand("-version", "java -version");
        timeCommand("-cp", "java -cp classes hello.Hello");
        timeCommand("-jar", "java -jar hello.jar");
        timeCommand("-m", "java -p hello.jar -m hello");
        timeCommand("500 jars", "java -cp lib/*:hello.jar hello.Hello");
        timeCommand("a source file", "java Hello.java");
        timeCommand("--add-opens", "java --add-opens=java.base/java.lang=ALL-UNNAMED -jar hello.jar");
        timeCommand("a heap of 16 GB", "java -Xms16g -Xmx16g -jar hello.jar");
        timeCommand("-Xshare:off", "java -Xshare:off -jar hello.jar");
        timeCommand("a security manager", "java -Djava.security.manager -jar hello.jar");
        timeCommand("a Java agent", "java -javaagent:agent.jar -jar hello.jar");
        timeCommand("a debugger's agent",
                    "java -agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0 -jar hello.jar");
        timeCommand("embedding", CLASSES + "/Launcher " + System.getProperty("java.home") + "/lib/server/libjvm.so");
        timeCommand("javap", "javap -c -p java.lang.String");
        timeCommand("jar", "jar -c -f copy.jar classes");
    }
}

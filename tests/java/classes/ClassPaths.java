package classes;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;

import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import jdk.security.jarsigner.JarSigner;
import support.Classes;
import support.Jars;

/** The VM asks the loader about only the first class of a package from each place, so each case loads several. */
// flags: --add-exports=java.base/sun.security.tools.keytool=ALL-UNNAMED
// flags: --add-exports=java.base/sun.security.x509=ALL-UNNAMED
// flags in gc-stress: -XX:CollectEvery=20011
public class ClassPaths {
    static final List<String> NAMES = List.of("A", "B", "C", "D");

    static Classes.Definition giving(String name, int value) {
        return new Classes.Definition(V11, ACC_PUBLIC, name, Classes.OBJECT).returning(ACC_PUBLIC | ACC_STATIC, "value", value);
    }

    static Jars classes(String prefix, int value) {
        Jars jar = new Jars();
        for (String name : NAMES) jar.add(giving(prefix + name, value));
        return jar;
    }

    static final class Loader extends URLClassLoader {
        Object ucp = "a field that is named like the library's";

        Loader(Path... places) throws Exception {
            super(new URL[0], null);
            for (Path place : places) add(place);
        }

        int packageCount;

        @Override
        protected Package definePackage(String name, java.util.jar.Manifest manifest, URL url) {
            packageCount++;
            return super.definePackage(name, manifest, url);
        }

        void add(Path place) throws Exception { addURL(place.toUri().toURL()); }

        int value(String name) throws Exception { return (int) loadClass(name).getMethod("value").invoke(null); }

        Loader gives(String prefix, int value, Path place) throws Exception {
            for (String name : NAMES) {
                equal(value, value(prefix + name));
                equal(place.toUri().toURL(), loadClass(prefix + name).getProtectionDomain().getCodeSource().getLocation());
            }
            return this;
        }
    }

    static void firstPlaceWins() throws Exception {
        Path first = classes("p/X", 1).write("first.jar"), folder = classes("p/Y", 2).add(giving("p/XD", 0)).writeFolder("f");
        Jars all = classes("p/Z", 3).manifest("Class-Path: absent.jar named.jar");
        all.files.putAll(classes("p/Y", 0).files);
        Path last = all.write("last.jar", ZipEntry.STORED, "#!/bin/sh\n".getBytes());
        Path named = classes("", 4).write("named.jar"), late = classes("q/", 5).write("late.jar");
        Loader loader = new Loader(first, Path.of("missing.jar"), folder, last);
        loader.gives("p.Z", 3, last).gives("p.Y", 2, folder).gives("p.X", 1, first).gives("", 4, named);
        thrown(ClassNotFoundException.class, "q.A", () -> loader.loadClass("q.A"));
        loader.add(late);
        loader.gives("q.", 5, late);
    }

    static void packagesAndSeals() throws Exception {
        Path sealed = classes("p/X", 1).manifest("Sealed: true", "Implementation-Version: 7").write("sealed.jar");
        Path open = classes("p/Y", 2).write("open.jar");
        Loader sealedFirst = new Loader(sealed, open).gives("p.X", 1, sealed);
        equal("7", sealedFirst.loadClass("p.XD").getPackage().getImplementationVersion());
        equal(1, sealedFirst.packageCount);
        Loader openFirst = new Loader(sealed, open).gives("p.Y", 2, open);
        for (String name : NAMES) {
            thrown(SecurityException.class, () -> sealedFirst.loadClass("p.Y" + name));
            thrown(SecurityException.class, () -> openFirst.loadClass("p.X" + name));
        }
    }

    static void versions() throws Exception {
        Jars jar = classes("p/", 1).add(giving("p/E", 1)).add("META-INF/versions/11/", giving("p/E", 2).writer.toByteArray());
        jar.add("META-INF/versions/99/", giving("p/D", 0).writer.toByteArray());
        jar.add("META-INF/versions/9/", giving("p/F", 3).writer.toByteArray());
        Path plain = jar.write("plain.jar"), versioned = jar.manifest("Multi-Release: true").write("versioned.jar");
        Loader loader = new Loader(versioned).gives("p.", 1, versioned), other = new Loader(plain).gives("p.", 1, plain);
        equal(2, loader.value("p.E"));
        equal(3, loader.value("p.F"));
        equal(1, other.value("p.E"));
        thrown(ClassNotFoundException.class, () -> other.loadClass("p.F"));
    }

    static void indexes() throws Exception {
        Jars indexed = classes("p/", 1);
        indexed.files.put("META-INF/INDEX.LIST", "JarIndex-Version: 1.0\n\nindexed.jar\np\n\nlisted.jar\nq\n\n".getBytes());
        Path first = indexed.write("indexed.jar"), listed = classes("q/", 2).write("listed.jar");
        Jars later = classes("r/", 3);
        later.files.putAll(classes("q/", 0).files);
        Path second = later.write("later.jar");
        new Loader(first, second).gives("r.", 3, second).gives("q.", 2, listed).gives("p.", 1, first);
    }

    static void badEntriesAndNames() throws Exception {
        Jars jar = classes("p/", 1).add(giving("p/Late", 1)).add(giving("p/\u00e9", 6));
        jar.files.put("p/Other.class", jar.files.get("p/A.class"));
        jar.files.put("p/Garbage.class", new byte[40]);
        Path path = jar.write("bad.jar");
        Loader loader = new Loader(path).gives("p.", 1, path);
        equal(6, loader.value("p.\u00e9"));
        thrown(NoClassDefFoundError.class, "p/Other (wrong name: p/A)", () -> loader.loadClass("p.Other"));
        thrown(ClassFormatError.class, () -> loader.loadClass("p.Garbage"));
        thrown(NoClassDefFoundError.class, () -> loader.loadClass("p/Late"));
        thrown(ClassNotFoundException.class, () -> loader.loadClass("p..Late"));
        loader.close();
        thrown(ClassNotFoundException.class, () -> loader.loadClass("p.Late"));

        byte[] bytes = Files.readAllBytes(path);
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("p/Late.class") + "p/Late.class".length()] = -1;
        Path damaged = Files.write(Path.of("damaged.jar"), bytes);
        thrown(ClassNotFoundException.class, () -> new Loader(damaged).gives("p.", 1, damaged).loadClass("p.Late"));
    }

    // By reflection, since the tests are compiled without access to the JDK's maker of certificates.
    static JarSigner newSigner() throws Exception {
        Class<?> type = Class.forName("sun.security.tools.keytool.CertAndKeyGen");
        Class<?> nameType = Class.forName("sun.security.x509.X500Name");
        Object maker = type.getConstructor(String.class, String.class).newInstance("RSA", "SHA256withRSA");
        type.getMethod("generate", int.class).invoke(maker, 1024);
        var certificate = (java.security.cert.Certificate) type.getMethod("getSelfCertificate", nameType, long.class)
            .invoke(maker, nameType.getConstructor(String.class).newInstance("CN=Test"), 1000L);
        return new JarSigner.Builder((java.security.PrivateKey) type.getMethod("getPrivateKey").invoke(maker),
            CertificateFactory.getInstance("X.509").generateCertPath(List.of(certificate))).build();
    }

    static void signers() throws Exception {
        Path signed = Path.of("signed.jar");
        try (ZipFile input = new ZipFile(classes("p/", 1).add(giving("p/E", 1)).write("unsigned.jar").toFile());
            OutputStream output = Files.newOutputStream(signed)) {
            newSigner().sign(input, output);
        }
        Jars tampered = new Jars();
        try (ZipFile input = new ZipFile(signed.toFile())) {
            for (ZipEntry entry : input.stream().toList())
                tampered.files.put(entry.getName(), input.getInputStream(entry).readAllBytes());
        }
        Path path = tampered.add(giving("p/E", 2)).write("tampered.jar");
        Loader loader = new Loader(path).gives("p.", 1, path);
        equal(1, loader.loadClass("p.D").getSigners().length);
        thrown(SecurityException.class, () -> loader.loadClass("p.E"));
    }

    // Class.forName asks the VM, which takes no lock, and loadClass asks the library.
    static void racesInBuiltInLoaders() throws Exception {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        var tickets = new java.util.concurrent.atomic.AtomicInteger();
        inParallel(4, () -> {
            boolean asksVm = tickets.getAndIncrement() % 2 == 0;
            for (String name : List.of("com.sun.source.doctree.DocTree", "com.sun.source.doctree.LinkTree",
                     "com.sun.source.doctree.SeeTree", "java.sql.Array", "java.sql.Blob", "java.sql.Clob",
                     "bytecodes.Calls", "bytecodes.Switches", "bytecodes.TypeChecks")) {
                Class<?> loaded = asksVm ? Class.forName(name, false, loader) : loader.loadClass(name);
                String location = loaded.getProtectionDomain().getCodeSource().getLocation().toString();
                that(location.startsWith(loaded.getModule().isNamed() ? "jrt:/" + loaded.getModule().getName() : "file:"));
                same(loaded.getPackage(), loaded.getClassLoader().getDefinedPackage(loaded.getPackageName()));
            }
        });
    }

    public static void main(String[] arguments) throws Exception {
        firstPlaceWins();
        packagesAndSeals();
        versions();
        indexes();
        badEntriesAndNames();
        racesInBuiltInLoaders();
        if (!System.getProperty("java.vm.info").contains("interpreted")) signers();  // Making a key takes long.
    }
}

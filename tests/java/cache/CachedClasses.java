package cache;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;
import static support.Classes.OBJECT;

import cache.support.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import support.Classes;
import support.Classes.Definition;
import support.Jars;

/** Whole processes, with the cache in each of the states in which they may find it. unit/store_test has the details. */
// only in default: it chooses the options of the processes that it starts
public class CachedClasses {
    static final String BIN = System.getProperty("java.home") + "/bin/";
    static final Path CACHES = Path.of("caches").toAbsolutePath(), CACHE = CACHES.resolve("cezve");

    record Run(int status, List<String> lines) {
        List<String> with(String text) { return lines.stream().filter(line -> line.contains(text)).toList(); }

        Run has(String text) {
            if (with(text).isEmpty()) throw fail("no line has `" + text + "`:\n" + String.join("\n", lines));
            return this;
        }

        Run lacks(String text) {
            equal(List.of(), with(text));
            return this;
        }

        Run gives(Object result) { return has("result " + result); }
    }

    static Run run(String cacheHome, List<String> command) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeAll(List.of("HOME", "XDG_CACHE_HOME"));
        if (cacheHome != null) builder.environment().put("XDG_CACHE_HOME", cacheHome);
        Process process = builder.start();
        List<String> lines = process.inputReader().lines().toList();
        return new Run(process.waitFor(), lines);
    }

    // Words that start with a dash are the VM's.
    static List<String> javaCommand(String words) {
        List<String> command = new ArrayList<>(List.of(BIN + "java", "-Xint", "-Xlog:cache*::none", "-cp", "job.jar:app.jar"));
        Arrays.stream(words.split(" ")).filter(word -> word.startsWith("-")).forEach(command::add);
        command.add(Job.class.getName());
        Arrays.stream(words.split(" ")).filter(word -> !word.startsWith("-")).forEach(command::add);
        return command;
    }

    static Run java(String words) throws Exception { return run(CACHES.toString(), javaCommand(words)); }

    static Run cezve(String words) throws Exception {
        return run(CACHES.toString(), List.of((BIN + "cezve " + words).split(" ")));
    }

    static List<Path> packs() throws Exception {
        try (var files = Files.list(CACHE)) { return files.toList(); }
    }

    static Definition plain(String name, String superclass) { return new Definition(V11, ACC_PUBLIC, name, superclass); }

    // Verifying User loads Base and Derived. Heir reads a field of another Base, which is legal unless it is protected.
    static Jars program(int version, int result) {
        Definition user = new Definition(version, ACC_PUBLIC, "p/User", OBJECT).returning(ACC_PUBLIC | ACC_STATIC, "run", result);
        user.method(ACC_STATIC, "widen", "(Lp/Derived;)Lq/Base;", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitInsn(ARETURN);
        });
        Definition heir = plain("p/Heir", "q/Base").returning(ACC_PUBLIC | ACC_STATIC, "run", result);
        heir.method(ACC_STATIC, "peek", "(Lq/Base;)I", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitFieldInsn(GETFIELD, "q/Base", "count", "I");
            code.visitInsn(IRETURN);
        });
        return new Jars().add(user).add(heir).add(plain("p/Derived", "q/Base")).add(plain("q/Base", OBJECT).field(ACC_PUBLIC, "count", "I"));
    }

    static void changedClassesShowAtOnce(int method) throws Exception {
        Path jar = program(V11, 1).write("app.jar", method, new byte[0]);
        java("p.User p.Heir").gives(1);
        java("p.User p.Heir").gives(1).lacks("parsed p.").lacks("verified p.").lacks("bytes to");
        var time = Files.getLastModifiedTime(jar);
        Jars edited = program(V11, 1);
        edited.files.put("p/Heir.class", program(V11, 2 + method).files.get("p/Heir.class"));
        Files.setLastModifiedTime(edited.write("app.jar", method, new byte[0]), time);
        equal(1, java("p.User p.Heir").gives(2 + method).with("parsed p.").size());
    }

    static void verificationIsReplayed(int version) throws Exception {
        program(version, 1).write("app.jar");
        List<String> order = java("-verbose:class p.User").has("verified p.User").with("app.jar");
        equal(3, order.size());
        equal(order, java("-verbose:class p.User").lacks("verified p.").with("app.jar"));

        program(version, 1).add(plain("p/Derived", OBJECT)).write("app.jar");
        java("p.User").gives("java.lang.VerifyError").has("verified p.User: a class that it uses has changed");
        Jars incomplete = program(version, 1);
        incomplete.files.remove("p/Derived.class");
        incomplete.write("app.jar");
        java("p.User").gives("java.lang.NoClassDefFoundError: p/Derived");
    }

    static void otherSupertypesAndOptions() throws Exception {
        program(V11, 1).add(plain("q/Base", OBJECT).field(ACC_PROTECTED, "count", "I")).write("app.jar");
        java("-Xverify:none p.Heir").gives(1);
        java("p.Heir").gives("java.lang.VerifyError: Bad access to protected data");
        program(V17 | V_PREVIEW, 1).write("app.jar");
        java("--enable-preview p.User").gives(1);
        java("p.User").gives("java.lang.UnsupportedClassVersionError");
    }

    static void theFirstJarIsOpenedByTheVm() throws Exception {
        for (String version : List.of("1", "2")) {
            new Jars().manifest("Implementation-Version: " + version, "Sealed: true").add("", Classes.bytesOf(Job.class)).write("job.jar");
            String origin = version + " true (" + Path.of("job.jar").toRealPath().toFile().toURI() + " <no signer";
            java("-Xlog:class+init origin").gives(origin).has("ZipFile$Source");
            java("-Xlog:class+init origin").gives(origin).lacks("ZipFile$Source");
        }
    }

    static void identityHashesRecur() throws Exception {
        new Jars().manifest("Implementation-Version: hashes").add("", Classes.bytesOf(Job.class)).write("job.jar");
        List<String> cold = java("hashes").has("hash ").lines().stream().filter(line -> line.startsWith("hash ")).toList();
        for (int round = 0; round < 2; round++) equal(true, java("hashes").lines().containsAll(cold));
    }

    static void aDeletedFirstJarStaysOpen() throws Exception {
        Jars job = new Jars().add("", Classes.bytesOf(Job.class))
            .add(plain("p/Late", OBJECT).returning(ACC_PUBLIC | ACC_STATIC, "run", 7));
        program(V11, 1).write("app.jar");
        for (int round = 0; round < 2; round++) {
            job.write("job.jar");
            java("delete p.User p.Late").gives(1).gives(7);
        }
        job.write("job.jar");
    }

    static void versionsOfAJarShareTheirClasses() throws Exception {
        Jars jar = program(V11, 1).manifest("Main-Class: " + Job.class.getName()).add("", Classes.bytesOf(Job.class));
        for (String name : List.of("tool-1.9.jar", "tool-1.10.jar")) {
            Run run = run(CACHES.toString(), List.of(BIN + "java", "-Xlog:cache*", "-jar", jar.write(name).toString(), "p.User"));
            equal(name.contains("9") ? 1 : 0, run.gives(1).with("parsed p.User").size());
        }
    }

    static void everyEndSaves() throws Exception {
        int result = 100;
        for (String end : List.of("exit", "halt", "terminate")) {
            program(V11, ++result).write("app.jar");
            java("p.User " + end).has("parsed p.User");
            java("p.User").gives(result).lacks("parsed p.User");
        }
    }

    static void classesThatNeverRecurStopBeingKept() throws Exception {
        Files.write(Path.of("Template.class"), plain("cache/support/T0000000000", OBJECT).writer.toByteArray());
        for (int round = 0; round < 4; round++) java("unique");
        java("unique").has("and none is added").lacks("bytes to");
    }

    static void faultsCostTimeOnly() throws Exception {
        program(V11, 1).write("app.jar");
        for (Path pack : packs()) {
            byte[] bytes = Files.readAllBytes(pack);
            for (int index = 300; index < bytes.length * 0.9; index += 101) bytes[index] ^= 0x10;
            Files.write(pack, bytes);
        }
        java("p.User").gives(1).has("parsed p.User");
        java("p.User").gives(1).lacks("parsed p.User");
        java("-XX:-UseCache p.User").gives(1).has("parsed p.User").lacks("bytes to");
        java("-Xshare:off p.User").gives(1).lacks("records in");
        run(null, javaCommand("p.User")).gives(1).has("neither XDG_CACHE_HOME nor HOME is set");
        run(Path.of("app.jar/below").toAbsolutePath().toString(), javaCommand("p.User")).gives(1).has("is not written");
        Files.setPosixFilePermissions(CACHE, PosixFilePermissions.fromString("rwxrwx---"));
        java("p.User").gives(1).has("another user could have written it").lacks("bytes to");
        Files.setPosixFilePermissions(CACHE, PosixFilePermissions.fromString("rwx------"));
    }

    static void aStaleBootImageIsRemade() throws Exception {
        String options = "-XX:CacheDirectory=elsewhere -XX:BootImage=app.jar p.User";
        java(options).gives(1).has("parsed java.lang.Object");
        List<String> anotherProgram = List.of(BIN + "java", "-XX:CacheDirectory=elsewhere", "-XX:BootImage=app.jar", "-Xlog:cache*", "-version");
        run(null, anotherProgram).lacks("parsed java.lang.Object");
    }

    static void theCommand() throws Exception {
        String job = " -- -Xint -cp job.jar:app.jar " + Job.class.getName() + " p.User";
        Path stranger = Files.createFile(CACHE.resolve("notes.txt"));
        cezve("cache clear").has("Removed");
        equal(List.of(stranger), packs());
        cezve("cache why" + job).gives(1).has("no run of this build has written it").has("Classes parsed: no record has its bytes");
        cezve("cache").has(Job.class.getName()).has("parsed classes");
        cezve("cache fill --directory filled" + job).has("Filled in");
        cezve("cache why --directory filled -- -XX:+CacheReadOnly" + job.substring(3)).gives(1).has("Nothing missed");
        boolean isRoot = System.getProperty("user.name").equals("root");
        equal(isRoot ? 0 : 2, cezve("cache fill --for-all-users --directory new/shared" + job).status());
        try (var paths = isRoot ? Files.walk(Path.of("new")) : java.util.stream.Stream.<Path>empty()) {
            for (Path path : paths.toList()) that(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)).matches("rw.r-.r-."));
        }
        equal(1, cezve("cache fill -- NoSuchClass").has("ended with status 1").status());
        for (String words : List.of("", "nonsense", "cache why", "cache clear show", "cache --directory", "cache -- x"))
            equal(2, cezve(words).has("--help").status());
    }

    public static void main(String[] arguments) throws Exception {
        // It needs the boot image's objects, whose references have 32 bits.
        if (sun.misc.Unsafe.ARRAY_OBJECT_INDEX_SCALE == 4) identityHashesRecur();
        aDeletedFirstJarStaysOpen();
        theFirstJarIsOpenedByTheVm();
        changedClassesShowAtOnce(ZipEntry.DEFLATED);
        changedClassesShowAtOnce(ZipEntry.STORED);
        verificationIsReplayed(V12);
        verificationIsReplayed(V1_5);
        otherSupertypesAndOptions();
        versionsOfAJarShareTheirClasses();
        everyEndSaves();
        classesThatNeverRecurStopBeingKept();
        faultsCostTimeOnly();
        aStaleBootImageIsRemade();
        theCommand();
    }
}

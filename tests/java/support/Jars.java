package support;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import jdk.internal.org.objectweb.asm.ClassReader;

/** Files for a class path, to be written as a jar or as a folder. */
public final class Jars {
    public final Map<String, byte[]> files = new LinkedHashMap<>();

    public Jars manifest(String... lines) {
        files.put("META-INF/MANIFEST.MF", ("Manifest-Version: 1.0\n" + String.join("\n", lines) + "\n").getBytes());
        return this;
    }

    public Jars add(Classes.Definition definition) { return add("", definition.writer.toByteArray()); }

    public Jars add(String folder, byte[] bytes) {
        files.put(folder + new ClassReader(bytes).getClassName() + ".class", bytes);
        return this;
    }

    public Path write(String name) throws IOException { return write(name, ZipEntry.DEFLATED, new byte[0]); }

    /** Overwrites in place, and gives equal contents equal sizes. */
    public Path write(String name, int method, byte[] prefix) throws IOException {
        try (OutputStream file = Files.newOutputStream(Path.of(name)); ZipOutputStream zip = new ZipOutputStream(file)) {
            file.write(prefix);
            for (var each : files.entrySet()) {
                ZipEntry entry = new ZipEntry(each.getKey());
                CRC32 checksum = new CRC32();
                checksum.update(each.getValue());
                entry.setMethod(method);
                entry.setSize(each.getValue().length);
                entry.setCrc(checksum.getValue());
                zip.putNextEntry(entry);
                zip.write(each.getValue());
            }
        }
        return Path.of(name);
    }

    public Path writeFolder(String name) throws IOException {
        for (var each : files.entrySet()) {
            Files.createDirectories(Path.of(name, each.getKey()).getParent());
            Files.write(Path.of(name, each.getKey()), each.getValue());
        }
        return Path.of(name);
    }
}

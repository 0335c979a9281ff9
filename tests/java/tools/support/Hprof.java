package tools.support;

import static support.Check.*;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.zip.GZIPInputStream;

/** A strict reader of heap dumps: every record must end where its length says, and every reference lead somewhere. */
public final class Hprof {
    private static final int OBJECT = 2;

    private record Field(String name, int type) {}
    private record Layout(long parent, List<Field> fields) {}
    private record Instance(long type, ByteBuffer values) {}

    private final ByteBuffer in;
    public final int identifierSize;
    private final Map<Long, String> texts = new HashMap<>(), classNames = new HashMap<>();
    private final Map<Long, Layout> layouts = new HashMap<>();
    private final Map<Long, Instance> instances = new HashMap<>();
    private final Map<Long, List<Long>> edges = new HashMap<>();
    private final Deque<Long> roots = new ArrayDeque<>();
    private final Set<Long> reachable = new HashSet<>();
    public final Map<Long, ByteBuffer> primitiveArrays = new HashMap<>();
    public final Set<String> methodsOnStacks = new HashSet<>();

    public Hprof(String path) throws IOException {
        try (InputStream file = Files.newInputStream(Path.of(path))) {
            in = ByteBuffer.wrap((path.endsWith(".gz") ? new GZIPInputStream(file) : file).readAllBytes());
        }
        equal("JAVA PROFILE 1.0.2\0", text(19));
        identifierSize = in.getInt();
        in.getLong();
        int tag;
        while ((tag = in.get()) != 0x2c) readRecord(tag);
        equal(8, in.remaining());
        instances.forEach((identifier, instance) -> {
            edge(identifier, instance.type);
            fields(instance, identifier);
        });
        for (Long object; (object = roots.poll()) != null; ) {
            if (!edges.containsKey(object)) throw fail("no record for the object " + Long.toHexString(object));
            if (reachable.add(object)) roots.addAll(edges.get(object));
        }
    }

    /** The fields of each instance of a class, as unsigned bits. A name that a subclass hides is prefixed "super.". */
    public List<Map<String, Long>> instancesOf(String className, boolean areReachable) {
        List<Map<String, Long>> found = new ArrayList<>();
        instances.forEach((identifier, instance) -> {
            if (classNames.get(instance.type).equals(className) && reachable.contains(identifier) == areReachable)
                found.add(fields(instance, identifier));
        });
        return found;
    }

    private Map<String, Long> fields(Instance instance, long identifier) {
        Map<String, Long> fields = new HashMap<>();
        ByteBuffer values = instance.values.duplicate();
        for (Layout layout = layouts.get(instance.type); layout != null; layout = layouts.get(layout.parent))
            for (Field field : layout.fields)
                fields.put(fields.containsKey(field.name) ? "super." + field.name : field.name,
                        value(values, field.type, identifier));
        equal(0, values.remaining());
        return fields;
    }

    private ByteBuffer take(int length) {
        ByteBuffer part = in.slice(in.position(), length);
        in.position(in.position() + length);
        return part;
    }

    private String text(int length) { return StandardCharsets.UTF_8.decode(take(length)).toString(); }

    private int size(int type) { return type == OBJECT ? identifierSize : 1 << (type & 3); }

    private static long bits(ByteBuffer bytes, int size) {
        long bits = 0;
        while (size-- > 0) bits = bits << 8 | bytes.get() & 0xff;
        return bits;
    }

    private long identifier() { return bits(in, identifierSize); }

    private void edge(long from, long to) {
        if (to != 0) edges.get(from).add(to);
    }

    private long value(ByteBuffer bytes, int type, long holder) {
        long value = bits(bytes, size(type));
        if (type == OBJECT) edge(holder, value);
        return value;
    }

    private void readRecord(int tag) {
        in.getInt();
        int length = in.getInt(), end = in.position() + length;
        switch (tag) {
            case 0x01 -> texts.put(identifier(), text(length - identifierSize));
            case 0x02 -> {
                in.getInt();
                long type = identifier();
                in.getInt();
                classNames.put(type, Objects.requireNonNull(texts.get(identifier())));
            }
            case 0x04 -> {
                identifier();
                methodsOnStacks.add(texts.get(identifier()));
                take(2 * identifierSize + 8);
            }
            case 0x05 -> take(take(12).getInt(8) * identifierSize);
            case 0x1c -> {
                while (in.position() < end) readHeapRecord(in.get() & 0xff);
            }
            default -> throw fail("record " + tag);
        }
        equal(end, in.position());
    }

    private void readHeapRecord(int tag) {
        long object = identifier();
        if (tag < 0x20 || tag == 0xff) {
            roots.add(object);
            take(tag == 0x01 ? identifierSize : tag == 0x02 || tag == 0x03 || tag == 0x08 ? 8 : 0);
            return;
        }
        same(null, edges.put(object, new ArrayList<>()));
        in.getInt();
        switch (tag) {
            case 0x20 -> readClass(object);
            case 0x21 -> instances.put(object, new Instance(identifier(), take(in.getInt())));
            case 0x22 -> {
                for (int count = in.getInt(); count >= 0; count--) value(in, OBJECT, object);
            }
            case 0x23 -> primitiveArrays.put(object, take(in.getInt() * size(in.get())));
            default -> throw fail("heap record " + tag);
        }
    }

    private void readClass(long object) {
        Layout layout = new Layout(value(in, OBJECT, object), new ArrayList<>());
        for (int count = 0; count < 5; count++) value(in, OBJECT, object);
        take(6);
        for (int count = in.getChar(); count > 0; count--) {
            that(texts.containsKey(identifier()));
            value(in, in.get(), object);
        }
        for (int count = in.getChar(); count > 0; count--)
            layout.fields.add(new Field(texts.get(identifier()), in.get()));
        layouts.put(object, layout);
    }
}

import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.math.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.nio.file.FileSystem;
import java.security.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.jar.*;
import java.util.logging.Logger;
import java.util.regex.*;
import java.util.stream.*;
import java.util.zip.*;

/** A tour of the parts of the library that most programs use, long enough for their hot methods to be compiled. */
public class Library {
    static final int ROUNDS = 60;
    static final PrintStream out = System.out;

    enum Colour { RED, GREEN, BLUE }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Label {
        String value();

        Colour[] colours() default {};
    }

    @Label(value = "item", colours = Colour.RED)
    record Item(String name, int count, double price, Colour colour) implements Serializable {}

    public static class Box<T extends Comparable<T>> {
        public List<? extends T> contents;

        public String describe(Map<String, T> values, int count) { return values + " " + count; }
    }

    public static void main(String[] arguments) throws Throwable {
        for (int round = 0; round < ROUNDS; round++) {
            List<Item> items = new ArrayList<>();
            for (int index = 0; index < 50; index++)
                items.add(
                    new Item("item-" + (index * 37 + round) % 101, index, index * 1.25, Colour.values()[index % 3]));
            collections(items);
            streams(items);
            texts(items);
            numbers(round);
            reflection(items.get(round % items.size()));
            if (round % 6 == 0) files(items, round);
        }
        handles();
        time();
        threads();
        services();
    }

    static void show(Object value) { out.println(value); }

    static void collections(List<Item> items) {
        List<Map<String, Item>> maps =
            List.of(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new Hashtable<>(),
                new ConcurrentHashMap<>(), new IdentityHashMap<>(), new WeakHashMap<>(), new ConcurrentSkipListMap<>());
        for (Map<String, Item> map : maps) {
            for (Item item : items) map.put(item.name(), item);
            for (Item item : items) map.computeIfAbsent(item.name().toUpperCase(Locale.ROOT), name -> item);
            for (var entry : Collections.unmodifiableMap(map).entrySet()) map.containsKey(entry.getKey());
            map.values().removeIf(item -> item.count() % 2 == 0);
            show(new ArrayList<>(map.keySet()).size() + Collections.synchronizedMap(map).size());
        }
        List<Collection<String>> collections = List.of(new ArrayList<>(), new LinkedList<>(), new ArrayDeque<>(),
            new Stack<>(), new HashSet<>(), new LinkedHashSet<>(), new TreeSet<>(), new PriorityQueue<>(),
            new CopyOnWriteArrayList<>(), new ConcurrentLinkedQueue<>(), new LinkedBlockingQueue<>());
        for (Collection<String> collection : collections) {
            for (Item item : items) collection.add(item.name());
            collection.remove(items.get(0).name());
            String[] names = collection.toArray(new String[0]);
            Arrays.sort(names);
            show(Set.copyOf(collection).containsAll(Arrays.asList(names).subList(1, 5)) + " " + collection);
        }
        BitSet bits = new BitSet();
        Map<Colour, Integer> counts = new EnumMap<>(Colour.class);
        for (Item item : items) {
            bits.set(item.count() * 3);
            counts.merge(item.colour(), 1, Integer::sum);
        }
        show(List.of(bits, counts, EnumSet.allOf(Colour.class), Map.of("a", 1), Collections.singleton(1)));
    }

    static void streams(List<Item> items) {
        show(items.stream()
                 .filter(item -> item.count() > 2)
                 .sorted(Comparator.comparing(Item::name).thenComparingInt(Item::count).reversed())
                 .collect(Collectors.groupingBy(Item::colour, TreeMap::new, Collectors.counting())));
        show(items.stream().map(Item::name).distinct().limit(20).collect(Collectors.joining(", ")));
        show(items.stream().flatMap(item -> Stream.of(item, item)).collect(Collectors.toSet()).size());
        show(items.stream().collect(Collectors.toMap(Item::count, Function.identity())).get(1));
        show(IntStream.range(0, 50).map(number -> number * number).boxed().toList());
        show(items.stream().mapToDouble(Item::price).sum() + items.stream().mapToLong(Item::count).max().orElse(0));
        show(items.stream().anyMatch(Objects::isNull) + " " + items.stream().findFirst().map(Item::name));
    }

    static void texts(List<Item> items) {
        Pattern pattern = Pattern.compile("^(?<word>[a-z]+)[-_.](\\d{1,3})\\b\\s*(?:,|$).*?", Pattern.CASE_INSENSITIVE);
        StringBuilder builder = new StringBuilder();
        StringBuffer buffer = new StringBuffer();
        for (Item item : items) {
            Matcher matcher = pattern.matcher(item.name());
            if (matcher.find()) builder.append(matcher.group("word")).append(Integer.parseInt(matcher.group(2)));
            buffer.append(item.name().replace('-', '/').substring(1).trim()).append(' ').append(item.count());
        }
        String text = builder + " " + buffer + " Gr\u00fc\u00dfe, \u043c\u0438\u0440";
        show(String.join("|", text.split("\\s+")).replaceAll("[aeiou]+", "<$0>").replace("t", "T").toLowerCase());
        for (StringTokenizer words = new StringTokenizer(text, " /"); words.hasMoreTokens();) {
            String word = words.nextToken().intern();
            out.print(word.startsWith("tem") || word.endsWith("1") || Character.isJavaIdentifierPart(word.charAt(0)));
        }
        for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.UTF_16))
            show(charset.decode(charset.encode(text)).toString().equals(new String(text.getBytes(charset), charset)));
        out.printf("%-10s %5d %,.2f %x %b%n", items.get(0).name(), 42, 1234.5, 255L, true);
        show(MessageFormat.format("{0} of {1}", "one", items.size()) + new DecimalFormat("#,##0.00").format(1e4));
        show(Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)) + text.lines().count());
    }

    static void numbers(int round) throws GeneralSecurityException {
        BigInteger large = BigInteger.valueOf(round + 3).pow(40);
        show(large.multiply(large).mod(new BigInteger("123456789012345678901")).gcd(large));
        show(new BigDecimal("12.345").add(BigDecimal.valueOf(round)).divide(BigDecimal.TEN, 2, RoundingMode.HALF_UP));
        int[] numbers = new Random(round).ints(200).toArray();
        Arrays.sort(numbers);
        show(Double.parseDouble(Double.toString(numbers[0] / 7.0)) + Long.toHexString(Arrays.hashCode(numbers)));
        for (String algorithm : List.of("MD5", "SHA-1", "SHA-256"))
            show(MessageDigest.getInstance(algorithm).digest(large.toByteArray()).length);
    }

    static void reflection(Item item) throws ReflectiveOperationException {
        for (Class<?> type : List.of(Box.class, Item.class, StringBuilder.class)) {
            for (Method method : type.getMethods()) method.getGenericParameterTypes();
            for (Field field : type.getDeclaredFields()) out.print(Modifier.isStatic(field.getModifiers()));
            show(type.getSimpleName() + type.getPackage() + type.getConstructors().length);
        }
        Object box = Class.forName("Library$Box").getConstructor().newInstance();
        Box.class.getField("contents").set(box, List.of());
        show(Box.class.getMethod("describe", Map.class, int.class).invoke(box, Map.of(), 1));
        show(Box.class.getField("contents").getGenericType() + " " + Item.class.getAnnotation(Label.class).value());
        Supplier<?> proxy = (Supplier<?>)java.lang.reflect.Proxy.newProxyInstance(
            Library.class.getClassLoader(), new Class<?>[] {Supplier.class}, (self, method, arguments) -> item);
        show(new WeakReference<>(proxy.get()).get() == new SoftReference<>(item).get());
        try {
            Class.forName("no.such.Type");
        } catch (ClassNotFoundException absent) { absent.printStackTrace(new PrintWriter(new StringWriter())); }
    }

    static void files(List<Item> items, int round) throws IOException, ClassNotFoundException {
        Path folder = Files.createDirectories(Path.of("tour", "round" + round));
        Path table = folder.resolve("items.txt"), archive = folder.resolve("items.jar");
        try (PrintWriter writer = new PrintWriter(Files.newBufferedWriter(table))) {
            for (int copy = 0; copy < 20; copy++)
                items.forEach(item -> writer.println(item.name() + "=" + item.price()));
        }
        Properties properties = new Properties();
        try (Reader reader = new BufferedReader(new FileReader(table.toFile(), StandardCharsets.UTF_8))) {
            properties.load(reader);
        }
        try (JarOutputStream jar = new JarOutputStream(new FileOutputStream(archive.toFile()), new Manifest())) {
            for (int number = 0; number < 100; number++) {
                jar.putNextEntry(new ZipEntry("data/" + number + ".txt"));
                jar.write(items.get(number % items.size()).toString().getBytes(StandardCharsets.UTF_8));
            }
        }
        URL[] path = {archive.toUri().toURL(), Library.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(path, null); JarFile jar = new JarFile(archive.toFile())) {
            for (JarEntry entry : Collections.list(jar.entries()))
                try (InputStream input = loader.getResourceAsStream(entry.getName())) {
                    input.readAllBytes();
                }
            show(loader.loadClass("Library$Box") + " " +
                 loader.getResource("data/1.txt").openConnection().getLastModified());
        }
        try (FileSystem zip = FileSystems.newFileSystem(archive); Stream<Path> paths = Files.walk(zip.getPath("/"))) {
            show(paths.filter(Files::isRegularFile).count());
        }
        try (FileChannel channel = FileChannel.open(table, StandardOpenOption.READ, StandardOpenOption.WRITE);
             FileLock lock = channel.tryLock()) {
            show(channel.read(ByteBuffer.allocate(64), 8) + channel.read(ByteBuffer.allocateDirect(64)) + " " + lock);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(new GZIPOutputStream(bytes))) {
            objects.writeObject(items);
        }
        show(new ObjectInputStream(new GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray()))).readObject());
        show(Files.readAllLines(table).size() + Files.readString(table).length() + folder.toFile().listFiles().length);
        show(table.toFile().getCanonicalFile().toURI().resolve("../a%20b").normalize() + " " + properties.size());
        Files.delete(Files.copy(table, Files.createTempFile(folder, "copy", ""), StandardCopyOption.REPLACE_EXISTING));
    }

    static void handles() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle concat =
            lookup.findVirtual(String.class, "concat", MethodType.methodType(String.class, String.class));
        show(MethodHandles.insertArguments(concat, 0, "a").invokeWithArguments("b"));
        show(lookup.findVarHandle(Box.class, "contents", List.class).compareAndSet(new Box<String>(), null, List.of()));
        show(StackWalker.getInstance().walk(frames -> frames.map(Object::toString).toList()));
    }

    static void time() throws ParseException {
        ZonedDateTime time =
            Instant.ofEpochSecond(1_000_000_000).atZone(ZoneId.of("Europe/Paris")).plus(Duration.ofDays(3));
        show(time.format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS")) + LocalDate.parse("2020-02-29"));
        SimpleDateFormat format = new SimpleDateFormat("EEE MMM d yyyy HH:mm z", Locale.US);
        show(format.parse(format.format(new Date(0))) + " " + Calendar.getInstance().getFirstDayOfWeek());
        show(LocalDateTime.now().isAfter(time.toLocalDateTime()) + " " + new java.sql.Timestamp(0));
    }

    static void threads() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        ThreadLocal<int[]> calls = ThreadLocal.withInitial(() -> new int[1]);
        ReadWriteLock lock = new ReentrantReadWriteLock();
        AtomicLong total = new AtomicLong();
        CountDownLatch done = new CountDownLatch(2000);
        for (int task = 0; task < 2000; task++)
            pool.submit(() -> {
                lock.writeLock().lock();
                total.addAndGet(++calls.get()[0]);
                lock.writeLock().unlock();
                done.countDown();
            });
        done.await();
        pool.shutdown();
        show(CompletableFuture.supplyAsync(total::get).thenApply(String::valueOf).get(1, TimeUnit.MINUTES));
        show(IntStream.range(0, 1000).parallel().sum());
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        timer.schedule(timer::shutdown, 0, TimeUnit.SECONDS);
        Runtime.getRuntime().addShutdownHook(new Thread(out::flush));
    }

    static void services() throws Exception {
        Logger.getLogger("tour").fine(UUID.randomUUID() + " " + System.getenv("TZ"));
        show(ServiceLoader.load(java.util.spi.ToolProvider.class).stream().count());
        show(new ProcessBuilder("/bin/sh", "-c", "exit 0").start().waitFor());
        show(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
        show(javax.xml.parsers.DocumentBuilderFactory.newInstance()
                 .newDocumentBuilder()
                 .parse(new ByteArrayInputStream("<a b='c'><d>e</d></a>".getBytes(StandardCharsets.UTF_8)))
                 .getElementsByTagName("d")
                 .item(0)
                 .getTextContent());
    }
}

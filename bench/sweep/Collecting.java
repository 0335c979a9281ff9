import static harness.Samples.*;
import static harness.Sweep.*;

import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** The collections, with the keys that programs give them. */
public class Collecting {
    record Point(int x, int y) {}

    record Person(String name, int age, double height) {}

    enum Colour { RED, GREEN, BLUE, CYAN, MAGENTA, YELLOW, BLACK, WHITE }

    static final Colour[] COLOURS = Colour.values();
    static final String[] WORDS = words('a');
    static final int[] NUMBERS = RANDOM.ints(TABLE_SIZE, 0, 100_000).toArray();

    static <C extends Collection<Integer>> C filled(C collection, int count) {
        for (int index = 0; index < count; index++) collection.add(pick(NUMBERS, index));
        return collection;
    }

    static <M extends Map<String, Integer>> M counted(M map) {
        for (String word : WORDS) map.merge(word, 1, Integer::sum);
        return map;
    }

    static long drained(Queue<Integer> queue) {
        long sum = 0;
        while (!queue.isEmpty()) sum = sum * 3 + queue.poll();
        return sum;
    }

    static void lists() throws Throwable {
        ArrayList<Integer> list = filled(new ArrayList<>(), 256);
        List<Integer> immutable = List.copyOf(list), linked = new LinkedList<>(list);
        time("ArrayList of 5", i -> keep(filled(new ArrayList<>(), 5), i));
        time("ArrayList of 1,000", i -> keep(filled(new ArrayList<>(), 1000), i));
        time("ArrayList get", i -> list.get(i & 255));
        time("ArrayList iteration", i -> {
            long sum = 0;
            for (int each : list) sum += each;
            return sum;
        });
        time("ArrayList insert and remove", i -> {
            list.add(240, 7);
            return list.remove(240);
        });
        time("ArrayList indexOf", i -> list.indexOf(pick(NUMBERS, i)));
        time("ArrayList copy", i -> keep(new ArrayList<>(list.subList(0, 8 + (i & 7))), i));
        time("ArrayList toArray", i -> keep(list.toArray(new Integer[0]), i));
        time("ArrayList sort", i -> {
            List<Integer> copy = new ArrayList<>(list);
            copy.sort(null);
            return copy.get(9);
        });
        time("ArrayList removeIf", i -> new ArrayList<>(list).removeIf(each -> each % 3 == 0) ? 1 : 0);
        time("List.of", i -> keep(List.of(pick(WORDS, i), pick(WORDS, i + 1), "c"), i));
        time("immutable iteration", i -> {
            long sum = 0;
            for (int each : immutable) sum += each;
            return sum;
        });
        time("List hashCode and equals", i -> list.hashCode() + (list.equals(linked) ? 1 : 0));
        time("LinkedList", i -> drained(filled(new LinkedList<>(), 100)));
        time("ArrayDeque", i -> drained(filled(new ArrayDeque<>(), 100)));
        time("PriorityQueue", i -> drained(filled(new PriorityQueue<>(), 100)));
        time("PriorityQueue with a comparator", i -> drained(filled(new PriorityQueue<>((a, b) -> b - a), 100)));
    }

    static void maps() throws Throwable {
        HashMap<String, Integer> byWord = counted(new HashMap<>());
        Map<String, Integer> immutable = Map.copyOf(byWord), concurrent = new ConcurrentHashMap<>(byWord);
        TreeMap<String, Integer> tree = new TreeMap<>(byWord);
        String[] copies = Arrays.stream(WORDS).map(word -> new String(word.toCharArray())).toArray(String[]::new);
        Map<Integer, Integer> byNumber = new HashMap<>();
        TreeMap<Integer, Integer> ordered = new TreeMap<>();
        Map<Point, Integer> byPoint = new HashMap<>();
        Map<Colour, Integer> byColour = new HashMap<>(), colours = new EnumMap<>(Colour.class);
        for (int number : NUMBERS) {
            byNumber.put(number, 1);
            ordered.put(number, 1);
            byPoint.put(new Point(number & 255, number >> 8), 1);
            byColour.put(COLOURS[number & 7], 1);
            colours.put(COLOURS[number & 7], 1);
        }
        Map<Integer, Integer> recent = new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) {
                return size() > 100;
            }
        };

        time("HashMap get by String", i -> byWord.get(pick(copies, i)));
        time("HashMap get by Integer", i -> byNumber.getOrDefault(pick(NUMBERS, i) + (i & 1), 0));
        time("HashMap get by record", i -> byPoint.get(new Point(pick(NUMBERS, i) & 255, pick(NUMBERS, i) >> 8)));
        time("HashMap get by enum", i -> byColour.get(COLOURS[i & 7]));
        time("HashMap put and remove",
                i -> byNumber.put(-1 - (i & 1023), i) == null ? byNumber.remove(-1 - (i & 1023)) : 0);
        time("HashMap of 3", i -> {
            Map<String, Integer> map = new HashMap<>();
            for (int index = 0; index < 3; index++) map.put(pick(WORDS, i + index), index);
            return keep(map, map.size());
        });
        time("HashMap merge", i -> counted(new HashMap<>()).size());
        time("HashMap computeIfAbsent", i -> {
            Map<Integer, List<String>> groups = new HashMap<>();
            for (String word : WORDS) groups.computeIfAbsent(word.length(), key -> new ArrayList<>()).add(word);
            return groups.size();
        });
        time("HashMap iteration", i -> {
            long sum = 0;
            for (Map.Entry<String, Integer> entry : byWord.entrySet())
                sum += entry.getKey().length() * entry.getValue();
            return sum;
        });
        time("HashMap copy", i -> new HashMap<>(byWord).size());
        time("HashSet of 20,000 longs", i -> {
            Set<Long> set = new HashSet<>();
            for (long value = 0; value < 20_000; value++) set.add(value * 0x9E3779B9L);
            return set.size();
        });
        time("LinkedHashMap as a cache", i -> keep(recent.put(pick(NUMBERS, i * 7) & 255, 1), i));
        time("TreeMap get", i -> tree.get(pick(copies, i)));
        String[] probes = manyWords('a');
        time("TreeMap ceilingKey, unpredictable", i -> keep(tree.ceilingKey(pick(probes, i)), i));
        time("TreeMap floorEntry", i -> ordered.floorEntry(pick(NUMBERS, i) + 3).getKey());
        time("TreeSet of 256", i -> filled(new TreeSet<>(), 256).size());
        time("EnumMap", i -> colours.get(COLOURS[i & 7]));
        time("EnumSet", i -> EnumSet.complementOf(EnumSet.of(COLOURS[i & 7], Colour.RED)).size());
        time("Map.of get", i -> immutable.get(pick(copies, i)));
        time("ConcurrentHashMap get", i -> concurrent.get(pick(copies, i)));
        time("ConcurrentHashMap merge", i -> counted(new ConcurrentHashMap<>()).size());
        time("IdentityHashMap", i -> counted(new IdentityHashMap<>()).size());
    }

    public static void main(String[] arguments) throws Throwable {
        lists();
        maps();
        time("BitSet", i -> {
            BitSet bits = new BitSet();
            for (int number : NUMBERS) bits.set(number >> 5);
            long sum = bits.cardinality();
            for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) sum += bit;
            return sum;
        });
        Person[] people = table(Person[]::new, random -> new Person(word('a', 3, 9), random.nextInt(90), 1.75));
        time("record hashCode and equals",
                i -> people[i & 255].hashCode() + (people[i & 255].equals(people[i & 127]) ? 1 : 0));
        time("record toString", i -> keep(new Point(i & 255, 7).toString()));
        time("Objects.hash", i -> Objects.hash(people[i & 255].name, people[i & 255].age, people[i & 255].height));
        time("Enum values and valueOf", i -> Colour.valueOf(Colour.values()[i & 7].name()).ordinal());
    }
}

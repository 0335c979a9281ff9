import cezve.InvisibleHeap;
import java.util.HashMap;
import java.util.Map;

/*
 * Hides a large, long-lived map from the collector, and shows what that does to a full collection.
 *
 * $ java Catalogue.java
 *   with the catalogue in the heap.
 *   with the catalogue hidden
 *   is hidden: false
 *   with the catalogue revealed.
 */
public class Catalogue {
    record Product(String name, int cents) {}

    static void timeCollection(String state) {
        long start = System.nanoTime();
        System.gc();
        System.out.printf("A full collection takes %5.1f ms with the catalogue %s.%n",
                          (System.nanoTime() - start) / 1e6, state);
    }

    public static void main(String[] arguments) {
        Map<Integer, Product> catalogue = new HashMap<>();
        for (int id = 0; id < 300_000; id++) catalogue.put(id, new Product("Product " + id, 100 + id % 900));
        timeCollection("in the heap");

        long bytes = InvisibleHeap.hide(catalogue);
        timeCollection("hidden (" + (bytes >> 20) + " MB)");

        // The map is as writable as before. The new product is an ordinary object, which the map keeps alive.
        catalogue.put(7, new Product("A late arrival", 250));
        System.gc();
        System.out.println(catalogue.get(7) + " is hidden: " + InvisibleHeap.contains(catalogue.get(7)));

        InvisibleHeap.reveal(catalogue);
        timeCollection("revealed");
    }
}

import cezve.InvisibleHeap;
import java.util.SplittableRandom;

/** Builds a forest of so many megabytes, and then causes collections of one kind for pauses.py to find in the log. */
public class Pauses {
    static final int COLLECTIONS = 9, TREE_NODES = 1 << 10, NODE_BYTES = 24;
    static final SplittableRandom RANDOM = new SplittableRandom(1);
    static Object kept, sink;

    record Node(Node left, Node right, int value) {}

    static Node tree(int nodes) {
        if (nodes == 0) return null;
        int left = RANDOM.nextInt(nodes);
        return new Node(tree(left), tree(nodes - 1 - left), nodes);
    }

    static Node[] forest(int megabytes) {
        Node[] trees = new Node[(int) (((long) megabytes << 20) / NODE_BYTES / TREE_NODES)];
        for (int index = 0; index < trees.length; index++) trees[index] = tree(TREE_NODES);
        return trees;
    }

    static void overflowEden() {
        Runtime runtime = Runtime.getRuntime();
        for (long free = Long.MAX_VALUE; free >= (free = runtime.freeMemory());) sink = new byte[100_000];
    }

    /** Arguments: "minor" and the megabytes that are old and that survive; or "full" or "hidden" and those that live. */
    public static void main(String[] arguments) {
        Node[] forest = forest(Integer.parseInt(arguments[1]));
        if (arguments[0].equals("hidden")) InvisibleHeap.hide(forest);
        System.gc();
        for (int round = 0; round < COLLECTIONS; round++) {
            if (arguments[0].equals("minor")) {
                kept = forest(Integer.parseInt(arguments[2]));
                overflowEden();
            } else {
                // A few trees die, all over the heap, so that the rest must move.
                for (int index = round; index < forest.length; index += 200) forest[index] = null;
                System.gc();
            }
        }
        kept = forest;
    }
}

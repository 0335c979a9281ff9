package memory;

import static support.Check.*;

import java.util.Random;

/** A graph that is rewired at random keeps its shape, contents and hash codes through many collections. */
// flags: -Xmx32m -Xmn2m
// flags in gc-stress: -XX:CollectEvery=20011
public class Graphs {
    static final int SIZE = 10_000;

    static final class Node {
        final int seed;
        final byte[] filling;
        int hash;
        Node link;
        int linkSeed;

        Node(int seed) {
            this.seed = seed;
            filling = new byte[seed % 5000 == 0 ? 300_000 : seed % 90 + 1];
            filling[filling.length - 1] = (byte) seed;
            if (seed % 3 == 0) hash = hashCode();
        }

        void check() {
            equal((byte) seed, filling[filling.length - 1]);
            if (seed % 3 == 0) equal(hash, hashCode());
            if (link != null) equal(linkSeed, link.seed);
        }
    }

    static void churn(long seed) {
        Random random = new Random(seed);
        Node[] nodes = new Node[SIZE];
        for (int step = 1; step <= 200_000; step++) {
            int index = random.nextInt(SIZE);
            if (nodes[index] != null) nodes[index].link = null;
            Node young = nodes[index] = new Node(step), old = nodes[random.nextInt(SIZE)];
            if (old == null) continue;
            old.check();
            old.link = young;
            old.linkSeed = young.seed;
            if (step % 70_000 == 0) System.gc();
        }
        for (Node node : nodes)
            if (node != null) node.check();
    }

    // Tracing this by recursion would overflow a stack.
    static void longChain() {
        Object[] chain = null;
        for (int link = 0; link < 300_000; link++) chain = new Object[] {chain};
        System.gc();
        int length = 0;
        for (; chain != null; chain = (Object[]) chain[0]) length++;
        equal(300_000, length);
    }

    public static void main(String[] arguments) throws Throwable {
        longChain();
        inParallel(2, () -> churn(Thread.currentThread().getId()));
    }
}

import java.util.Random;

/** Allocation with a steady live set: a persistent search tree, of which some old versions stay reachable. */
public class Versions {
    record Node(int key, int count, Node left, Node right) {}

    static Node with(Node node, int key) {
        if (node == null) return new Node(key, 1, null, null);
        if (key < node.key) return new Node(node.key, node.count, with(node.left, key), node.right);
        if (key > node.key) return new Node(node.key, node.count, node.left, with(node.right, key));
        return new Node(key, node.count + 1, node.left, node.right);
    }

    static long weigh(Node node) {
        return node == null ? 0 : (long) node.key * node.count + weigh(node.left) + weigh(node.right);
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        Node[] kept = new Node[8];
        Node current = null;
        for (int version = 0; version < 2_000_000; version++) {
            current = with(current, random.nextInt(100_000));
            if (version % 50_000 == 0) kept[version / 50_000 % kept.length] = current;
        }
        long total = 0;
        for (Node tree : kept) total += weigh(tree);
        System.out.println(total);
    }
}

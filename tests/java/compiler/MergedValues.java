package compiler;

import static support.Check.*;

import java.util.Random;

/** What is known of one of the values that meet after a branch or a call must not be taken for true of all. */
public class MergedValues {
    static final class Node {
        int value = 3;
    }

    static class Plain implements Cloneable {
        volatile int count;  // It keeps the copy from being made field by field.

        static boolean clonesToPlain(Plain original) throws CloneNotSupportedException {
            return original.clone() instanceof Plain;
        }
    }

    static final class Odd extends Plain {
        @Override
        protected Object clone() {
            return "odd";
        }
    }

    static final Node NODE = new Node();

    /** The second test is as good as one of the number, but must still keep the field from being read ahead. */
    static int valueOrNumber(int number) {
        Node node = (number & 64) == 0 ? NODE : null;
        System.nanoTime();
        return node != null ? node.value : number;
    }

    public static void main(String[] arguments) throws Throwable {
        Random random = new Random(1);
        hot(() -> {
            int number = random.nextInt();
            equal((number & 64) == 0 ? 3 : number, valueOrNumber(number));
        });
        hot(() -> {
            equal(false, Plain.clonesToPlain(new Odd()));
            equal(false, Plain.clonesToPlain(new Odd()));
            equal(true, Plain.clonesToPlain(new Plain()));
        });
    }
}

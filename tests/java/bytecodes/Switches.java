package bytecodes;

import static support.Check.*;

public class Switches {
    static int dense(int key) {
        int result = 0;
        switch (key) {
            case -2: result += 1;  // Falls through.
            case -1: result += 10; break;
            case 0: return 100;
            case 2: return 1000;
            default: result = -1;
        }
        return result;
    }

    static int atTheTop(int key) {
        return switch (key) {
            case Integer.MAX_VALUE - 2 -> 1;
            case Integer.MAX_VALUE - 1 -> 2;
            case Integer.MAX_VALUE -> 3;
            default -> 0;
        };
    }

    static int sparse(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case -1000 -> 2;
            case 0, 1, 2, 3 -> 3;
            case 77777 -> 4;
            case Integer.MAX_VALUE -> 5;
            default -> 0;
        };
    }

    static int byString(String key) {
        return switch (key) {
            case "Aa" -> 1;
            case "BB" -> 2;  // The same hash code.
            default -> 0;
        };
    }

    public static void main(String[] arguments) {
        int[] keys = {0, 2, -1, -2, 1, 3, -1000, 77777, Integer.MIN_VALUE, Integer.MAX_VALUE};
        int[] denseResults = {100, 1000, 10, 11, -1, -1, -1, -1, -1, -1};
        int[] sparseResults = {3, 3, 0, 0, 3, 3, 2, 4, 1, 5};
        // Each key is first seen after the code has been compiled for the earlier ones.
        for (int known = 1; known <= keys.length; known++) {
            for (int round = 0; round < HOT; round++) {
                int index = round % known;
                equal(denseResults[index], dense(keys[index]));
                equal(sparseResults[index], sparse(keys[index]));
                equal(keys[index] == Integer.MAX_VALUE ? 3 : 0, atTheTop(keys[index]));
            }
        }
        equal(120, byString("Aa") * 100 + byString("BB") * 10 + byString("C#"));
    }
}

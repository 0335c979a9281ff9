package memory;

import static support.Check.*;

/** Tables that outlast the first eden are promoted only to die, so eden grows to hold them. */
// only in default: it is about the default sizes
// flags: -Xlog:gc+ergo
// mentions: Eden works in 8192K
public class BriefTables {
    public static void main(String[] arguments) {
        for (int round = 0; round < 300; round++) {
            int[][] table = new int[1000][];
            for (int row = 0; row < table.length; row++) (table[row] = new int[1000])[0] = round;
            equal(round, table[round][0]);
        }
    }
}

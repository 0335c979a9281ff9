package collectors.support;

import static collectors.support.Collectors.*;
import static support.Check.*;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Experiments on CMS, which logs to gc.log. */
public final class Sweeping {
    static String log() {
        try {
            return Files.readString(Path.of("gc.log"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static void awaitLine(String text) throws InterruptedException {
        while (!log().contains(text)) Thread.sleep(10);
    }

    /** Fills the old generation past the occupancy at which cycles start, and has one start. */
    static int[][] startCycle() {
        log();
        int[][] pieces = pieces(12);
        System.gc();
        fillEden();
        return pieces;
    }

    static void allocate(int megabytes) {
        for (int piece = 0; piece < megabytes * KB; piece++) sink = piece(piece);
    }

    /** The holes between the live objects are filled again, and nothing is compacted. */
    static void freeLists() throws InterruptedException {
        int[][] pieces = pieces(12);
        System.gc();
        long full = oldUsed();
        for (int round = 0; round < 6; round++) {
            for (int index = round % 2; index < pieces.length; index += 2) pieces[index] = null;
            eventually(() -> {
                fillEden();
                return oldUsed() < full - 4 * MB;
            });
            for (int index = round % 2; index < pieces.length; index += 2) pieces[index] = piece(index);
            fillEden();
        }
        that(areIntact(pieces));
        equal(1, log().split("Pause Full", -1).length - 1);
        that(OLD.getCollectionCount() > 5);
    }

    /** What dies after it was marked outlasts the cycle. */
    static void floatingGarbage() throws InterruptedException {
        sink = startCycle();
        Object[] holder = {sink};
        WeakReference<Object> weak = new WeakReference<>(sink);
        awaitLine("Concurrent Abortable Preclean");
        sink = holder[0] = null;
        allocate(20);
        awaitLine("Concurrent Reset ");
        that(oldUsed() > 12 * MB);
        eventually(() -> {
            fillEden();
            return oldUsed() < 4 * MB && weak.refersTo(null);
        });
    }

    static void idle() throws InterruptedException {
        int[][] pieces = startCycle();
        awaitLine("Concurrent Reset ");
        that(areIntact(pieces));
    }

    static void fillHalfOfEden() throws InterruptedException {
        int[][] pieces = startCycle();
        awaitLine("Concurrent Abortable Preclean");
        allocate(4);
        Thread.sleep(100);
        that(!log().contains("Remark"));
        allocate(8);
        awaitLine("Concurrent Reset ");
        that(areIntact(pieces));
    }

    /** Changes 4 MB of eden and as much of the old generation during marking, and says how much is left for remark. */
    static void remarkWork() throws InterruptedException {
        Object[] old = new Object[MB], chain = null;
        for (int link = 0; link < 1_000_000; link++) chain = new Object[] {chain};
        sink = old;
        for (boolean wasInTime = false; !wasInTime; ) {
            System.gc();
            int start = log().length();
            fillEden();
            for (int index = 0; index < old.length; index += 128) old[index] = chain;
            for (int count = 0; count < 16; count++) sink = new byte[MB / 4];
            wasInTime = !Pattern.compile("Concurrent Mark \\d").matcher(log()).find(start);
            eventually(() -> log().indexOf("Concurrent Reset ", start) > 0);

            Matcher work = Pattern.compile("Rescanning (\\d+) cards and (\\d+)K").matcher(log());
            that(work.find(start));
            int kilobytes = Integer.parseInt(work.group(1)) / 2 + Integer.parseInt(work.group(2));
            if (wasInTime) System.out.println(kilobytes >= 8 * KB ? "all" : kilobytes < 2 * KB ? "little" : kilobytes);
        }
    }

    /** The cycle waits in abortable preclean while large objects fill the old generation. */
    static void outrun() throws InterruptedException {
        int[][] pieces = startCycle();
        awaitLine("Concurrent Abortable Preclean");
        for (int count = 0; count < 8; count++) sink = new byte[4 * MB];
        that(areIntact(pieces));
    }

    /** Half of the old generation is free, in holes too small for what is then promoted. */
    static void fragments() throws InterruptedException {
        int[][] pieces = pieces(28);
        System.gc();
        for (int count = 0; count < 8; count++) fillEden();  // Until next to no promotion is expected.
        for (int index = 0; index < pieces.length; index += 2) pieces[index] = null;
        eventually(() -> {
            fillEden();
            return oldUsed() < 17 * MB;
        });
        byte[][] larger = new byte[700][];
        for (int index = 0; index < larger.length; index++) larger[index] = new byte[8 * KB];
        fillEden();
        sink = larger;
        that(areIntact(pieces));
    }

    public static void main(String[] arguments) throws Throwable {
        Sweeping.class.getDeclaredMethod(arguments[0]).invoke(null);
    }
}

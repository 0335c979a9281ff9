package agents.support;

import static support.Check.*;

import java.util.concurrent.CountDownLatch;
import java.util.function.IntSupplier;

/** What Debugger works on. Each scene warms its methods up, pauses, and checks what the debugger has done to it. */
public class Debuggee {
    static final int WARM = 3000;

    static boolean isArmed;
    static int total, calls;

    static void pause() {}

    static void pauseIfArmed() {
        if (isArmed) pause();
    }

    static void warmThenArm(int whenWarm, int whenArmed, IntSupplier scene) {
        isArmed = false;
        for (int round = 0; round < WARM; round++) equal(whenWarm, scene.getAsInt());
        isArmed = true;
        equal(whenArmed, scene.getAsInt());
    }

    static final class Point {
        int x;

        Point(int x) { this.x = x; }

        int x() { return x; }
    }

    static int twice(int value) { return 2 * value; }

    static int inlining(Point point) { return twice(point.x()); }

    static void breakpoints() {
        Point point = new Point(4);
        for (int round = 0; round < WARM; round++) inlining(point);
        pause();
        equal(8, inlining(point));
        pause();
        for (int round = 0; round < WARM; round++) inlining(point);
    }

    static int holding(int start) {
        long dead = start + (1L << 40);
        double half = start / 2.0;
        int changed = start + 1;
        Point unescaped = new Point(start);
        Point alias = unescaped;
        pauseIfArmed();
        return changed + alias.x;
    }

    static void locals() { warmThenArm(15, 1100, () -> holding(7)); }

    static int popped(int argument, long wide) {
        if (isArmed && ++calls == 1) pause();
        return argument + (int) wide;
    }

    static void popping() {
        warmThenArm(107, 107, () -> 100 + popped(3, 4));
        equal(2, calls);
    }

    static synchronized int cutShort() {
        pauseIfArmed();
        return 1;
    }

    static void returningEarly() {
        warmThenArm(101, 142, () -> 100 + cutShort());
        that(!Thread.holdsLock(Debuggee.class));
    }

    static int adding() { return total += 1; }

    static void watches() {
        for (int round = 0; round < WARM; round++) adding();
        pause();
        adding();
    }

    static int catching(int divisor) {
        try {
            if (divisor < 0) throw new IllegalStateException();
            return 10 / divisor;
        } catch (RuntimeException exception) {
            return -1;
        }
    }

    static void exceptions() {
        for (int round = 0; round < WARM; round++) catching(round % 3 - 1);
        pause();
        catching(-1);
        catching(0);
    }

    static int building() {
        pauseIfArmed();
        return new Point(5).x();
    }

    static void stepping() { warmThenArm(5, 5, Debuggee::building); }

    static final Object LOCK = new Object();
    static Point[] kept;
    static volatile boolean isSpinning = true;

    static void spin(CountDownLatch started) {
        synchronized (LOCK) {
            started.countDown();
            for (long turns = 0; isSpinning; turns++) total += (int) turns;
        }
    }

    static void suspension() throws InterruptedException {
        kept = new Point[] {new Point(1), new Point(2)};
        CountDownLatch started = new CountDownLatch(1);
        Thread spinner = new Thread(() -> spin(started), "spinner");
        spinner.start();
        started.await();
        pause();
        spinner.join();
    }

    static final class Contested {
        static void run() {}
    }

    static volatile boolean mayRace;

    static void preparation() throws InterruptedException {
        Thread racer = start(() -> {
            while (!mayRace) Thread.sleep(1);
            Contested.run();
        });
        pause();
        Contested.class.getMethods();
        racer.join();
    }

    public static void main(String[] arguments) throws InterruptedException {
        breakpoints();
        locals();
        popping();
        returningEarly();
        watches();
        stepping();
        suspension();
        preparation();
        pause();
        equal("a", new String(new char[] {'a'}));
        exceptions();
    }
}

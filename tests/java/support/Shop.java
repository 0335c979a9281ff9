package support;

import java.io.IOException;
import java.util.Random;
import java.util.concurrent.Phaser;

/** Something for each view of `cezve watch` to show. It runs until its input ends. */
public class Shop {
    record Point(int x, int y) {}

    record Order(int number, String customer, int[] items) {}

    static final Order[] recent = new Order[4000], archive = new Order[20_000];
    static final Random random = new Random(1);
    static Object label, ledger;
    static long miles;

    static int distance(int x, int y) {
        Point point = new Point(x, y);
        return Math.abs(point.x()) + Math.abs(point.y());
    }

    static void 下单(int number) {
        Order order = new Order(number, "customer " + number, new int[number % 16]);
        recent[random.nextInt(recent.length)] = order;
        if (number % 8 == 0) archive[random.nextInt(archive.length)] = order;
        miles += distance(number, 3);
        // Long after the method has been compiled.
        if (number == 150_000) System.out.println("ready");
    }

    // Their sizes are as 1 to 3, and add up to a power of two, which would mislead a sampler with a fixed step.
    static void wrap() {
        label = new short[24];
        ledger = new long[22];
    }

    static void daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
    }

    static void lockBoth(Object first, Object second, Phaser barrier) {
        synchronized (first) {
            barrier.arriveAndAwaitAdvance();
            synchronized (second) {
                miles++;
            }
        }
    }

    static void awaitEnd() {
        try {
            System.in.readAllBytes();
        } catch (IOException exception) {
            exception.printStackTrace();
        }
        System.exit(7);
    }

    public static void main(String[] arguments) throws InterruptedException {
        var barrier = new Phaser(2);
        daemon("工人", () -> lockBoth(recent, random, barrier));
        daemon("<img src=x onerror=alert(1)>", () -> lockBoth(random, recent, barrier));
        daemon("doorman", Shop::awaitEnd);
        for (int number = 0;; number++) {
            下单(number);
            wrap();
            if (number % 200 == 0) Thread.sleep(1);
        }
    }
}

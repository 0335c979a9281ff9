package process;

import static support.Check.*;

/** The VM outlives a failed main thread, waits for the others but not for daemons, and then runs its hooks. */
// status: 1
// mentions: Exception in thread "main" java.lang.IllegalStateException: from main
// expect: outlived main
// expect: hook
public class Shutdown {
    static volatile long spins;

    public static void main(String[] arguments) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread daemon = new Thread(() -> {
            while (true) spins++;
        });
        daemon.setDaemon(true);
        daemon.start();

        Thread main = Thread.currentThread();
        start(() -> {
            main.join();
            System.out.println("outlived main");
        });
        throw new IllegalStateException("from main");
    }
}

package process;

import java.util.concurrent.Semaphore;
import jdk.internal.misc.Signal;

/** A program can handle a signal, and one that it does not handle runs the shutdown hooks. */
// status: 143
// expect: handled SIGUSR1
// expect: hook
public class Signals {
    public static void main(String[] arguments) throws Throwable {
        Semaphore handled = new Semaphore(0);
        Signal.handle(new Signal("USR1"), signal -> {
            System.out.println("handled " + signal);
            handled.release();
        });
        Signal.raise(new Signal("USR1"));
        handled.acquire();

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new ProcessBuilder("sh", "-c", "kill -TERM " + ProcessHandle.current().pid()).start();
        Thread.sleep(Long.MAX_VALUE);
    }
}

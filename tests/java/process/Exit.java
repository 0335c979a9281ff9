package process;

import static support.Check.*;

/** System.exit from any thread ends the VM, whatever the others are doing. */
// status: 44
// expect: hook
public class Exit {
    static volatile Object sink;

    public static void main(String[] arguments) throws Throwable {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        start(() -> {
            while (true) sink = new byte[1000];
        });
        start(() -> System.exit(44));
        Thread.sleep(Long.MAX_VALUE);
    }
}

package support;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Fills memory in one of the ways that programs do. With only the way as its argument it goes on until memory runs out.
 * Given a command too, it stops early and runs that, with PID standing for its own process id.
 */
public class Leaks {
    record Session(String user, byte[] basket) {}

    record Link(Link next, long payload) {}

    public static class Plugin implements Runnable {
        @Override
        public void run() {}
    }

    static class PluginLoader extends ClassLoader {
        Runnable load() throws ReflectiveOperationException, IOException {
            try (InputStream input = Leaks.class.getResourceAsStream("Leaks$Plugin.class")) {
                byte[] bytes = input.readAllBytes();
                return (Runnable) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    static final Map<Integer, Session> SESSIONS = new HashMap<>();
    static final ThreadLocal<List<Session>> RECENT = ThreadLocal.withInitial(ArrayList::new);
    static final List<Runnable> LISTENERS = new ArrayList<>();
    static Link 历史;

    static Session session(int number) { return new Session("secret-" + number, new byte[500]); }

    static void report(int count, String[] command) throws Exception {
        List<Session> rows = new ArrayList<>();
        for (int number = 0; number < count; number++) rows.add(session(number));
        run(command);
        System.out.println(rows.size());
    }

    static void run(String[] command) throws Exception {
        List<String> words = new ArrayList<>();
        for (String word : command) words.add(word.replace("PID", String.valueOf(ProcessHandle.current().pid())));
        System.exit(new ProcessBuilder(words.subList(1, words.size())).inheritIO().start().waitFor());
    }

    public static void main(String[] arguments) throws Exception {
        int count = arguments.length > 1 ? 20_000 : Integer.MAX_VALUE;
        switch (arguments[0]) {
            case "static" -> {
                for (int number = 0; number < count; number++) SESSIONS.put(number, session(number));
            }
            case "list" -> {
                for (long number = 0; number < 25L * count; number++) 历史 = new Link(历史, number);
            }
            case "thread-local" -> {
                ExecutorService pool = Executors.newSingleThreadExecutor(task -> new Thread(task, "工人\u001b[2J"));
                pool.submit(() -> RECENT.get().add(session(0))).get();
                pool.execute(() -> {
                    for (int number = 0; number < count; number++) RECENT.get().add(session(number));
                });
                if (arguments.length > 1) pool.submit(() -> {}).get();
                else pool.shutdown();
            }
            case "loader" -> {
                for (int number = 0; number < count / 100; number++) LISTENERS.add(new PluginLoader().load());
            }
            case "local" -> report(count, arguments);
            case "array" -> System.out.println(new long[count / 2].length);
            case "caught" -> {
                try {
                    report(count, arguments);
                } catch (OutOfMemoryError error) {
                    System.out.println("recovered");
                }
            }
            default -> {}
        }
        if (arguments.length > 1) run(arguments);
    }
}

/*
 * A service that forgets to forget. Left to run, it ends in an OutOfMemoryError that says why. With `slowly` it stays up,
 * for `cezve heap PID` and `cezve watch PID`.
 *
 * $ java -Xmx64m Leak.java static
 *   The heap is limited to 64.0 MB by -Xmx
 *   static SESSIONS: java.util.HashMap
 * $ java -Xmx64m Leak.java thread-local
 *   The heap is limited to 64.0 MB by -Xmx
 *   .threadLocals: java.lang.ThreadLocal$ThreadLocalMap
 */
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

public class Leak {
    record Session(int id, byte[] basket) {}

    static final Map<Integer, Session> SESSIONS = new HashMap<>();
    static final ThreadLocal<List<Session>> RECENT = ThreadLocal.withInitial(ArrayList::new);

    public static void main(String[] arguments) throws InterruptedException {
        List<String> words = List.of(arguments);
        System.out.println("Process " + ProcessHandle.current().pid());
        for (int id = 0; ; id++) {
            Session session = new Session(id, new byte[2000]);
            if (words.contains("thread-local")) RECENT.get().add(session);
            else SESSIONS.put(id, session);
            if (words.contains("slowly")) Thread.sleep(1);
        }
    }
}

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A server's heap: sessions that live long and die at random, and requests that make garbage and touch them. Prints the
 * milliseconds that the requests took, and the longest and the median of the stalls between two of them.
 *
 * <p>It keeps to Java 8, whose CMS is one of the collectors that it compares.
 */
public class Sessions {
    static final int SESSIONS = 400_000, REQUESTS = 8_000_000;
    static final long STALL_NANOSECONDS = 500_000;

    static final class Session {
        final List<int[]> history = new ArrayList<>();
        final byte[] profile;
        Session referrer;

        Session(SplittableRandom random) {
            profile = new byte[100 + random.nextInt(400)];
            for (int count = random.nextInt(8); count >= 0; count--) history.add(new int[2 + random.nextInt(16)]);
        }
    }

    static volatile Object response;

    static long serve(Session[] sessions, SplittableRandom random, int request) {
        int index = random.nextInt(request % 8 == 0 ? SESSIONS : SESSIONS / 100);
        if (request % 8 == 0) {
            sessions[index].referrer = null;
            sessions[index] = new Session(random);
        }
        Session session = sessions[index];
        if (request % 32 == 1) session.referrer = sessions[random.nextInt(SESSIONS)];
        response = new Object[] {Arrays.copyOf(session.profile, 128), new int[session.history.size()]};
        return session.profile.length;
    }

    public static void main(String[] arguments) {
        SplittableRandom random = new SplittableRandom(1);
        Session[] sessions = new Session[SESSIONS];
        for (int index = 0; index < SESSIONS; index++) sessions[index] = new Session(random);

        List<Long> stalls = new ArrayList<>();
        long checksum = 0, start = System.nanoTime(), last = start;
        for (int request = 0; request < REQUESTS; request++) {
            checksum += serve(sessions, random, request);
            if (request % 64 > 0) continue;
            long now = System.nanoTime();
            if (now - last > STALL_NANOSECONDS) stalls.add(now - last);
            last = now;
        }
        stalls.sort(null);
        System.out.println(checksum + " " + (last - start) / 1e6 + " " + stalls.get(stalls.size() - 1) / 1e6 + " "
                + stalls.get(stalls.size() / 2) / 1e6);
    }
}

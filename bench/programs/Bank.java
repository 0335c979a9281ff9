import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Threads and locks: tellers move money between accounts. */
public class Bank {
    static final int ACCOUNTS = 1000, TELLERS = 4, TRANSFERS = 3_000_000;

    static final class Account {
        long balance;
    }

    static final ConcurrentHashMap<Integer, Account> accounts = new ConcurrentHashMap<>();
    static final LongAdder moved = new LongAdder();

    static Account account(int number) { return accounts.computeIfAbsent(number, absent -> new Account()); }

    static void work(SplittableRandom random) {
        for (int transfer = 0; transfer < TRANSFERS; transfer++) {
            int lower = random.nextInt(ACCOUNTS - 1), amount = random.nextInt(-100, 100);
            Account from = account(lower), to = account(random.nextInt(lower + 1, ACCOUNTS));
            synchronized (from) {
                synchronized (to) {
                    from.balance -= amount;
                    to.balance += amount;
                }
            }
            moved.add(Math.abs(amount));
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread[] tellers = new Thread[TELLERS];
        for (int index = 0; index < TELLERS; index++) {
            SplittableRandom random = new SplittableRandom(index);
            tellers[index] = new Thread(() -> work(random));
            tellers[index].start();
        }
        for (Thread teller : tellers) teller.join();
        System.out.println(moved.sum() + " moved; the first account has " + account(0).balance);
    }
}

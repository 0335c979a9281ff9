package ledger;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Double-entry bookkeeping: something for the build tools to compile and test. */
public class Ledger {
    private final List<Map.Entry<String, BigDecimal>> entries = new ArrayList<>();

    public synchronized void transfer(String from, String to, BigDecimal amount) {
        if (amount.signum() <= 0) throw new IllegalArgumentException("Cannot move " + amount + " from " + from);
        entries.add(Map.entry(from, amount.negate()));
        entries.add(Map.entry(to, amount));
    }

    public synchronized Map<String, BigDecimal> balances() {
        return entries.stream().collect(
            Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, BigDecimal::add, TreeMap::new));
    }
}

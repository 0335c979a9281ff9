package ledger;

import static org.junit.Assert.assertEquals;

import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.junit.Test;

public class VolumeTest {
    @Test(timeout = 60_000)
    public void staysBalanced() {
        Ledger ledger = new Ledger();
        IntStream.rangeClosed(1, 50_000).parallel()
            .forEach(n -> ledger.transfer("a" + n % 97, "a" + n % 89, BigDecimal.valueOf(n, 2)));
        assertEquals(0, ledger.balances().values().stream().reduce(BigDecimal.ZERO, BigDecimal::add).signum());
    }
}

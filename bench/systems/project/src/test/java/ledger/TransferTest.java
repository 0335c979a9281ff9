package ledger;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import java.math.BigDecimal;
import org.junit.Test;

public class TransferTest {
    private final Ledger ledger = new Ledger();

    @Test
    public void movesMoney() {
        ledger.transfer("cash", "rent", new BigDecimal("12.50"));
        assertEquals("{cash=-12.50, rent=12.50}", ledger.balances().toString());
    }

    @Test
    public void refusesNothing() {
        Exception refusal =
            assertThrows(IllegalArgumentException.class, () -> ledger.transfer("a", "b", BigDecimal.ZERO));
        assertEquals("Cannot move 0 from a", refusal.getMessage());
    }
}

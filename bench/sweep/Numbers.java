import static harness.Samples.*;
import static harness.Sweep.*;

import java.math.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Math, conversions, bits, random numbers, big numbers and dates. */
public class Numbers {
    static final double[] REALS = RANDOM.doubles(TABLE_SIZE, 0.01, 100).toArray();
    static final long[] LONGS = RANDOM.longs(TABLE_SIZE).toArray();
    static final int[] INTS = numbers(TABLE_SIZE);

    /** Leaves out the last bits, in which the VMs may differ. */
    static long bits(double value) {
        return Double.doubleToRawLongBits(value) >> 24;
    }

    static void functions() throws Throwable {
        time("sin", i -> bits(Math.sin(pick(REALS, i))));
        time("cos", i -> bits(Math.cos(pick(REALS, i))));
        time("tan", i -> bits(Math.tan(pick(REALS, i))));
        time("exp", i -> bits(Math.exp(pick(REALS, i))));
        time("log", i -> bits(Math.log(pick(REALS, i))));
        time("log10", i -> bits(Math.log10(pick(REALS, i))));
        time("log1p", i -> bits(Math.log1p(pick(REALS, i))));
        time("pow", i -> bits(Math.pow(pick(REALS, i), pick(REALS, i + 1))));
        time("pow to 3", i -> bits(Math.pow(pick(REALS, i), 3)));
        time("cbrt", i -> bits(Math.cbrt(pick(REALS, i))));
        time("hypot", i -> bits(Math.hypot(pick(REALS, i), pick(REALS, i + 1))));
        time("atan2", i -> bits(Math.atan2(pick(REALS, i), pick(REALS, i + 1) - 50)));
        time("acos", i -> bits(Math.acos(pick(REALS, i) / 100)));
        time("tanh", i -> bits(Math.tanh(pick(REALS, i) / 30)));
        time("sqrt and fma", i -> bits(Math.fma(Math.sqrt(pick(REALS, i)), 3, 1)));
        time("floor and ceil", i -> bits(Math.floor(pick(REALS, i)) + Math.ceil(pick(REALS, i + 1))));
        time("round", i -> Math.round(pick(REALS, i)) + Math.round((float) pick(REALS, i + 1)));
        time("signum and copySign",
                i -> bits(Math.signum(pick(REALS, i) - 50) + Math.copySign(3, pick(REALS, i + 1) - 50)));
        time("remainder of doubles", i -> bits(pick(REALS, i) * 100 % 360));
        time("doubles to integers", i -> (int) pick(REALS, i) + (long) (pick(REALS, i + 1) * 1e9));
        time("Double.compare and hashCode",
                i -> Double.compare(pick(REALS, i), 50) + Double.hashCode(pick(REALS, i + 1)));
    }

    static void integers() throws Throwable {
        time("floorMod and floorDiv",
                i -> Math.floorMod(pick(LONGS, i), 1000) + Math.floorDiv((int) pick(LONGS, i), pick(INTS, i)));
        time("exact arithmetic",
                i -> Math.addExact(Math.multiplyExact(pick(INTS, i), 7), Math.toIntExact(pick(LONGS, i) >> 40)));
        time("long division", i -> pick(LONGS, i) / pick(INTS, i) + pick(LONGS, i + 1) % 1_000_000_007);
        time("unsigned division", i -> Long.remainderUnsigned(pick(LONGS, i), pick(INTS, i))
                + Integer.divideUnsigned(-i, pick(INTS, i)));
        time("bit counts", i -> Long.bitCount(pick(LONGS, i)) + Integer.highestOneBit(pick(INTS, i))
                + Long.numberOfTrailingZeros(i));
        time("reverse bits", i -> Long.reverse(pick(LONGS, i)) + Integer.reverse(i));

        Random random = new Random(1);
        SplittableRandom splittable = new SplittableRandom(1);
        time("Random.nextInt", i -> random.nextInt(1000) / 1000);
        time("Random.nextDouble", i -> (long) random.nextDouble());
        time("Random.nextGaussian", i -> (long) (random.nextGaussian() / 100));
        time("SplittableRandom", i -> splittable.nextInt(1000) / 1000);
        time("ThreadLocalRandom", i -> ThreadLocalRandom.current().nextInt(1000) / 1000);
        time("UUID to text and back", i -> UUID.fromString(new UUID(pick(LONGS, i), i).toString()).hashCode());
    }

    static void bigNumbers() throws Throwable {
        for (int size : new int[] {100, 2048}) {
            BigInteger left = new BigInteger(size, RANDOM), right = new BigInteger(size, RANDOM).setBit(0);
            BigInteger product = left.multiply(right);
            time("BigInteger add, " + size, i -> left.add(right).subtract(left).intValue());
            time("BigInteger small multiple, " + size,
                    i -> left.multiply(BigInteger.valueOf(pick(INTS, i))).intValue());
            time("BigInteger multiply, " + size, i -> left.multiply(right).intValue());
            time("BigInteger divide, " + size, i -> product.divide(right).intValue());
            time("BigInteger modPow, " + size, i -> left.modPow(BigInteger.valueOf(65_537), right).intValue());
            time("BigInteger gcd, " + size, i -> left.gcd(right).intValue());
            time("BigInteger toString, " + size, i -> keep(left.toString()));
        }
        BigDecimal rate = new BigDecimal("1.0725");
        time("BigDecimal money", i -> BigDecimal.valueOf(pick(INTS, i), 2).multiply(rate)
                .setScale(2, RoundingMode.HALF_EVEN).add(rate).hashCode());
        time("BigDecimal divide", i -> BigDecimal.valueOf(pick(INTS, i)).divide(rate, MathContext.DECIMAL128).scale());
        time("BigDecimal to text and back",
                i -> new BigDecimal(BigDecimal.valueOf(pick(INTS, i), 2).toString()).scale());
    }

    public static void main(String[] arguments) throws Throwable {
        functions();
        integers();
        bigNumbers();
        LocalDate day = LocalDate.of(2020, 2, 29);
        ZoneId zone = ZoneId.of("Europe/Paris");
        time("LocalDate arithmetic", i -> ChronoUnit.DAYS.between(day, day.plusDays(i & 1023).plusMonths(1)));
        time("ZonedDateTime",
                i -> Instant.ofEpochSecond(pick(INTS, i) * 1000L).atZone(zone).plusHours(5).getDayOfYear());
        time("format and parse a time",
                i -> LocalDateTime.parse(day.atTime(i & 15, 30).format(DateTimeFormatter.ISO_DATE_TIME)).getHour());
    }
}

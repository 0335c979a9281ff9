package reflection;

import static support.Check.*;

import java.lang.reflect.*;
import java.util.function.IntBinaryOperator;

/** Calling methods, and reaching fields and arrays, by reflection. */
public class Members {
    static class Sample {
        private final long number;
        static char letter = 'a';

        Sample(long number) { this.number = number; }

        double add(int whole, double fraction) { return number + whole + fraction; }

        static void raise() throws Exception { throw new Exception("raised"); }
    }

    static class Overriding extends Sample {
        Overriding() { super(0); }

        double add(int whole, double fraction) { return -1; }
    }

    public static void main(String[] arguments) throws Throwable {
        Constructor<Sample> constructor = Sample.class.getDeclaredConstructor(long.class);
        Method add = Sample.class.getDeclaredMethod("add", int.class, double.class);
        Method raise = Sample.class.getDeclaredMethod("raise");
        // The library calls through the VM at first, and later through classes that it generates.
        for (int round = 0; round < 100; round++) {
            Sample sample = constructor.newInstance((byte) 1);
            equal((Object) 98.5, add.invoke(sample, 'a', 0.5f));
            equal((Object) (-1.0), add.invoke(new Overriding(), 0, 0));
            thrown(IllegalArgumentException.class, () -> add.invoke(sample, 1L, 1.0));
            thrown(IllegalArgumentException.class, () -> add.invoke(sample, null, 1.0));
            thrown(IllegalArgumentException.class, () -> add.invoke(sample, 1));
            thrown(IllegalArgumentException.class, () -> add.invoke("", 1, 1.0));
            thrown(NullPointerException.class, () -> add.invoke(null, 1, 1.0));
            equal("raised", thrown(InvocationTargetException.class, () -> raise.invoke(null)).getCause().getMessage());
        }
        thrown(InstantiationException.class, () -> Number.class.getConstructor().newInstance());

        Sample sample = new Sample(1);
        Field number = Sample.class.getDeclaredField("number");
        thrown(IllegalAccessException.class, () -> number.set(sample, 2));
        number.setAccessible(true);
        number.set(sample, 2);
        equal(2, sample.number);
        equal(97.0, Sample.class.getDeclaredField("letter").getDouble(null));

        Object matrix = Array.newInstance(short.class, 2, 3);
        Array.setByte(Array.get(matrix, 1), 2, (byte) -4);
        equal(-4, Array.getLong(((short[][]) matrix)[1], 2));
        thrown(IllegalArgumentException.class, () -> Array.setInt(new short[1], 0, 1));
        thrown(IllegalArgumentException.class, () -> Array.getLength(""));
        thrown(IllegalArgumentException.class, () -> Array.newInstance(void.class, 1));
        thrown(ArrayIndexOutOfBoundsException.class, () -> Array.get(matrix, 2));

        IntBinaryOperator proxy = (IntBinaryOperator) Proxy.newProxyInstance(Members.class.getClassLoader(),
            new Class<?>[] {IntBinaryOperator.class}, (self, method, values) -> (int) values[0] - (int) values[1]);
        hot(() -> equal(2, proxy.applyAsInt(5, 3)));
    }
}

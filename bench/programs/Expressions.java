import java.util.Random;

/** Calls and type checks: differentiates random expression trees, and evaluates them. */
public class Expressions {
    interface Expression {
        long at(long x);
        Expression derivative();
    }

    record Constant(long value) implements Expression {
        public long at(long x) { return value; }
        public Expression derivative() { return new Constant(0); }
    }

    record Variable() implements Expression {
        public long at(long x) { return x; }
        public Expression derivative() { return new Constant(1); }
    }

    record Sum(Expression left, Expression right) implements Expression {
        public long at(long x) { return left.at(x) + right.at(x); }
        public Expression derivative() { return sum(left.derivative(), right.derivative()); }
    }

    record Product(Expression left, Expression right) implements Expression {
        public long at(long x) { return left.at(x) * right.at(x); }
        public Expression derivative() {
            return sum(product(left.derivative(), right), product(left, right.derivative()));
        }
    }

    static boolean isZero(Expression expression) {
        return expression instanceof Constant constant && constant.value() == 0;
    }

    static Expression sum(Expression left, Expression right) {
        return isZero(left) ? right : isZero(right) ? left : new Sum(left, right);
    }

    static Expression product(Expression left, Expression right) {
        return isZero(left) ? left : isZero(right) ? right : new Product(left, right);
    }

    static Expression grow(Random random, int depth) {
        if (depth == 0) return random.nextBoolean() ? new Variable() : new Constant(random.nextInt(10));
        Expression left = grow(random, depth - 1), right = grow(random, random.nextInt(depth));
        return random.nextBoolean() ? sum(left, right) : product(left, right);
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        long total = 0;
        for (int tree = 0; tree < 20_000; tree++) {
            Expression curvature = grow(random, 10).derivative().derivative();
            for (int x = 0; x < 10; x++) total = total * 31 + curvature.at(x);
        }
        System.out.println(total);
    }
}

/** Floating point and arrays: heat spreads over a plate from one hot edge. */
public class Heat {
    static final int SIZE = 400, STEPS = 6000;

    static void step(double[][] from, double[][] to) {
        for (int row = 1; row < SIZE - 1; row++) {
            double[] above = from[row - 1], here = from[row], below = from[row + 1], result = to[row];
            for (int column = 1; column < SIZE - 1; column++)
                result[column] = (above[column] + below[column] + here[column - 1] + here[column + 1]) * 0.25;
        }
    }

    public static void main(String[] arguments) {
        double[][] even = new double[SIZE][SIZE], odd = new double[SIZE][SIZE];
        for (int row = 0; row < SIZE; row++)
            for (int column = 0; column < SIZE; column++) even[row][column] = odd[row][column] = row == 0 ? 100 : 20;
        for (int step = 0; step < STEPS; step += 2) {
            step(even, odd);
            step(odd, even);
        }
        System.out.println(even[SIZE / 10][SIZE / 2]);
    }
}

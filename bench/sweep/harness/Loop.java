package harness;

/** The timed loop. Each case runs in a copy of this class. */
final class Loop implements Sweep.Repeater {
    @Override
    public long repeat(Sweep.Operation operation, int count) throws Throwable {
        long sum = 0;
        for (int index = 0; index < count; index++) sum = Long.rotateLeft(sum, 1) ^ operation.run(index);
        return sum;
    }
}

package support;

/** Makes the mistake with JNI that its argument names. The other half is Misuse.c. */
public class Misuse {
    static long total;
    int count;

    static native void commit(String mistake, Misuse instance, int[] numbers);

    Object echo(Object value) { return value; }

    public static void main(String[] arguments) {
        System.loadLibrary("Misuse");
        commit(arguments[0], new Misuse(), new int[4]);
    }
}

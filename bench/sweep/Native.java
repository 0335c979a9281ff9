import static harness.Sweep.*;

import java.nio.ByteBuffer;

/** JNI in both directions. A case that ends in "x100" loops in C. */
public class Native {
    int count = 3;
    Object link = "link";

    static native void nothing();
    static native int sum(int left, int right);
    static native double mix(int a, long b, double c, float d, int e, long f, double g, int h, int j, long k);
    native Object same(Object argument);
    synchronized native int locked();
    native long fields();
    native long callMethods();
    static native long callStaticMethods();
    static native Object create();
    static native long region(byte[] bytes, int length);
    static native long elements(int[] values);
    static native long critical(byte[] bytes);
    static native byte[] newBytes(int length);
    static native long objectElements(Object[] objects);
    static native long utf(String text);
    static native long chars(String text);
    static native String newWideString(int length);
    static native String newString(int length);
    static native long localReferences(Object object, int count);
    static native long globalReferences(Object object, int count);
    static native long weakReferences(Object object);
    static native long address(ByteBuffer buffer);
    static native ByteBuffer wrap();
    static native void fail();
    static native long catchFailure();
    static native long lookUp();
    static native long inspect(Object object);
    static native long monitors(Object object);
    static native long register();
    static native long attach();

    int next(int value) {
        return value + count;
    }

    static long join(Object object, long number, double fraction) {
        return object == null ? 0 : number + (long) fraction;
    }

    static void refuse() {
        throw new IllegalStateException();
    }

    public static void main(String[] arguments) throws Throwable {
        System.loadLibrary("Native");
        Native object = new Native();
        time("call, no arguments", i -> { nothing(); return i; });
        time("call, two ints", i -> sum(i, 1));
        time("call, ten numbers", i -> (long) mix(i, 2, 3, 4, 5, 6, 7, 8, 9, 10));
        time("call, an object in and out", i -> object.same(object) == object ? 1 : 0);
        time("call, synchronized", i -> object.locked());
        time("get and set fields x100", i -> object.fields());
        time("CallIntMethod x100", i -> object.callMethods());
        time("CallStaticLongMethod x100", i -> callStaticMethods());
        time("NewObject", i -> ((Native) create()).count);
        for (int size : new int[] {16, 16_384}) {
            byte[] bytes = new byte[size];
            int[] values = new int[size];
            String text = "abcdefgh".repeat(size / 8);
            time("array region in and out, " + size, i -> region(bytes, size));
            time("array elements, " + size, i -> elements(values));
            time("NewByteArray, " + size, i -> newBytes(size).length);
            time("GetStringUTFChars, " + size, i -> utf(text));
            time("GetStringChars, " + size, i -> chars(text));
            time("NewString, " + size, i -> newWideString(size).length());
            time("NewStringUTF, " + size, i -> newString(size).length());
        }
        byte[] bytes = new byte[1024];
        Object[] objects = new String[100];
        java.util.Arrays.fill(objects, "element");
        ByteBuffer buffer = ByteBuffer.allocateDirect(64);
        time("critical array", i -> critical(bytes));
        time("object array elements x100", i -> objectElements(objects));
        time("local references x100", i -> localReferences(object, 100));
        time("local references x100000", i -> localReferences(object, 100_000));
        time("global references x100", i -> globalReferences(object, 100));
        time("global references x100000", i -> globalReferences(object, 100_000));
        time("weak references x100", i -> weakReferences(object));
        time("GetDirectBufferAddress", i -> address(buffer));
        time("NewDirectByteBuffer", i -> wrap().capacity());
        time("ThrowNew", i -> {
            try {
                fail();
                return 0;
            } catch (IllegalArgumentException thrown) {
                return 1;
            }
        });
        time("catch an exception in C", i -> catchFailure());
        time("FindClass, GetMethodID and GetFieldID", i -> lookUp());
        time("GetObjectClass, IsInstanceOf and ExceptionCheck x100", i -> inspect(object));
        time("MonitorEnter x100", i -> monitors(object));
        time("attach and detach a thread", i -> attach());
        time("RegisterNatives", i -> register());
    }
}

package collectors.support;

import static support.Check.*;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import support.Classes;

/** Concurrent cycles alone clear references, run finalizers and unload classes. */
public final class Unreachable {
    static volatile Object revived;

    static final class Finalizable {
        final int[] contents = {42};

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() { revived = this; }
    }

    static Object instanceOfNewClass() throws Exception {
        Classes loader = new Classes();
        loader.add(Classes.V11, Classes.ACC_PUBLIC, "Passing", Classes.OBJECT);
        return loader.loadClass("Passing").getConstructor().newInstance();
    }

    public static void main(String[] arguments) throws Exception {
        Object[] held = {new Object(), new Finalizable(), ("not " + arguments.length).intern(), instanceOfNewClass()};
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> weak = new WeakReference<>(held[0], queue), phantom = new PhantomReference<>(held[1], queue);
        Reference<Object> string = new WeakReference<>(held[2]), type = new WeakReference<>(held[3].getClass());
        for (int count = 0; count < 8; count++) System.gc();
        that(!weak.refersTo(null) && !string.refersTo(null) && !type.refersTo(null) && revived == null);

        java.util.Arrays.fill(held, null);
        collectUntil(() -> revived != null && weak.refersTo(null) && string.refersTo(null) && type.refersTo(null));
        same(weak, queue.remove());
        equal(42, ((Finalizable) revived).contents[0]);
        that(!phantom.refersTo(null));
        revived = null;
        collectUntil(() -> queue.poll() == phantom);
    }
}

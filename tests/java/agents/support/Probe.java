package agents.support;

import static support.Check.*;

import cezve.InvisibleHeap;

/** Runs with Probe.c as its agent, which keeps a journal of events. */
public class Probe {
    static final int METHOD_ENTRY = 65, METHOD_EXIT = 66, MONITOR_WAIT = 73, COLLECTION_FINISH = 82;

    static native String journal();
    static native void report(Thread thread, int event, boolean isOn);
    static native void awaitFrame(int depth);
    static native void tag(Object object, long tag);
    static native Object tagged(long tag);
    static native void collect();
    static native long sumOfFields(Class<?> type, Object start);
    static native void misuse(Thread unstarted);

    static final class Link {
        int low, high;
        Link next;

        Link(int low, int high, Link next) {
            this.low = low;
            this.high = high;
            this.next = next;
        }

        int low() { return low; }
    }

    static int traced(Link link) {
        try {
            return link.low() + Math.max(1, 2) + link.next.low();
        } catch (NullPointerException exception) {
            return -1;
        }
    }

    static void calls() {
        Link link = new Link(1, 2, new Link(3, 4, null));
        Thread self = Thread.currentThread();
        for (int round = 0; round < 3000; round++) traced(link);
        report(self, METHOD_EXIT, true);
        report(self, METHOD_ENTRY, true);
        traced(link);
        report(self, METHOD_EXIT, false);
        report(self, METHOD_ENTRY, false);
        equal("<report <report >traced >low <low >max <max >low <low <traced >report >report ", journal());
    }

    static void awaited(boolean isArmed, RuntimeException exception) {
        if (isArmed) awaitFrame(1);
        if (exception != null) throw exception;
    }

    static void framePops() {
        for (int round = 0; round < 3000; round++) awaited(false, null);
        awaited(true, null);
        awaited(false, null);
        thrown(IllegalStateException.class, () -> awaited(true, new IllegalStateException()));
        equal("popped:awaited thrown:awaited ", journal());
    }

    static void tags() throws InterruptedException {
        Object kept = new Object();
        tag(new Object(), 1);
        tag(kept, 2);
        report(null, COLLECTION_FINISH, true);
        collect();
        report(null, COLLECTION_FINISH, false);
        StringBuilder events = new StringBuilder();
        eventually(() -> events.append(journal()).indexOf("freed1") >= 0);
        that(events.indexOf("collection") >= 0 && events.indexOf("freed?") < 0);
        same(null, tagged(1));
        same(kept, tagged(2));
        tag(kept, 0);
    }

    // Each field counts by its number.
    static void heap() {
        Link chain = new Link(1, 10, new Link(100, 1000, null)), apart = new Link(10000, 0, null);
        collect();
        equal(2121, sumOfFields(Link.class, chain));
        equal(12121, sumOfFields(Link.class, null));
        equal(10001, chain.low + apart.low);
    }

    static void invisibleHeap() throws InterruptedException {
        Link chain = new Link(1, 10, new Link(100, 1000, null));
        tag(chain, 2);
        tag(chain.next, 1);
        InvisibleHeap.hide(chain);
        chain.next = new Link(10000, 0, null);
        same(chain, tagged(2));
        equal(10021, sumOfFields(Link.class, chain));
        InvisibleHeap.reveal(chain);
        StringBuilder events = new StringBuilder();
        eventually(() -> events.append(journal()).indexOf("freed1") >= 0);
        same(chain, tagged(2));
        equal(10021, sumOfFields(Link.class, null));
        tag(chain, 0);
    }

    static synchronized void waiting() throws InterruptedException {
        report(Thread.currentThread(), MONITOR_WAIT, true);
        Probe.class.wait(1);
        equal("wait ", journal());
    }

    public static void main(String[] arguments) throws InterruptedException {
        equal("a=b start init load prepare ", journal());
        misuse(new Thread());
        calls();
        framePops();
        tags();
        heap();
        invisibleHeap();
        waiting();
    }
}

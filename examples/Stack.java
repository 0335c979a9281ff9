/*
 * Frames, objects, a collection and an exception, in a program that is small enough to step through.
 *
 * $ cezve trace -o trace.html Stack.java
 *   Wrote ... steps to trace.html
 */
public class Stack {
    static int created;

    record Node(long value, Node next) {}

    Node top;

    void push(long value) {
        top = new Node(value, top);
        created++;
    }

    long pop() {
        if (top == null) throw new IllegalStateException("empty");
        long value = top.value();
        top = top.next();
        return value;
    }

    public static void main(String[] arguments) {
        Stack stack = new Stack();
        for (int number = 1; number <= 3; number++) stack.push(number * 10);
        System.out.println("popped " + stack.pop());
        System.gc();
        try {
            new Stack().pop();
        } catch (IllegalStateException problem) {
            System.out.println(problem.getMessage());
        }
    }
}

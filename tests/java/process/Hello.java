package process;

/** The least that a VM must do. */
public class Hello {
    public static void main(String[] arguments) {
        System.out.println("Hello, world");  // Needs no invokedynamic.
    }
}
// expect: Hello, world

/** Start-up and nothing else. */
public class Hello {
    public static void main(String[] arguments) { System.out.println("Hello, world"); }
}

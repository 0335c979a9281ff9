package exceptions;

import static support.Check.*;

// flags: -XX:+UnlockDiagnosticVMOptions -XX:+ShowHiddenFrames

public class HiddenFrames {
    public static void main(String[] arguments) {
        Runnable lambda = () -> that(new Throwable().getStackTrace()[1].getClassName().contains("$$Lambda"));
        lambda.run();
    }
}

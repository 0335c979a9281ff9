package library;

import static support.Check.*;

import java.security.*;

/** AccessController finds the protection domains on the stack, down to the first privileged frame. */
@SuppressWarnings("removal")
public class AccessContexts {
    static final Permission EXIT = new RuntimePermission("exitVM.0");  // The class path's domain has it.
    static final AccessControlContext POWERLESS =
            new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, new Permissions())});

    static boolean mayExit() {
        try {
            AccessController.checkPermission(EXIT);
            return true;
        } catch (AccessControlException denied) {
            return false;
        }
    }

    public static void main(String[] arguments) throws Throwable {
        PrivilegedAction<Boolean> ask = AccessContexts::mayExit, askPrivileged = () -> AccessController.doPrivileged(ask);
        thrown(AccessControlException.class, () -> AccessController.checkPermission(new AllPermission()));
        hot(() -> {
            that(mayExit());
            that(AccessController.doPrivileged(askPrivileged, POWERLESS));
            that(!AccessController.doPrivileged(ask, POWERLESS));
        });
        PrivilegedAction<Thread> spawn = () -> start(() -> that(!mayExit()));
        AccessController.doPrivileged(spawn, POWERLESS).join();
    }
}

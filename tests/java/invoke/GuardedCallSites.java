package invoke;

import java.lang.invoke.MethodHandles;
import java.security.Permission;
import java.util.function.Supplier;

/** Call sites are linked, and the first method handle is made, inside a check of the program's own security manager. */
// expect: checked createClassLoader 17
@SuppressWarnings("removal")
public class GuardedCallSites {
    static Supplier<String> checked = () -> "nothing";

    public static void main(String[] arguments) {
        System.setSecurityManager(new SecurityManager() {
            @Override
            public void checkPermission(Permission permission) {
                String name = permission.getName();
                checked = () -> "checked " + name + " " + name.length();
                MethodHandles.constant(String.class, checked.get());
            }
        });
        new ClassLoader() {};
        System.out.println(checked.get());
    }
}

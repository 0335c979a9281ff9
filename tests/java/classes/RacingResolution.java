package classes;

import static jdk.internal.org.objectweb.asm.Opcodes.*;
import static support.Check.*;
import static support.Classes.OBJECT;

import java.util.concurrent.CountDownLatch;
import jdk.internal.org.objectweb.asm.Type;
import support.Classes;

/** JVMS 5.4.3: once resolution has failed in one thread, it fails in a slower one that could have succeeded. */
public class RacingResolution {
    static final CountDownLatch asked = new CountDownLatch(1), failed = new CountDownLatch(1);

    static class Fickle extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        Class<?> define(Classes.Definition definition) {
            byte[] bytes = definition.writer.toByteArray();
            return defineClass(null, bytes, 0, bytes.length);
        }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.equals("Wanted")) return super.loadClass(name);
            if (asked.getCount() == 0) throw new ClassNotFoundException(name);
            asked.countDown();
            try {
                failed.await();
            } catch (InterruptedException interruption) {
                throw fail("interrupted");
            }
            return define(new Classes.Definition(V11, ACC_PUBLIC, name, OBJECT));
        }
    }

    public static void main(String[] arguments) throws Throwable {
        Class<?> user = new Fickle().define(new Classes.Definition(V11, ACC_PUBLIC, "User", OBJECT).run("()V", code -> {
            code.visitLdcInsn(Type.getObjectType("Wanted"));
            code.visitInsn(RETURN);
        }));
        Action expectFailure = () -> {
            Throwable wrapper = thrown(java.lang.reflect.InvocationTargetException.class,
                    () -> user.getMethod("run").invoke(null));
            same(NoClassDefFoundError.class, wrapper.getCause().getClass());
        };
        Thread slow = start(expectFailure);
        asked.await();
        expectFailure.run();
        failed.countDown();
        slow.join();
    }
}

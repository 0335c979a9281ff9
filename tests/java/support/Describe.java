package support;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.util.StringJoiner;

/** Answers each argument with a fact about the VM, or else with the system property of that name. */
public class Describe {
    public static void main(String[] questions) {
        StringJoiner answers = new StringJoiner("|");
        for (String question : questions) answers.add(String.valueOf(answer(question)));
        System.out.println(answers);
    }

    private static Object answer(String question) {
        return switch (question) {
            // In megabytes, rounded up to a power of two: the reported maximum leaves out a survivor space.
            case "heap" -> Long.highestOneBit((Runtime.getRuntime().maxMemory() >> 20) - 1) * 2;
            case "processors" -> Runtime.getRuntime().availableProcessors();
            case "shared-box" -> Integer.valueOf(1000) == Integer.valueOf(1000);
            case "has-code" -> ManagementFactory.getMemoryPoolMXBeans().stream()
                    .anyMatch(pool -> pool.getName().equals("CodeCache") && pool.getUsage().getUsed() > 0);
            case "assertions" -> Describe.class.desiredAssertionStatus();
            case "system-assertions" -> Object.class.desiredAssertionStatus();
            case "open" -> Object.class.getModule().isOpen("java.lang", Describe.class.getModule());
            case "collect" -> {
                System.gc();
                yield "collected";
            }
            case "verbose-loading" -> {
                ClassLoadingMXBean bean = ManagementFactory.getClassLoadingMXBean();
                boolean wasVerbose = bean.isVerbose();
                bean.setVerbose(true);
                yield "verbose " + wasVerbose + ", then " + bean.isVerbose();
            }
            case "exhaust" -> new long[1 << 28];
            case "open-files" ->
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getMaxFileDescriptorCount();
            default -> System.getProperty(question);
        };
    }
}

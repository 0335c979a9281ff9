import static harness.Commands.*;
import static harness.Sweep.*;

import java.io.*;

/** Each JDK's tools against a VM of that JDK, and the cezve command at two sizes, by the unit. */
public class Tools {
    static final String CLASSES = System.getProperty("java.class.path");

    interface Visit {
        void to(long process) throws Throwable;
    }

    static void withSubject(int orders, int threads, Visit visit) throws Throwable {
        String line = "java -Xms1g -Xmx1g -cp " + CLASSES + " harness.Subject " + orders + " " + threads;
        Process subject = command(line).start();
        try (OutputStream input = subject.getOutputStream()) {
            subject.getInputStream().read();
            run("jcmd " + subject.pid() + " GC.run");
            visit.to(subject.pid());
        }
        subject.waitFor();
    }

    static void timeHeapTools(long process, int objects) throws Throwable {
        job("jmap -dump, objects: " + objects, 1,
            run -> run("jmap -dump:file=dump" + objects + "-" + run + " " + process));
        if (exists("cezve")) job("cezve heap, by the object: " + objects, objects, run -> run("cezve heap " + process));
    }

    static void timeOwnCommands() throws Throwable {
        timeCommand("cezve home", "cezve home");
        timeCommand("cezve layout", "cezve layout java.util.HashMap");
        timeCommand("cezve cache", "cezve cache");
        for (int steps : new int[] {300, 1500}) {
            String trace = "cezve trace -o trace.html --limit " + steps + " -cp " + CLASSES + " harness.Subject 200 0";
            job("cezve trace, by the step: " + steps, steps, run -> run(trace));
        }
    }

    public static void main(String[] arguments) throws Throwable {
        withSubject(20_000, 10, process -> {
            timeCommand("jps", "jps -l");
            timeCommand("jstat", "jstat -gcutil " + process);
            timeCommand("jinfo", "jinfo " + process);
            timeCommand("jcmd", "jcmd " + process + " GC.heap_info");
            timeCommand("jstack, threads: 10", "jstack -l " + process);
            timeHeapTools(process, 120_000);
        });
        withSubject(300_000, 2000, process -> {
            timeCommand("jstack, threads: 2000", "jstack -l " + process);
            timeCommand("jmap -histo, objects: 1800000", "jmap -histo " + process);
            timeHeapTools(process, 1_800_000);
        });
        if (exists("cezve")) timeOwnCommands();
    }
}

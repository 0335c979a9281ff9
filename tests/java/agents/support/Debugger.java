package agents.support;

import static support.Check.*;

import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.util.*;

/** Takes Debuggee through its scenes with the JDK's debugger interface. The arguments are the debuggee's options. */
public class Debugger {
    static VirtualMachine vm;
    static EventRequestManager requests;
    static ClassType debuggee;
    static ThreadReference main;

    static Process launch(String[] options) throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(each -> each.name().equals("com.sun.jdi.SocketListen")).findAny().orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("localAddress").setValue("127.0.0.1");
        arguments.get("timeout").setValue("60000");
        String port = connector.startListening(arguments).replaceAll(".*:", "");
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-cp",
                System.getProperty("java.class.path"), "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + port));
        command.addAll(List.of(options));
        command.add(Debuggee.class.getName());
        Process process = new ProcessBuilder(command).inheritIO().start();
        vm = connector.accept(arguments);
        requests = vm.eventRequestManager();
        main = ((VMStartEvent) vm.eventQueue().remove().eventIterator().next()).thread();
        return process;
    }

    static <T extends Event> T next(Class<T> kind) throws InterruptedException {
        vm.resume();
        return kind.cast(vm.eventQueue().remove().eventIterator().next());
    }

    static <T extends Event> T once(Class<T> kind, EventRequest request) throws InterruptedException {
        request.enable();
        T event = next(kind);
        requests.deleteEventRequest(request);
        return event;
    }

    static Method method(ReferenceType type, String name) { return type.methodsByName(name).get(0); }

    static ReferenceType point() { return vm.classesByName(Debuggee.Point.class.getName()).get(0); }

    static void awaitPause() throws InterruptedException {
        equal("pause", next(BreakpointEvent.class).location().method().name());
    }

    static StackFrame frameOf(ThreadReference thread, String name) throws IncompatibleThreadStateException {
        return thread.frames().stream().filter(frame -> frame.location().method().name().equals(name)).findFirst().orElseThrow();
    }

    static Value local(StackFrame frame, String name) throws AbsentInformationException {
        return frame.getValue(frame.visibleVariableByName(name));
    }

    static String step(int size, int depth) throws InterruptedException {
        return once(StepEvent.class, requests.createStepRequest(main, size, depth)).location().method().name();
    }

    static void breakpoints() throws Exception {
        awaitPause();
        once(BreakpointEvent.class, requests.createBreakpointRequest(method(point(), "x").location()));
        equal("4", main.frame(0).thisObject().getValue(point().fieldByName("x")).toString());
        once(BreakpointEvent.class, requests.createBreakpointRequest(method(debuggee, "twice").location()));
        equal("inlining", main.frame(1).location().method().name());
        equal("42", debuggee.invokeMethod(main, method(debuggee, "twice"), List.of(vm.mirrorOf(21)), 0).toString());
        awaitPause();
    }

    static void locals() throws Exception {
        awaitPause();
        StackFrame frame = frameOf(main, "holding");
        equal(7 + (1L << 40), ((LongValue) local(frame, "dead")).value());
        equal(3.5, ((DoubleValue) local(frame, "half")).value());
        ObjectReference unescaped = (ObjectReference) local(frame, "unescaped");
        equal(unescaped, local(frame, "alias"));
        unescaped.setValue(point().fieldByName("x"), vm.mirrorOf(100));
        frame.setValue(frame.visibleVariableByName("changed"), vm.mirrorOf(1000));
        equal("1000", local(frame, "changed").toString());
    }

    static void popping() throws Exception {
        awaitPause();
        main.popFrames(frameOf(main, "popped"));
        that(main.frame(0).location().method().name().startsWith("lambda$popping"));
    }

    static void returningEarly() throws Exception {
        awaitPause();
        while (!step(StepRequest.STEP_LINE, StepRequest.STEP_OUT).equals("cutShort")) continue;
        equal(List.of(debuggee.classObject()), main.ownedMonitors());
        main.forceEarlyReturn(vm.mirrorOf(42));
    }

    static void watches() throws Exception {
        awaitPause();
        Field total = debuggee.fieldByName("total");
        AccessWatchpointEvent read = once(AccessWatchpointEvent.class, requests.createAccessWatchpointRequest(total));
        equal("adding", read.location().method().name());
        var write = once(ModificationWatchpointEvent.class, requests.createModificationWatchpointRequest(total));
        equal(Debuggee.WARM + 1, ((IntegerValue) write.valueToBe()).value());
    }

    // The interpreter would run both Object's constructor and the getter without a frame.
    static void stepping() throws Exception {
        awaitPause();
        while (!step(StepRequest.STEP_LINE, StepRequest.STEP_OUT).equals("building")) continue;
        List<String> visited = new ArrayList<>();
        while (!visited.contains("Point.x@4")) {
            step(StepRequest.STEP_MIN, StepRequest.STEP_INTO);
            Location location = main.frame(0).location();
            String type = location.declaringType().name().replaceAll(".*[.$]", "");
            if (!type.equals("Debuggee")) visited.add(type + "." + location.method().name() + "@" + location.codeIndex());
        }
        equal("[Point.<init>@0, Point.<init>@1, Object.<init>@0, Point.<init>@4, Point.<init>@5, Point.<init>@6, "
                + "Point.<init>@9, Point.x@0, Point.x@1, Point.x@4]", visited.toString());
    }

    static void suspension() throws Exception {
        awaitPause();
        ThreadReference spinner = vm.allThreads().stream().filter(each -> each.name().equals("spinner")).findAny().orElseThrow();
        ObjectReference lock = (ObjectReference) debuggee.getValue(debuggee.fieldByName("LOCK"));
        equal(spinner, lock.owningThread());
        Value total = debuggee.getValue(debuggee.fieldByName("total"));
        List<ObjectReference> points = point().instances(0);
        equal(total, debuggee.getValue(debuggee.fieldByName("total")));

        ArrayReference kept = (ArrayReference) debuggee.getValue(debuggee.fieldByName("kept"));
        that(points.containsAll(kept.getValues()));
        equal(List.of(kept), ((ObjectReference) kept.getValue(0)).referringObjects(0));
        debuggee.setValue(debuggee.fieldByName("isSpinning"), vm.mirrorOf(false));
    }

    // Only the thread that prepares the class is held, and yet another cannot slip past the breakpoint that is set then.
    static void preparation() throws Exception {
        awaitPause();
        ClassPrepareRequest request = requests.createClassPrepareRequest();
        request.addClassFilter(Debuggee.Contested.class.getName());
        request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
        ReferenceType contested = once(ClassPrepareEvent.class, request).referenceType();
        debuggee.setValue(debuggee.fieldByName("mayRace"), vm.mirrorOf(true));
        Thread.sleep(50);
        once(BreakpointEvent.class, requests.createBreakpointRequest(method(contested, "run").location()));
    }

    static void unfinishedString() throws Exception {
        awaitPause();
        ReferenceType string = vm.classesByName("java.lang.String").get(0);
        once(BreakpointEvent.class, requests.createBreakpointRequest(string.methodsByName("<init>", "([C)V").get(0).location()));
        equal("", ((StringReference) main.frame(0).thisObject()).value());
    }

    static void exceptions() throws Exception {
        awaitPause();
        for (String expected : List.of("java.lang.IllegalStateException", "java.lang.ArithmeticException")) {
            ExceptionRequest request = requests.createExceptionRequest(null, true, true);
            request.addClassFilter(debuggee);
            ExceptionEvent event = once(ExceptionEvent.class, request);
            equal(expected, event.exception().referenceType().name());
            equal("catching", event.catchLocation().method().name());
        }
    }

    public static void main(String[] options) throws Exception {
        Process process = launch(options);
        try {
            equal(1, vm.classesByName("java.lang.NullPointerException").size());
            ClassPrepareRequest preparation = requests.createClassPrepareRequest();
            preparation.addClassFilter(Debuggee.class.getName());
            debuggee = (ClassType) once(ClassPrepareEvent.class, preparation).referenceType();
            requests.createBreakpointRequest(method(debuggee, "pause").location()).enable();
            breakpoints();
            locals();
            popping();
            returningEarly();
            watches();
            stepping();
            suspension();
            preparation();
            unfinishedString();
            exceptions();
            next(VMDeathEvent.class);
            equal(0, process.waitFor());
        } finally {
            process.destroyForcibly();
        }
    }
}

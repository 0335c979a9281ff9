// The process is already broken, so any step may fault again. Each section is written as soon as it is made, and a
// fault within one skips to the next.
#include "vm/crash_report.h"

#include "base/options.h"
#include "code/code_cache.h"
#include "heap/access.h"
#include "jdk/memory_fault.h"
#include "os/shell.h"
#include "os/virtual_memory.h"
#include "os/x86_64/signal_context.h"
#include "runtime/backtrace.h"
#include "runtime/input_arguments.h"
#include "runtime/java_thread.h"
#include "runtime/properties.h"
#include "runtime/strings.h"
#include "service/service.h"
#include "thread/frame_iterator.h"
#include "thread/x86_64/transfer.h"
#include "vm/command_line.h"

#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_NATIVE_FRAMES = 64, MOST_JAVA_FRAMES = 256, SECONDS_ALLOWED = 20 };

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

typedef struct {
    int descriptor;
    const siginfo_t *signal;
    const ucontext_t *context;
} Report;

static pid_t reporter;
static sigjmp_buf next_section;

static const Code *interrupted_code(const Report *report) {
    void *pc = signal_context_pc(report->context);
    return code_cache_contains(pc) ? code_at(pc) : NULL;
}

static bool is_native_stack_overflow(const Report *report) {
    const Thread *thread = current_thread();
    char *sp = signal_context_sp(report->context);
    return thread && report->signal->si_signo == SIGSEGV && sp < thread->native_stack_limit &&
           sp > thread->native_stack_limit - MB &&
           labs(sp - (char *)report->signal->si_addr) < (long)(16 * OS_PAGE_SIZE) &&
           (sp > thread->stack_base || sp < (char *)thread->stack_floor);
}

static void write_signal(const Report *report) {
    void *pc = signal_context_pc(report->context);
    dprintf(report->descriptor,
            "# Cezve " CEZVE_VERSION " has crashed: %s at pc %p, address %p, process %d, thread %d\n# In ",
            strsignal(report->signal->si_signo), pc, report->signal->si_addr, getpid(), gettid());
    const Code *code = interrupted_code(report);
    if (code)
        dprintf(report->descriptor, "the compiled code of %s\n", method_external_name(code->method).text);
    else
        backtrace_symbols_fd(&pc, 1, report->descriptor);
    if (is_native_stack_overflow(report)) dprintf(report->descriptor, "# The native stack has overflowed\n");
}

static void write_registers(const Report *report) {
    dprintf(report->descriptor, "\nRegisters:\n");
    signal_context_print(report->descriptor, report->context);
}

// Code is described only where it calls, so its position and what it has inlined are unknown. Its callers can be found
// unless it is still building its frame, or already taking it down.
static void write_interrupted_frame(const Report *report, Thread *thread, const Code *code) {
    dprintf(report->descriptor, "\tin %s [compiled]\n", method_external_name(code->method).text);
    Value *end = (Value *)((char *)signal_context_sp(report->context) + code->frame_size);
    const void *caller = (const void *)end->bits;
    if (code_cache_contains(caller) || caller == return_to_interpreter || caller == return_to_invalidated_frame)
        thread->compiled_top = end;
}

static void write_java_frames(const Report *report) {
    Thread *thread = current_thread();
    if (!thread || !thread->java_thread) return;
    dprintf(report->descriptor, "\nJava frames of \"%s\":\n", java_thread_name(thread->java_thread));
    if (interrupted_code(report)) write_interrupted_frame(report, thread, interrupted_code(report));
    int count = 0;
    for (JavaFrame frame = java_frame_top(thread); frame.method && count++ < MOST_JAVA_FRAMES;
         java_frame_next(&frame)) {
        TEXT_SCOPE(text);
        frame_print(&text, frame.method, frame.bci);
        dprintf(report->descriptor, "\tat %s%s\n", text_string(&text),
                frame.physical.kind == FRAME_COMPILED ? " [compiled]" : "");
    }
}

static void write_native_frames(const Report *report) {
    void *frames[MOST_NATIVE_FRAMES];
    dprintf(report->descriptor, "\nNative frames:\n");
    int count = backtrace(frames, MOST_NATIVE_FRAMES), first = 0;
    // The youngest are those of this handler.
    while (first < count && frames[first] != signal_context_pc(report->context)) first++;
    if (first == count) first = 0;
    backtrace_symbols_fd(frames + first, count - first, report->descriptor);
}

static void write_command_line(const Report *report) {
    const char *command = property_get("sun.java.command");
    dprintf(report->descriptor, "\nJDK: %s\nCommand: %s\nOptions:\n", property_get("java.home"),
            command ? command : "");
    VECTOR_FOR_EACH(&input_arguments, argument) dprintf(report->descriptor, "\t%s\n", *argument);
}

static void write_section(void (*section)(const Report *), const Report *report) {
    if (sigsetjmp(next_section, true))
        dprintf(report->descriptor, "[the rest of this section could not be read]\n");
    else
        section(report);
}

// Never follows a link or overwrites a file, since the folder may be shared.
static int create_report_file(char *path, size_t size) {
    const char *patterns[] = {options.error_file, "cezve_error_%p.log", "/tmp/cezve_error_%p.log"};
    for (size_t index = 0; index < COUNT_OF(patterns); index++) {
        if (!patterns[index] || !os_expand_process_id(patterns[index], path, size)) continue;
        int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (descriptor >= 0) return descriptor;
    }
    return -1;
}

static void on_fatal_signal(int number, siginfo_t *info, void *context) {
    if (number == SIGBUS && info->si_code == BUS_ADRERR && memory_fault_recover(context)) return;
    pid_t earlier = 0;
    if (!COMPARE_AND_SET(&reporter, &earlier, gettid())) {
        if (earlier == gettid()) siglongjmp(next_section, 1);
        for (;;) pause();
    }
    // The broken thread may hold a lock that a section needs.
    alarm(SECONDS_ALLOWED);
    Report report = {STDERR_FILENO, info, context};
    write_section(write_signal, &report);

    static char path[PATH_MAX];
    int descriptor = create_report_file(path, sizeof path);
    if (descriptor >= 0) {
        dprintf(STDERR_FILENO, "# The report is in %s\n", path);
        report.descriptor = descriptor;
        write_section(write_signal, &report);
    }
    void (*const sections[])(const Report *) = {write_java_frames, write_native_frames, write_registers,
                                                write_command_line};
    for (size_t index = 0; index < COUNT_OF(sections); index++) write_section(sections[index], &report);

    alarm(0);
    service_abandon();
    if (options.on_error) os_run_error_command(options.on_error);
    if (host_hooks.abort) host_hooks.abort();
    (void)signal(SIGABRT, SIG_DFL);
    abort();
}

void crash_report_install(void) {
    struct sigaction action = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    for (size_t index = 0; index < COUNT_OF(fatal_signals); index++) {
        // A program that embeds the VM, or a sanitizer, may have handlers of its own.
        struct sigaction earlier;
        if (!sigaction(fatal_signals[index], &action, &earlier) && earlier.sa_handler != SIG_DFL)
            sigaction(fatal_signals[index], &earlier, NULL);
    }
}

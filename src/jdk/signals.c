#include "jdk/signals.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "base/log.h"
#include "base/options.h"
#include "jdk/entry.h"
#include "jdk/invocation.h"
#include "os/thread.h"
#include "runtime/calls.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "service/service.h"

// How the library names handlers, beside SIG_DFL, SIG_IGN and the addresses of native ones.
#define JAVA_HANDLER ((void *)2)
#define SIGNAL_IS_RESERVED ((void *)-1)

static uint32_t pending[NSIG];
static uint32_t arrivals;  // A futex word.

static void note_signal(int signal) {
    int saved_errno = errno;
    __atomic_add_fetch(&pending[signal], 1, __ATOMIC_SEQ_CST);
    __atomic_add_fetch(&arrivals, 1, __ATOMIC_SEQ_CST);
    os_futex_wake_one(&arrivals);
    errno = saved_errno;
}

// This thread has to exist anyway, so it also keeps the time after which a run no longer counts as brief.
static int await_signal(void) {
    static bool is_announced;
    for (;;) {
        uint32_t seen = LOAD_ACQUIRE(&arrivals);
        for (int signal = 1; signal < NSIG; signal++) {
            if (!LOAD_ACQUIRE(&pending[signal])) continue;
            __atomic_sub_fetch(&pending[signal], 1, __ATOMIC_SEQ_CST);
            return signal;
        }
        if (os_futex_wait(&arrivals, seen, is_announced ? -1 : SERVICE_DELAY)) continue;
        java_threads_start_postponed();
        is_announced = service_announce();
    }
}

static void print_state(JNIEnv *env) {
    ENTER_VM(env);
    service_print_state(thread);
}

static void dispatch_to_java(JNIEnv *env, int signal) {
    ENTER_VM(env);
    Class *class = require_boot_class(thread, "jdk/internal/misc/Signal");
    if (class && call_static(thread, class, "dispatch", "(I)V", ARGUMENTS(int_value(signal)), NULL)) return;
    log_warning("Exception %s occurred dispatching signal %d to handler: the VM may need to be forcibly terminated",
                external_name(class_of(take_pending_exception(thread))).text, signal);
}

static void (*first_errand)(void);

static void *run_dispatcher(UNUSED void *argument) {
    if (first_errand) first_errand();
    for (JNIEnv *env = NULL;;) {
        int signal = await_signal();
        if (signal == SIGQUIT && service_admit_tool()) continue;
        if (!env) env = attach_service_thread("Signal Dispatcher");
        if (!env)
            log_warning("No memory to dispatch signal %d: the VM may need to be forcibly terminated", signal);
        else if (signal == SIGQUIT)
            print_state(env);
        else
            dispatch_to_java(env, signal);
    }
    return NULL;
}

static void start_dispatcher(void) {
    if (!os_start_thread(run_dispatcher, NULL, MB)) log_warning("The signal dispatcher could not be started");
}

static pthread_once_t dispatcher_started = PTHREAD_ONCE_INIT;

void signals_start_dispatcher(void (*errand)(void)) {
    first_errand = errand;
    pthread_once(&dispatcher_started, start_dispatcher);
}

// Returns the handler that there was, or SIGNAL_IS_RESERVED.
static void *install(int signal, void (*handler)(int)) {
    if (handler == note_signal) pthread_once(&dispatcher_started, start_dispatcher);
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, previous;
    return sigaction(signal, &action, &previous) == 0 ? (void *)previous.sa_handler : SIGNAL_IS_RESERVED;
}

// Unlike SIG_IGN, a handler is not inherited by the programs that the VM runs.
static void discard_signal(UNUSED int signal) {}

void signals_initialize(void) {
    install(SIGPIPE, discard_signal);
    install(SIGXFSZ, discard_signal);
    if (options.reduce_signal_usage) return;
    install(SIGQUIT, note_signal);

    // A parent VM leaves SIGQUIT blocked in the processes that it starts.
    sigset_t quit;
    sigemptyset(&quit);
    sigaddset(&quit, SIGQUIT);
    pthread_sigmask(SIG_UNBLOCK, &quit, NULL);
}

static bool is_shutdown_signal(int signal) { return signal == SIGHUP || signal == SIGINT || signal == SIGTERM; }

static bool is_ignored(int signal) {
    struct sigaction action;
    return sigaction(signal, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

EXPORT void *JVM_RegisterSignal(jint signal, void *handler) {
    if (signal == SIGQUIT || signal == SIGFPE || signal == SIGILL || signal == SIGSEGV) return SIGNAL_IS_RESERVED;
    if (is_shutdown_signal(signal)) {
        if (options.reduce_signal_usage) return SIGNAL_IS_RESERVED;
        if (is_ignored(signal)) return SIG_IGN;  // As under nohup.
    }
    void *previous = install(signal, handler == JAVA_HANDLER ? note_signal : (void (*)(int))handler);
    return previous == note_signal ? JAVA_HANDLER : previous;
}

EXPORT jboolean JVM_RaiseSignal(jint signal) {
    if (options.reduce_signal_usage && (is_shutdown_signal(signal) || signal == SIGQUIT)) return JNI_FALSE;
    if (is_shutdown_signal(signal) && is_ignored(signal)) return JNI_FALSE;
    raise(signal);
    return JNI_TRUE;
}

// The name lacks its "SIG".
EXPORT jint JVM_FindSignal(const char *name) {
#define ROW(name) \
    { #name, SIG##name }
    static const struct {
        char name[7];
        uint8_t number;
    } signals[] = {
        ROW(HUP),  ROW(INT),  ROW(TERM), ROW(QUIT), ROW(ILL),    ROW(TRAP),   ROW(ABRT),  ROW(IOT),  ROW(BUS),
        ROW(FPE),  ROW(KILL), ROW(USR1), ROW(SEGV), ROW(USR2),   ROW(PIPE),   ROW(ALRM),  ROW(CHLD), ROW(CLD),
        ROW(CONT), ROW(STOP), ROW(TSTP), ROW(TTIN), ROW(TTOU),   ROW(URG),    ROW(XCPU),  ROW(XFSZ), ROW(PROF),
        ROW(IO),   ROW(POLL), ROW(PWR),  ROW(SYS),  ROW(STKFLT), ROW(VTALRM), ROW(WINCH),
    };
#undef ROW
    for (size_t index = 0; index < COUNT_OF(signals); index++)
        if (strcmp(signals[index].name, name) == 0) return signals[index].number;
    return -1;
}

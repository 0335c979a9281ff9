#include "service/service.h"

#include "base/options.h"
#include "compiler/perf_map.h"
#include "heap/inspection.h"
#include "os/file.h"
#include "service/attach/listener.h"
#include "service/class_histogram.h"
#include "service/counters/file.h"
#include "service/counters/sampler.h"
#include "service/footprint.h"
#include "service/thread_dump.h"
#include "service/trace/trace.h"
#include "service/views/layout_view.h"
#include "thread/safepoint.h"

#include <unistd.h>

ServiceHooks service_hooks;

static uint32_t is_started;  // A futex word.

void service_publish_counters(Thread *thread) {
    thread_leave_running(thread, THREAD_BLOCKED);
    sampler_start();
    thread_enter_running(thread);
}

void service_start(Thread *thread) {
    if (options.print_layout_of) exit(print_layout(thread, options.print_layout_of) ? EXIT_SUCCESS : EXIT_FAILURE);
    if (options.trace_descriptor) trace_start();
    STORE_RELEASE(&is_started, true);
    os_futex_wake_all(&is_started);

    // Under -Xrs no thread waits for signals, and no tool can ask by sending one.
    if (options.reduce_signal_usage || options.start_attach_listener) {
        listener_start();
        service_publish_counters(thread);
    }
}

bool service_announce(void) {
    if (!LOAD_ACQUIRE(&is_started)) return false;
    listener_remove_stale_socket();
    if (!options.perf_disable_shared_mem) sampler_start();
    return true;
}

bool service_admit_tool(void) {
    if (!listener_is_requested()) return false;
    while (!LOAD_ACQUIRE(&is_started)) os_futex_wait(&is_started, false, -1);
    listener_start();
    return true;
}

void service_print_state(Thread *thread) {
    TEXT_SCOPE(text);
    thread_dump(thread, options.print_concurrent_locks, &text);
    heap_describe(&text);
    if (options.print_class_histogram) class_histogram(thread, true, &text);
    thread_leave_running(thread, THREAD_IN_NATIVE);
    os_write_all(STDOUT_FILENO, text_string(&text), text.length);
    thread_enter_running(thread);
}

static void print_footprint(void) {
    TEXT_SCOPE(text);
    footprint_describe(&text);
    os_write_all(STDERR_FILENO, text_string(&text), text.length);
}

void service_stop(void) {
    if (options.print_footprint) print_footprint();
    if (options.dump_perf_map_at_exit) perf_map_rewrite();
    sampler_stop();
    listener_remove_socket();
}

void service_abandon(void) {
    counter_file_remove();
    listener_remove_socket();
}

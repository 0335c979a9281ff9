#include "runtime/out_of_memory.h"

#include "base/options.h"
#include "os/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

OutOfMemoryHooks out_of_memory_hooks;

void report_out_of_memory(Thread *thread, const char *message) {
    out_of_memory_hooks.raised(thread, message);
    static bool is_reported;
    if (__atomic_exchange_n(&is_reported, true, __ATOMIC_RELAXED)) return;
    out_of_memory_hooks.first_raised(thread, message);
    if (options.on_out_of_memory_error) {
        dprintf(STDOUT_FILENO, "#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n", message,
                options.on_out_of_memory_error);
        os_run_error_command(options.on_out_of_memory_error);
    }
    if (options.crash_on_out_of_memory_error) {
        dprintf(STDOUT_FILENO, "Aborting due to java.lang.OutOfMemoryError: %s\n", message);
        abort();
    }
    if (options.exit_on_out_of_memory_error) {
        dprintf(STDOUT_FILENO, "Terminating due to java.lang.OutOfMemoryError: %s\n", message);
        out_of_memory_hooks.exiting();
        _exit(3);
    }
}

#include "service/counters/sampler.h"

#include "base/options.h"
#include "os/clock.h"
#include "os/mutex.h"
#include "os/thread.h"
#include "service/counters/file.h"
#include "service/counters/table.h"
#include "service/counters/vm_counters.h"

#include <pthread.h>

#define SAMPLER_STACK_SIZE (256 * KB)

static Mutex file_lock;
static void *published;  // NULL if there is no file.

static void *run_sampler(UNUSED void *argument) {
    os_set_thread_name("Counter sampler");
    for (uint32_t never_woken = 0;;) {
        os_futex_wait(&never_woken, 0, options.perf_data_sampling_interval * NANOSECONDS_PER_MILLISECOND);
        vm_counters_sample();
        if (published) counter_table_update_copy(published);
    }
    return NULL;
}

static void start(void) {
    vm_counters_sample();
    if (!options.perf_disable_shared_mem) {
        MUTEX_SCOPE(&file_lock);
        published = counter_file_create();
        if (published) counter_table_update_copy(published);
    }
    // Without the thread, the counters keep their first values, which is enough to find the VM and attach to it.
    os_start_thread(run_sampler, NULL, SAMPLER_STACK_SIZE);
}

void sampler_start(void) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    if (options.use_perf_data) pthread_once(&started, start);
}

void sampler_stop(void) {
    MUTEX_SCOPE(&file_lock);
    counter_file_remove();
}

#include "os/thread.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <time.h>

#include "os/clock.h"

bool os_start_thread(void *(*run)(void *argument), void *argument, size_t stack_size) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_size);
    pthread_t identifier;
    int error = pthread_create(&identifier, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return !error;
}

void os_set_thread_name(const char *name) { prctl(PR_SET_NAME, name); }

// Linux numbers a thread's clocks from its identifier. pthread_getcpuclockid gives only the one for all of its time.
int64_t os_cpu_nanoseconds_of(int32_t thread_id, bool with_system_time) {
    enum { USER_TIME = 1, SCHEDULED_TIME = 2, PER_THREAD = 4 };
    clockid_t clock =
        (clockid_t)(~(uint32_t)thread_id << 3) | PER_THREAD | (with_system_time ? SCHEDULED_TIME : USER_TIME);
    struct timespec time;
    return clock_gettime(clock, &time) == 0 ? time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec : -1;
}

#include "os/fault_guard.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

// The sanitizer clears the red zones of abandoned frames only on stacks that it knows, and leaves run on Java's.
enum { ABANDONED_SIZE = 16 * 1024 };
#define FORGET_FRAMES_BELOW(address) \
    __asan_unpoison_memory_region((void *)((uintptr_t)(address)-ABANDONED_SIZE), ABANDONED_SIZE)
#else
#define FORGET_FRAMES_BELOW(address)
#endif

// The compiler's own jumps cost a third of the C library's, which tells on short copies. They need five words.
static __thread void **volatile recovery;

bool run_guarding_faults(void (*body)(void *context), void *context) {
    void *here[5];
    // The handler blocks no signal, so there is no mask to restore.
    if (__builtin_setjmp(here)) {
        FORGET_FRAMES_BELOW(here);
        recovery = NULL;
        return false;
    }
    recovery = here;
    body(context);
    recovery = NULL;
    return true;
}

void abandon_guarded_run(void) {
    if (recovery) __builtin_longjmp(recovery, 1);
}

#include "os/fault_guard.h"

// The compiler's own jumps cost a third of the C library's, which tells on short copies. They need five words.
static __thread void **volatile recovery;

bool run_guarding_faults(void (*body)(void *context), void *context) {
    void *here[5];
    // The handler blocks no signal, so there is no mask to restore.
    if (__builtin_setjmp(here)) {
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

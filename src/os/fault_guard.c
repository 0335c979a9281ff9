#include "os/fault_guard.h"

#include <setjmp.h>

static __thread sigjmp_buf *volatile recovery;

bool run_guarding_faults(void (*body)(void *context), void *context) {
    sigjmp_buf here;
    // The handler blocks no signal, so there is no mask to restore.
    if (sigsetjmp(here, false)) {
        recovery = NULL;
        return false;
    }
    recovery = &here;
    body(context);
    recovery = NULL;
    return true;
}

void abandon_guarded_run(void) {
    if (recovery) siglongjmp(*recovery, 1);
}

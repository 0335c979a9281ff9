// null_faults.h: null checks that cost nothing until they fail.
//
// Where a guard against null comes just before an access to the object, the access does the checking. If it faults, the
// frame is deoptimized as if the guard had failed, and the method's next code tests for null like any other condition.
// Such an access has a site one byte into its instruction, where no call can return.
#pragma once

// No process can map addresses below this.
enum { NULL_PAGE_SIZE = 4096 };
enum { FAULT_SITE_OFFSET = 1 };

// Takes SIGSEGV, and passes the faults that are no null checks on to the handler that was there before.
void catch_null_faults(void);

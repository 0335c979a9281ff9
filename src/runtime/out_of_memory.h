// out_of_memory.h: what the options ask for when the heap or metaspace runs out.
#pragma once

// Called before the error is thrown. Only the first call in a process does anything, and that may not return.
void report_out_of_memory(const char *message);

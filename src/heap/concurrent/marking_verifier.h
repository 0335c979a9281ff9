// marking_verifier.h: checks a concurrent marking against a stop-the-world one that shares no tracing with it.
#pragma once

// Aborts, naming the object and its holder, unless all that can be reached counts as live, with its loader. Marking has
// just finished, and references have been processed.
void verify_marking(void);

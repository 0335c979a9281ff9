// cache.h: what the parts of `cezve cache` share. Each action returns the command's exit status.
#pragma once

#include "base/vector.h"

typedef struct {
    const char *directory;
    bool is_for_all_users;
    char **java_arguments;  // Ends with NULL.
} CacheRequest;

int show_cache(const CacheRequest *request);
int explain_run(const CacheRequest *request);

// What the VM logged about the cache in one run, without decorations.
typedef struct {
    int status;  // As a shell would give it.
    char *text;
    VECTOR(char *) lines;  // They lie in `text`.
} RunLog;

// Runs this JDK's `java` on the request's directory. `topics` is a selection of -Xlog. Prints the cause of a failure.
bool run_java(const CacheRequest *request, const char *topics, bool is_quiet, RunLog *log);
void run_log_free(RunLog *log);

// Prints a text that may hold a program's or a class's name.
void print_safely(const char *text);

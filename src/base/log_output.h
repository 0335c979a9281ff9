// log_output.h: where -Xlog's lines go, what precedes each, and how files are rotated.
#pragma once

#include "base/common.h"

#include <stdio.h>

typedef struct LogOutput {
    FILE *file;
    uint32_t decorations;  // A bit for each.
    char *path;            // NULL unless it is a regular file that rotates.
    size_t file_count, file_size, written;
} LogOutput;

// These two print the cause if they fail. The name is "stdout", "stderr" or a file's, in which %p stands for the
// process and %t for the time; the settings, which may be NULL, are as in "filecount=5,filesize=20m".
bool log_output_open(LogOutput *output, const char *name, const char *settings);
// Takes a list such as "time,level,tags".
bool log_output_decorate(LogOutput *output, const char *decorators);

// Writes one line with one call.
void log_output_write(LogOutput *output, const char *tags, int64_t uptime_nanoseconds, const char *message);

// `cezve cache show`: each file of the cache, and what it holds.
#include "base/printable.h"
#include "cache.h"
#include "commands.h"
#include "store/directory.h"
#include "store/pack.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

// 0 if the VM does not start.
static uint64_t current_build(const CacheRequest *request) {
    CacheRequest query = {request->directory, .java_arguments = (char *[]){"-XX:-UseCache", "-version", NULL}};
    RunLog log;
    uint64_t build = 0;
    if (!run_java(&query, "cache", true, &log)) return 0;
    VECTOR_FOR_EACH(&log.lines, line) {
        if (!strncmp(*line, BUILD_LOG_PREFIX, strlen(BUILD_LOG_PREFIX)))
            build = strtoull(*line + strlen(BUILD_LOG_PREFIX), NULL, 16);
    }
    run_log_free(&log);
    return build;
}

static void print_kinds(const Pack *pack) {
    int64_t counts[STORE_KIND_COUNT] = {0}, sizes[STORE_KIND_COUNT] = {0};
    PACK_FOR_EACH(pack, entry) {
        counts[entry->kind % STORE_KIND_COUNT]++;
        sizes[entry->kind % STORE_KIND_COUNT] += entry->size;
    }
    for (StoreKind kind = 0; kind < STORE_KIND_COUNT; kind++)
        if (counts[kind])
            printf("  %-20s %8s %10s\n", store_kind_text(kind), count_figure(counts[kind]).text,
                   size_figure(sizes[kind]).text);
}

// `file` is NULL for the installed boot image.
static void print_pack(const char *path, const CacheFile *file, uint64_t build) {
    Pack pack;
    int descriptor = file ? cache_file_open(path, false) : open(path, O_RDONLY | O_CLOEXEC), cause = errno;
    pack_open(&pack, descriptor, build);
    pack.header.program[sizeof pack.header.program - 1] = '\0';
    putchar('\n');
    print_safely(pack.state == PACK_SOUND || pack.state == PACK_FOREIGN ? pack.header.program
                 : file                                                 ? "(unknown program)"
                                                                        : BOOT_IMAGE_PROGRAM);
    fputs("\n  ", stdout);
    print_safely(path);
    if (file) {
        char date[32];
        strftime(date, sizeof date, "%F %R", localtime(&(time_t){file->last_use}));
        printf(", %s, last used about %s", size_figure((int64_t)file->size).text, date);
    }
    putchar('\n');
    if (pack.state == PACK_SOUND)
        print_kinds(&pack);
    else
        printf("  not used: %s\n", pack_fault_text(&pack, cause));
    pack_free(&pack);
    if (descriptor >= 0) close(descriptor);
}

int show_cache(const CacheRequest *request) {
    uint64_t build = current_build(request);
    CacheFiles files = cache_files_list(request->directory);
    size_t size = 0;
    VECTOR_FOR_EACH(&files, file) size += file->size;
    print_safely(request->directory);
    printf(": %u file%s, %s%s\n", files.count, files.count == 1 ? "" : "s", size_figure((int64_t)size).text,
           cache_directory_is_writable(request->directory) ? "" : "; read-only, or not this user's own");
    VECTOR_FOR_EACH(&files, file) print_pack(file->path, file, build);
    cache_files_free(&files);
    AUTO_FREE char *image = jdk_path(BOOT_IMAGE_PATH);
    print_pack(image, NULL, build);
    return EXIT_SUCCESS;
}

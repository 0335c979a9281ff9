// `cezve cache`: reads the arguments, and clears or fills the cache.
#include "base/printable.h"
#include "cache.h"
#include "commands.h"
#include "os/file.h"
#include "store/directory.h"
#include "store/pack.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILLING_RUNS = 4 };

static const char help[] =
    "Usage: cezve cache [ACTION] [OPTION...] [-- JAVA_ARGUMENT...]\n"
    "\n"
    "Actions:\n"
    "  show    List what is stored for each program (the default)\n"
    "  why     Run `java JAVA_ARGUMENT...` once, and say what it missed in the cache and why\n"
    "  fill    Run it until it adds nothing, at most four times, as when building a container image\n"
    "  clear   Remove the cache's files\n"
    "\n"
    "Options:\n"
    "  --directory PATH   The cache, instead of $XDG_CACHE_HOME/cezve or ~/.cache/cezve\n"
    "  --for-all-users    With fill, as root: let every user read the cache, and so the classes in it\n"
    "\n"
    "Example: cezve cache why -- -jar app.jar\n";

static int report_failure(const char *action, const char *path) {
    fprintf(stderr, "cezve cache: cannot %s %s: %s\n", action, path, strerror(errno));
    return EXIT_FAILURE;
}

static int clear_cache(const CacheRequest *request) {
    CacheFiles files = cache_files_list(request->directory);
    int status = EXIT_SUCCESS;
    size_t size = 0;
    VECTOR_FOR_EACH(&files, file) {
        if (unlink(file->path) == 0)
            size += file->size;
        else if (errno != ENOENT)
            status = report_failure("remove", file->path);
    }
    cache_files_free(&files);
    printf("Removed %s\n", size_figure((int64_t)size).text);
    return status;
}

// The VM would make the missing parents private too.
static bool create_for_all_users(const char *directory) {
    AUTO_FREE char *path = checked_format("%s/", directory);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (!os_is_directory(path) && (mkdir(path, 0755) != 0 || chmod(path, 0755) != 0)) return false;
    }
    return true;
}

static int open_to_all_users(const char *directory) {
    CacheFiles files = cache_files_list(directory);
    int status = chmod(directory, 0755) == 0 ? EXIT_SUCCESS : report_failure("change the mode of", directory);
    VECTOR_FOR_EACH(&files, file) {
        if (chmod(file->path, 0644) != 0) status = report_failure("change the mode of", file->path);
    }
    cache_files_free(&files);
    return status;
}

// Returns the status of a failure, or 0.
static int fill_once(const CacheRequest *request, bool *has_added) {
    RunLog log;
    if (!run_java(request, "cache", false, &log)) return EXIT_FAILURE;
    int status = log.status;
    if (status) fprintf(stderr, "cezve cache: the program ended with status %d\n", status);
    *has_added = false;
    VECTOR_FOR_EACH(&log.lines, line) {
        *has_added |= !strncmp(*line, ADDED_LOG_PREFIX, strlen(ADDED_LOG_PREFIX));
        if (strncmp(*line, FAILED_LOG_PREFIX, strlen(FAILED_LOG_PREFIX)) != 0) continue;
        fprintf(stderr, "cezve cache: %s\n", *line);
        status = EXIT_FAILURE;
    }
    run_log_free(&log);
    return status;
}

static int fill_cache(const CacheRequest *request) {
    if (request->is_for_all_users && geteuid() != 0)
        return usage_error("cache", "--for-all-users needs root, since users trust no other's cache");
    if (!cache_directory_is_writable(request->directory)) {
        fprintf(stderr, "cezve cache: %s is read-only, or not this user's own\n", request->directory);
        return EXIT_FAILURE;
    }
    if (request->is_for_all_users && !create_for_all_users(request->directory))
        return report_failure("create", request->directory);
    int run_count = 0;
    for (bool has_added = true; has_added && run_count < MOST_FILLING_RUNS; run_count++) {
        int status = fill_once(request, &has_added);
        if (status) return status;
    }
    printf("Filled in %d run%s\n", run_count, run_count == 1 ? "" : "s");
    return request->is_for_all_users ? open_to_all_users(request->directory) : EXIT_SUCCESS;
}

static const struct Action {
    const char *name;
    int (*run)(const CacheRequest *request);
    bool runs_program;
} actions[] = {
    {"show", show_cache, false}, {"why", explain_run, true}, {"fill", fill_cache, true}, {"clear", clear_cache, false}};

static const struct Action *action_named(const char *name) {
    for (const struct Action *action = actions; action != actions + COUNT_OF(actions); action++)
        if (!strcmp(name, action->name)) return action;
    return NULL;
}

int cache_command(UNUSED int count, char **arguments) {
    AUTO_FREE char *usual_directory = cache_default_directory();
    CacheRequest request = {.directory = usual_directory};
    const struct Action *action = NULL;
    for (arguments++; *arguments && strcmp(*arguments, "--") != 0; arguments++) {
        if (is_help(*arguments)) return fputs(help, stdout) < 0;
        if (!strcmp(*arguments, "--for-all-users"))
            request.is_for_all_users = true;
        else if (!strcmp(*arguments, "--directory")) {
            if (!(request.directory = *++arguments) || !**arguments)
                return usage_error("cache", "--directory needs a path");
        } else if (action || !(action = action_named(*arguments)))
            return usage_error("cache", "unexpected `%s`; arguments for java come after `--`", *arguments);
    }
    request.java_arguments = *arguments ? arguments + 1 : arguments;
    if (!action) action = action_named("show");
    if (action->runs_program != (*request.java_arguments != NULL))
        return usage_error("cache", "%s takes %s", action->name,
                           action->runs_program ? "the arguments of java, after `--`" : "no arguments for java");
    if (request.is_for_all_users && action->run != fill_cache)
        return usage_error("cache", "--for-all-users is for fill");
    if (!request.directory) return usage_error("cache", "neither XDG_CACHE_HOME nor HOME is set; give --directory");
    return action->run(&request);
}

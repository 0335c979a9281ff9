#include "service/counters/file.h"

#include "base/memory.h"
#include "os/file.h"
#include "service/counters/table.h"
#include "service/service.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_PREFIX SERVICE_FOLDER "/hsperfdata_"

static char *own_path;
static bool is_removed;

// NULL if the user has no name.
static char *folder_path(void) {
    char strings[4 * KB];
    struct passwd entry, *found = NULL;
    getpwuid_r(geteuid(), &entry, strings, sizeof strings, &found);
    return found ? checked_format(FOLDER_PREFIX "%s", found->pw_name) : NULL;
}

static DIR *open_own_folder(const char *path) {
    mkdir(path, S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH);
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) return NULL;
    struct stat status;
    bool is_safe =
        fstat(descriptor, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
    DIR *folder = is_safe ? fdopendir(descriptor) : NULL;
    if (!folder) close(descriptor);
    return folder;
}

// A file with this process's number is from an earlier one.
static void remove_if_left(DIR *folder, const char *name) {
    char *end;
    long process = strtol(name, &end, 10);
    if (*end || process <= 0 || process > INT32_MAX) return;
    if (process != getpid() && (kill((pid_t)process, 0) == 0 || errno != ESRCH)) return;
    AUTO_CLOSE int descriptor = openat(dirfd(folder), name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlinkat(dirfd(folder), name, 0);
}

// The blocks are allocated first, since writing to a hole on a full disk would be a fatal signal. The mapping keeps the
// lock, so no descriptor stays open.
static void *create_mapped(DIR *folder, const char *name) {
    AUTO_CLOSE int descriptor = openat(dirfd(folder), name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0) return NULL;
    bool is_ready =
        flock(descriptor, LOCK_EX | LOCK_NB) == 0 && posix_fallocate(descriptor, 0, COUNTER_TABLE_SIZE) == 0;
    void *contents =
        is_ready ? mmap(NULL, COUNTER_TABLE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0) : MAP_FAILED;
    if (contents != MAP_FAILED) return contents;
    unlinkat(dirfd(folder), name, 0);
    return NULL;
}

void *counter_file_create(void) {
    AUTO_FREE char *path = LOAD_ACQUIRE(&is_removed) ? NULL : folder_path();
    DIR *folder = path ? open_own_folder(path) : NULL;
    if (!folder) return NULL;
    for (const struct dirent *entry; (entry = readdir(folder));) remove_if_left(folder, entry->d_name);
    AUTO_FREE char *name = checked_format("%d", getpid());
    void *contents = create_mapped(folder, name);
    closedir(folder);
    if (contents) STORE_RELEASE(&own_path, checked_format("%s/%s", path, name));
    return contents;
}

void counter_file_remove(void) {
    STORE_RELEASE(&is_removed, true);
    const char *path = __atomic_exchange_n(&own_path, NULL, __ATOMIC_SEQ_CST);
    if (path) unlink(path);
}

const void *counter_file_map(const char *user, int process, size_t *size) {
    AUTO_FREE char *pattern = checked_format(FOLDER_PREFIX "%s/%d", user ? user : "*", process);
    glob_t matches;
    if (glob(pattern, 0, NULL, &matches) != 0) {
        errno = ESRCH;
        return NULL;
    }
    AUTO_FREE char *path = checked_strdup(matches.gl_pathv[0]);
    globfree(&matches);
    return os_map_file(path, size);
}

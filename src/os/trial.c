#include "os/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_IN_SECONDS = 10 };

static void become_expendable(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGALRM};
    for (size_t index = 0; index < COUNT_OF(signals); index++) signal(signals[index], SIG_DFL);
    prctl(PR_SET_DUMPABLE, 0);
    int nowhere = open("/dev/null", O_RDWR);
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) dup2(nowhere, standard);
    alarm(PATIENCE_IN_SECONDS);
}

bool os_try_in_copy_of_process(bool (*action)(void *context), void *context) {
    pid_t child = fork();
    if (child == 0) {
        become_expendable();
        _exit(!action(context));
    }
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status == 0;
}

#include "progress.h"

#include "os/clock.h"

#include <stdio.h>
#include <unistd.h>

enum { WIDTH = 30, FIRST_DELAY_MILLIS = 500, INTERVAL_MILLIS = 100 };

static int64_t next_millis;
static bool is_shown;

void progress_show(const char *activity, double fraction) {
    int64_t now = os_monotonic_nanoseconds() / 1000000;
    if (!next_millis) next_millis = now + FIRST_DELAY_MILLIS;
    if (now < next_millis) return;
    next_millis = now + INTERVAL_MILLIS;
    if (!isatty(STDERR_FILENO)) return;
    char bar[WIDTH + 1] = {0};
    for (int index = 0; index < WIDTH; index++) bar[index] = index < fraction * WIDTH ? '#' : '.';
    fprintf(stderr, "\r\033[K[%s] %3d%% %s", bar, (int)(fraction * 100), activity);
    is_shown = true;
}

void progress_clear(void) {
    if (is_shown) fputs("\r\033[K", stderr);
    is_shown = false;
}

// progress.h: a bar on standard error, for work that turns out to be long. It shows only on a terminal.
#pragma once

void progress_show(const char *activity, double fraction);
void progress_clear(void);

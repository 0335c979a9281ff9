// cache_files.h: opens the store that the options name, and saves to it when the VM ends.
#pragma once

void open_cache(void);
// Every other Java thread has stopped for good.
void save_cache(void);

// class_histogram.h: how many instances each class has, and how many bytes they take, as jmap -histo shows it.
#pragma once

#include "base/text.h"
#include "thread/thread.h"

// Stops the world. With `is_live_only` it collects first.
void class_histogram(Thread *thread, bool is_live_only, Text *text);

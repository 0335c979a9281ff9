// boot.h: brings the class library up, in the order that it requires.
#pragma once

#include "thread/thread.h"

// The thread is bare and RUNNING, and becomes "main". Prints the cause of a failure.
bool boot_library(Thread *thread);

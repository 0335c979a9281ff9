// service.h: the rows of base/options.h for diagnosis and tools.
#pragma once

// clang-format off
#define SERVICE_OPTIONS(OPTION) \
    OPTION(bool, check_jni_calls, "CheckJNICalls", false, "Check the arguments of JNI's functions (-Xcheck:jni)") \
    OPTION(OptionString, error_file, "ErrorFile", NULL, "Where a crash report goes; %p stands for the process id") \
    OPTION(OptionString, on_error, "OnError", NULL, "Shell command to run after a crash report; %p stands for the process id")
// clang-format on

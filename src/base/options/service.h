// service.h: the rows of base/options.h for diagnosis and tools.
#pragma once

// clang-format off
#define SERVICE_OPTIONS(OPTION) \
    OPTION(bool, check_jni_calls, "CheckJNICalls", false, "Check the arguments of JNI's functions (-Xcheck:jni)") \
    OPTION(OptionString, error_file, "ErrorFile", NULL, "Where a crash report goes; %p stands for the process id") \
    OPTION(OptionString, on_error, "OnError", NULL, "Shell command to run after a crash report; %p stands for the process id") \
    OPTION(bool, use_perf_data, "UsePerfData", true, "Keep the counters that jps and jstat read") \
    OPTION(bool, perf_disable_shared_mem, "PerfDisableSharedMem", false, "Keep them within the process, where those tools do not see them") \
    OPTION(int, perf_data_sampling_interval, "PerfDataSamplingInterval", 50, "Milliseconds between updates of the counters") \
    OPTION(bool, disable_attach_mechanism, "DisableAttachMechanism", false, "Let no tool attach") \
    OPTION(bool, start_attach_listener, "StartAttachListener", false, "Listen for tools from the start, not from the first SIGQUIT that asks") \
    OPTION(bool, management_server, "ManagementServer", false, "Start the JMX agent, as any -Dcom.sun.management option does") \
    OPTION(bool, heap_dump_on_out_of_memory_error, "HeapDumpOnOutOfMemoryError", false, "Dump the heap at the first OutOfMemoryError") \
    OPTION(bool, heap_dump_before_full_gc, "HeapDumpBeforeFullGC", false, "Dump the heap before each full collection") \
    OPTION(bool, heap_dump_after_full_gc, "HeapDumpAfterFullGC", false, "Dump the heap after each full collection") \
    OPTION(OptionString, heap_dump_path, "HeapDumpPath", NULL, "File or folder for those dumps; %p stands for the process id") \
    OPTION(int, heap_dump_gzip_level, "HeapDumpGzipLevel", 0, "Compress those dumps, from 1 (fastest) to 9; 0 does not") \
    OPTION(int, trace_descriptor, "TraceDescriptor", 0, "For cezve trace: the socket that takes each step of the program") \
    OPTION(OptionString, trace_from, "TraceFrom", NULL, "For cezve trace: the method whose first call begins the steps") \
    OPTION(int, trace_limit, "TraceLimit", 10000, "For cezve trace: the most steps to record") \
    OPTION(OptionString, print_layout_of, "PrintLayoutOf", NULL, "For cezve layout: draw an instance of this class, and exit") \
    OPTION(bool, print_class_histogram, "PrintClassHistogram", false, "Count the live instances of each class at SIGQUIT") \
    OPTION(bool, print_concurrent_locks, "PrintConcurrentLocks", false, "Show the java.util.concurrent locks that threads own at SIGQUIT") \
    OPTION(bool, dump_perf_map_at_exit, "DumpPerfMapAtExit", false, "Name the code that is installed at exit in /tmp/perf-<pid>.map")
// clang-format on

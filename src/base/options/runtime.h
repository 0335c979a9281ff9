// runtime.h: the rows of base/options.h for threads, classes, objects and the command line.
#pragma once

// clang-format off
#define THREAD_OPTIONS(OPTION) \
    OPTION(int, thread_stack_size, "ThreadStackSize", 1024, "Stack size of a thread in kilobytes (-Xss)") \
    OPTION(int, active_processor_count, "ActiveProcessorCount", 0, "Processors to assume; 0 asks the machine or container") \
    OPTION(bool, use_container_support, "UseContainerSupport", true, "Respect the limits of the control group") \
    OPTION(bool, reduce_signal_usage, "ReduceSignalUsage", false, "Leave the shutdown and dump signals alone (-Xrs)") \
    OPTION(bool, max_fd_limit, "MaxFDLimit", true, "Raise the limit of open files as far as the system allows")

#define CLASS_OPTIONS(OPTION) \
    OPTION(bool, bytecode_verification_remote, "BytecodeVerificationRemote", true, "Verify classes of other loaders than the boot loader") \
    OPTION(bool, bytecode_verification_local, "BytecodeVerificationLocal", false, "Verify the boot loader's classes") \
    OPTION(bool, relax_access_control_check, "RelaxAccessControlCheck", false, "Let classes from one place on the class path use each other's private members") \
    OPTION(size_t, metaspace_size, "MetaspaceSize", 21 * MB, "Metadata that starts the first collection for unloading classes") \
    OPTION(size_t, max_metaspace_size, "MaxMetaspaceSize", 0, "Limit of metadata; 0 for none") \
    OPTION(int, min_metaspace_free_ratio, "MinMetaspaceFreeRatio", 40, "Least percentage of the high-water mark that a collection leaves free") \
    OPTION(int, max_metaspace_free_ratio, "MaxMetaspaceFreeRatio", 70, "Greatest percentage of the high-water mark that a collection leaves free") \
    OPTION(bool, explain_out_of_memory_error, "ExplainOutOfMemoryError", true, "Say what holds the memory when an OutOfMemoryError is uncaught") \
    OPTION(bool, exit_on_out_of_memory_error, "ExitOnOutOfMemoryError", false, "Exit with status 3 instead of throwing OutOfMemoryError") \
    OPTION(bool, crash_on_out_of_memory_error, "CrashOnOutOfMemoryError", false, "Abort with a crash report instead of throwing OutOfMemoryError") \
    OPTION(OptionString, on_out_of_memory_error, "OnOutOfMemoryError", NULL, "Shell command for the first OutOfMemoryError; %p stands for the process id") \
    OPTION(bool, enable_preview, "EnablePreview", false, "Accept classes that use preview features (--enable-preview)") \
    OPTION(int, max_java_stack_trace_depth, "MaxJavaStackTraceDepth", 1024, "Most frames in a stack trace; 0 for all") \
    OPTION(bool, show_hidden_frames, "ShowHiddenFrames", false, "Show the frames of lambda forms and hidden classes in stack traces") \
    OPTION(bool, show_code_details_in_exception_messages, "ShowCodeDetailsInExceptionMessages", true, "Say what was null in a NullPointerException")

#define LAYOUT_OPTIONS(OPTION) \
    OPTION(bool, enable_contended, "EnableContended", true, "Give fields marked @Contended cache lines of their own") \
    OPTION(bool, restrict_contended, "RestrictContended", true, "Honour @Contended only in the JDK's own classes") \
    OPTION(int, contended_padding_width, "ContendedPaddingWidth", 64, "Bytes of padding around such fields")

#define COMMAND_LINE_OPTIONS(OPTION) \
    OPTION(OptionString, flags_file, "Flags", NULL, "A file of options without their -XX:, which all others override") \
    OPTION(bool, print_footprint, "PrintFootprint", false, "Print at exit where the resident memory is") \
    OPTION(bool, print_warnings, "PrintWarnings", true, "Warn of options that are ignored") \
    OPTION(bool, print_vm_options, "PrintVMOptions", false, "Print each -XX option as it is applied") \
    OPTION(bool, print_command_line_flags, "PrintCommandLineFlags", false, "Print the options that were given, and the heap's size") \
    OPTION(bool, print_flags_initial, "PrintFlagsInitial", false, "Print every option with its default, and exit") \
    OPTION(bool, explain_flags, "ExplainFlags", false, "Print every option with its value and what it does") \
    OPTION(bool, ignore_unrecognized_vm_options, "IgnoreUnrecognizedVMOptions", false, "Skip unknown options") \
    OPTION(bool, print_flags_final, "PrintFlagsFinal", false, "Print every option with its value")
// clang-format on

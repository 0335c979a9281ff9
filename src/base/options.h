// options.h: the VM's -XX options. A new option is one new row.
//
// Options are set before the VM starts; a subsystem may then replace a default by what it derived from the machine.
// Names are HotSpot's wherever it has the same option.
#pragma once

#include "base/common.h"

typedef const char *OptionString;  // NULL when not set.

// The types are bool, int, size_t (bytes), double and OptionString. No number is negative.
// clang-format off
#define VM_OPTIONS(OPTION) \
    /* The heap */ \
    OPTION(size_t, max_heap_size, "MaxHeapSize", 0, "Heap limit (-Xmx); 0 derives it from the memory") \
    OPTION(size_t, initial_heap_size, "InitialHeapSize", 0, "Heap size at the start (-Xms); 0 lets the collector choose") \
    OPTION(size_t, min_heap_size, "MinHeapSize", 0, "Size below which the heap does not shrink (-Xms)") \
    OPTION(size_t, new_size, "NewSize", 0, "Initial size of the young generation (-Xmn); 0 lets the collector choose") \
    OPTION(size_t, max_new_size, "MaxNewSize", 0, "Limit of the young generation (-Xmn); 0 derives it from NewRatio") \
    OPTION(int, new_ratio, "NewRatio", 2, "Size of the old generation over that of the young one") \
    OPTION(int, survivor_ratio, "SurvivorRatio", 8, "Size of eden over that of one survivor space") \
    OPTION(int, max_tenuring_threshold, "MaxTenuringThreshold", 15, "Most collections that an object stays young for") \
    OPTION(size_t, max_ram, "MaxRAM", 0, "Memory that default sizes derive from; 0 asks the machine or container") \
    OPTION(double, max_ram_percentage, "MaxRAMPercentage", 25, "Default heap limit, as a percentage of the memory") \
    OPTION(bool, use_compressed_oops, "UseCompressedOops", true, "Use 32-bit references if the heap is small enough") \
    OPTION(bool, disable_explicit_gc, "DisableExplicitGC", false, "Ignore System.gc()") \
    OPTION(double, initial_ram_percentage, "InitialRAMPercentage", 1.5625, "Default initial heap size, as a percentage of the memory") \
    OPTION(double, min_ram_percentage, "MinRAMPercentage", 50, "Default heap limit on a small machine, as a percentage of the memory") \
    OPTION(int, min_heap_free_ratio, "MinHeapFreeRatio", 40, "Grow when a full collection leaves a smaller percentage free") \
    OPTION(int, max_heap_free_ratio, "MaxHeapFreeRatio", 70, "Shrink when a full collection leaves a larger percentage free") \
    OPTION(bool, use_serial_gc, "UseSerialGC", false, "Use Serial and Serial Old, without adaptive sizing") \
    OPTION(bool, use_adaptive_size_policy, "UseAdaptiveSizePolicy", true, "Work in as little of the heap as collection's cost allows") \
    OPTION(int, gc_time_ratio, "GCTimeRatio", 32, "Adaptive sizing aims at this much running time for each unit of collecting") \
    OPTION(int, target_survivor_ratio, "TargetSurvivorRatio", 50, "Percentage of a survivor space beyond which objects are promoted early") \
    OPTION(size_t, pretenure_size_threshold, "PretenureSizeThreshold", 0, "Larger objects start in the old generation; 0 for no limit") \
    OPTION(bool, handle_promotion_failure, "HandlePromotionFailure", true, "Risk a minor collection if the average promotion fits") \
    OPTION(bool, use_tlab, "UseTLAB", true, "Allocate from thread-local buffers") \
    OPTION(size_t, tlab_size, "TLABSize", 0, "Size of a thread-local buffer; 0 lets the collector choose") \
    OPTION(int, tlab_waste_target_percent, "TLABWasteTargetPercent", 1, "Percentage of eden that may be left unused in buffers") \
    OPTION(int, soft_ref_lru_policy_ms_per_mb, "SoftRefLRUPolicyMSPerMB", 1000, "How long an unused soft reference lasts for each free megabyte") \
    OPTION(bool, use_gc_overhead_limit, "UseGCOverheadLimit", true, "Run out of memory rather than do nothing but collect") \
    OPTION(bool, use_transparent_huge_pages, "UseTransparentHugePages", true, "Back all but the start of each space with huge pages") \
    OPTION(bool, class_unloading, "ClassUnloading", true, "Unload unreachable classes (-Xnoclassgc turns it off)") \
    OPTION(int, collect_every, "CollectEvery", 0, "Stress: collect at every Nth allocation, and poison what is freed") \
    OPTION(bool, zap_unused_heap_area, "ZapUnusedHeapArea", false, "Poison the memory that a collection frees") \
    OPTION(bool, verify_before_gc, "VerifyBeforeGC", false, "Check the heap before each collection") \
    OPTION(bool, verify_after_gc, "VerifyAfterGC", false, "Check the heap after each collection") \
    OPTION(size_t, max_direct_memory_size, "MaxDirectMemorySize", 0, "Limit of direct buffers; by default the heap's") \
    \
    /* Threads */ \
    OPTION(int, thread_stack_size, "ThreadStackSize", 1024, "Stack size of a thread in kilobytes (-Xss)") \
    OPTION(int, active_processor_count, "ActiveProcessorCount", 0, "Processors to assume; 0 asks the machine or container") \
    OPTION(bool, use_container_support, "UseContainerSupport", true, "Respect the limits of the control group") \
    OPTION(bool, reduce_signal_usage, "ReduceSignalUsage", false, "Leave the shutdown and dump signals alone (-Xrs)") \
    \
    /* Classes and exceptions */ \
    OPTION(bool, bytecode_verification_remote, "BytecodeVerificationRemote", true, "Verify classes of other loaders than the boot loader") \
    OPTION(bool, bytecode_verification_local, "BytecodeVerificationLocal", false, "Verify the boot loader's classes") \
    OPTION(bool, relax_access_control_check, "RelaxAccessControlCheck", false, "Let classes from one place on the class path use each other's private members") \
    OPTION(size_t, metaspace_size, "MetaspaceSize", 21 * MB, "Metadata that starts the first collection for unloading classes") \
    OPTION(size_t, max_metaspace_size, "MaxMetaspaceSize", 0, "Limit of metadata; 0 for none") \
    OPTION(int, min_metaspace_free_ratio, "MinMetaspaceFreeRatio", 40, "Least percentage of the high-water mark that a collection leaves free") \
    OPTION(int, max_metaspace_free_ratio, "MaxMetaspaceFreeRatio", 70, "Greatest percentage of the high-water mark that a collection leaves free") \
    OPTION(bool, exit_on_out_of_memory_error, "ExitOnOutOfMemoryError", false, "Exit with status 3 instead of throwing OutOfMemoryError") \
    OPTION(bool, crash_on_out_of_memory_error, "CrashOnOutOfMemoryError", false, "Abort with a crash report instead of throwing OutOfMemoryError") \
    OPTION(OptionString, on_out_of_memory_error, "OnOutOfMemoryError", NULL, "Shell command for the first OutOfMemoryError; %p stands for the process id") \
    OPTION(bool, enable_preview, "EnablePreview", false, "Accept classes that use preview features (--enable-preview)") \
    OPTION(int, max_java_stack_trace_depth, "MaxJavaStackTraceDepth", 1024, "Most frames in a stack trace; 0 for all") \
    OPTION(bool, show_hidden_frames, "ShowHiddenFrames", false, "Show the frames of lambda forms and hidden classes in stack traces") \
    OPTION(bool, show_code_details_in_exception_messages, "ShowCodeDetailsInExceptionMessages", true, "Say what was null in a NullPointerException") \
    \
    /* The cache */ \
    OPTION(OptionString, saved_code_directory, "SavedCodeDirectory", NULL, "Save compiled code in this directory, and use what earlier runs saved") \
    \
    /* The compiler. Saved code is kept apart by the values of these rows (cache/configuration.c). */ \
    OPTION(bool, use_compiler, "UseCompiler", true, "Compile hot methods (-Xint turns it off)") \
    OPTION(bool, use_interpreter, "UseInterpreter", true, "Interpret methods until they are hot (-Xcomp turns it off)") \
    OPTION(bool, background_compilation, "BackgroundCompilation", true, "Keep running while compiling (-Xbatch turns it off)") \
    OPTION(int, tiered_stop_at_level, "TieredStopAtLevel", 4, "0 only interprets; 1 to 3 stop at the quick level") \
    OPTION(bool, tiered_compilation, "TieredCompilation", true, "Profile in quick code before compiling fully") \
    OPTION(bool, use_on_stack_replacement, "UseOnStackReplacement", true, "Enter compiled code from running loops") \
    OPTION(int, quick_threshold, "QuickThreshold", 200, "Calls and loop iterations that make a method worth quick code") \
    OPTION(int, full_threshold, "FullThreshold", 5000, "Calls and loop iterations of quick code that ask for full code") \
    OPTION(size_t, reserved_code_cache_size, "ReservedCodeCacheSize", 240 * MB, "Limit of compiled code") \
    OPTION(int, use_avx, "UseAVX", 3, "Newest AVX to use; 0 also does without BMI and the later SSE extensions") \
    OPTION(bool, implicit_null_checks, "ImplicitNullChecks", true, "Let compiled code find null by faulting; off for a library that takes SIGSEGV") \
    OPTION(bool, print_compilation, "PrintCompilation", false, "Print a line for each compilation and invalidation") \
    OPTION(bool, inline_methods, "Inline", true, "Compile called methods into their callers") \
    OPTION(bool, do_escape_analysis, "DoEscapeAnalysis", true, "Find the objects that stay within compiled code") \
    OPTION(bool, eliminate_allocations, "EliminateAllocations", true, "Replace those objects by their fields") \
    OPTION(bool, eliminate_locks, "EliminateLocks", true, "Do not lock those objects") \
    OPTION(bool, stack_allocation, "StackAllocation", true, "Keep in the frame the small arrays that cannot be replaced") \
    OPTION(bool, print_escape_analysis, "PrintEscapeAnalysis", false, "Print for each allocation whether it went, or else where it escapes") \
    OPTION(OptionString, disable_passes, "DisablePasses", NULL, "Skip these comma-separated passes of the compiler") \
    OPTION(bool, verify_ir, "VerifyIR", false, "Check the IR after each pass") \
    OPTION(OptionString, print_ir, "PrintIR", NULL, "Print the IR of methods whose signature contains this, such as String.hashCode") \
    OPTION(OptionString, print_ir_after, "PrintIRAfter", NULL, "Print it only after these comma-separated passes") \
    OPTION(bool, time_compiler, "CITime", false, "Print the time of each pass of the compiler at exit") \
    OPTION(bool, write_perf_map, "WritePerfMap", false, "Name compiled code in /tmp/perf-<pid>.map") \
    OPTION(bool, deoptimize_a_lot, "DeoptimizeALot", false, "Deoptimize constantly, to test the VM") \
    OPTION(OptionString, compile_only, "CompileOnly", NULL, "Compile only what matches one of these comma-separated patterns, such as java/util/*.get") \
    OPTION(int, compile_limit, "CIStop", 0, "Stop compiling after this many compilations; 0 for no limit") \
    \
    /* The layout of objects, which compiled code depends on */ \
    OPTION(bool, enable_contended, "EnableContended", true, "Give fields marked @Contended cache lines of their own") \
    OPTION(bool, restrict_contended, "RestrictContended", true, "Honour @Contended only in the JDK's own classes") \
    OPTION(int, contended_padding_width, "ContendedPaddingWidth", 64, "Bytes of padding around such fields") \
    \
    /* The command line */ \
    OPTION(bool, check_jni_calls, "CheckJNICalls", false, "Check the arguments of JNI's functions (-Xcheck:jni)") \
    OPTION(OptionString, error_file, "ErrorFile", NULL, "Where a crash report goes; %p stands for the process id") \
    OPTION(OptionString, on_error, "OnError", NULL, "Shell command to run after a crash report; %p stands for the process id") \
    OPTION(OptionString, flags_file, "Flags", NULL, "A file of options without their -XX:, which all others override") \
    OPTION(bool, print_warnings, "PrintWarnings", true, "Warn of options that are ignored") \
    OPTION(bool, print_vm_options, "PrintVMOptions", false, "Print each -XX option as it is applied") \
    OPTION(bool, print_command_line_flags, "PrintCommandLineFlags", false, "Print the options that were given, and the heap's size") \
    OPTION(bool, print_flags_initial, "PrintFlagsInitial", false, "Print every option with its default, and exit") \
    OPTION(bool, explain_flags, "ExplainFlags", false, "Print every option with its value and what it does") \
    OPTION(bool, ignore_unrecognized_vm_options, "IgnoreUnrecognizedVMOptions", false, "Skip unknown options") \
    OPTION(bool, print_flags_final, "PrintFlagsFinal", false, "Print every option with its value") \
    \
    /* HotSpot's, which programs look up and fail without */ \
    OPTION(bool, use_g1_gc, "UseG1GC", false, "No effect") \
    OPTION(size_t, g1_heap_region_size, "G1HeapRegionSize", 0, "No effect") \
    OPTION(int, g1_reserve_percent, "G1ReservePercent", 10, "No effect") \
    OPTION(int, initiating_heap_occupancy_percent, "InitiatingHeapOccupancyPercent", 45, "No effect") \
    OPTION(bool, always_pre_touch, "AlwaysPreTouch", false, "No effect") \
    OPTION(bool, max_fd_limit, "MaxFDLimit", true, "Raise the limit of open files as far as the system allows")
// clang-format on

#define AS_FIELD(type, field, name, initial, help) type field;
typedef struct {
    VM_OPTIONS(AS_FIELD)
} Options;
#undef AS_FIELD

extern Options options;

// Whether the user gave an option, as in OPTION_IS_GIVEN(max_heap_size).
#define OPTION_IS_GIVEN(field) (option_of_field(&options.field)->is_given)

typedef enum { OPTION_bool, OPTION_int, OPTION_size_t, OPTION_double, OPTION_OptionString } OptionType;

typedef struct {
    const char *name, *help;
    void *value;  // A field of `options`.
    OptionType type;
    bool is_given;
} Option;

extern Option option_table[];
extern const size_t option_count;

Option *option_of_field(const void *field);
// NULL if no option has this name.
Option *option_named(const char *name, size_t length);

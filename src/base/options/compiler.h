// compiler.h: the rows of base/options.h for the compiler.
#pragma once

// clang-format off
#define COMPILER_OPTIONS(OPTION) \
    OPTION(bool, use_compiler, "UseCompiler", true, "Compile hot methods (-Xint turns it off)") \
    OPTION(bool, use_interpreter, "UseInterpreter", true, "Interpret methods until they are hot (-Xcomp turns it off)") \
    OPTION(bool, background_compilation, "BackgroundCompilation", true, "Keep running while compiling (-Xbatch turns it off)") \
    OPTION(int, tiered_stop_at_level, "TieredStopAtLevel", 4, "0 only interprets; 1 to 3 stop at the quick level") \
    OPTION(bool, tiered_compilation, "TieredCompilation", true, "Profile in quick code before compiling fully") \
    OPTION(bool, use_on_stack_replacement, "UseOnStackReplacement", true, "Enter compiled code from running loops") \
    OPTION(int, starter_threshold, "StarterThreshold", 30, "Calls and loop iterations that make a method worth starter code, which later runs begin with") \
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
    OPTION(int, compile_limit, "CIStop", 0, "Stop compiling after this many compilations; 0 for no limit")
// clang-format on

// heap.c: the commands that collect, describe and dump the heap.
#include "heap/heap.h"

#include "base/printable.h"
#include "heap/access.h"
#include "heap/inspection.h"
#include "model/field.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/strings.h"
#include "service/class_histogram.h"
#include "service/commands/command.h"
#include "service/hprof/heap_dump.h"

static bool collect(Session *session, UNUSED const Invocation *invocation) {
    heap_collect(session->thread, CAUSE_DIAGNOSTIC_COMMAND);
    return true;
}

static bool run_finalizers(Session *session, UNUSED const Invocation *invocation) {
    return session_enter_java(session) &&
           call_static(session->thread, library.system, "runFinalization", "()V", NULL, NULL);
}

static bool print_finalizer_queue(Session *session, UNUSED const Invocation *invocation) {
    Thread *thread = session->thread;
    Class *class = session_enter_java(session) ? require_boot_class(thread, "java/lang/ref/FinalizerHistogram") : NULL;
    Value entries;
    if (!class || !call_static(thread, class, "getFinalizerHistogram", "()[Ljava/lang/ref/FinalizerHistogram$Entry;",
                               NULL, &entries))
        return false;
    text_append(session->output, array_length(entries.ref)
                                     ? "Unreachable instances waiting for finalization\n#instances  class name\n"
                                       "-----------------------\n"
                                     : "No instances waiting for finalization found\n");
    for (int32_t index = 0; index < array_length(entries.ref); index++) {
        const Object *entry = array_load_reference(entries.ref, index);
        const Field *count = class_declared_field(class_of(entry), "instanceCount", "I");
        const Field *class_name = class_declared_field(class_of(entry), "className", "Ljava/lang/String;");
        AUTO_FREE char *name = string_to_utf8(load_reference(entry, class_name->offset));
        text_printf(session->output, "%10d  ", PRIMITIVE_FIELD(int32_t, entry, count->offset));
        text_append_printable(session->output, name);
        text_append_char(session->output, '\n');
    }
    return true;
}

static bool print_spaces(Session *session, UNUSED const Invocation *invocation) {
    heap_describe(session->output);
    return true;
}

static bool print_histogram(Session *session, const Invocation *invocation) {
    class_histogram(session->thread, !argument_is_on(invocation, "-all"), session->output);
    return true;
}

static bool dump(Session *session, const Invocation *invocation) {
    int64_t level = argument_integer(invocation, "-gz", 0);
    if (argument_text(invocation, "-gz") && (level < 1 || level > 9))
        return session_fail(session, "Compression level out of range (1-9): %lld", (long long)level);
    HeapDumpRequest request = {.path = argument_text(invocation, "filename"),
                               .gzip_level = (int)level,
                               .is_live_only = !argument_is_on(invocation, "-all"),
                               .may_overwrite = argument_is_on(invocation, "-overwrite")};
    text_printf(session->output, "Dumping heap to %s ...\n", request.path);
    return heap_dump(session->thread, &request, session->output, session->fault);
}

// clang-format off
const Command heap_commands[] = {
    {"GC.class_histogram", print_histogram, IMPACT_HIGH, FOR_MONITORS, "Count the instances of each class, and their bytes.",
     PARAMETERS({"-all", PARAMETER_SWITCH, BY_NAME, "Do not collect first, and so count unreachable objects too"},
                {"-parallel", PARAMETER_INTEGER, BY_NAME, "Has no effect"})},
    {"GC.finalizer_info", print_finalizer_queue, IMPACT_MEDIUM, FOR_MONITORS, "Count the objects that await finalization.", NULL},
    {"GC.heap_dump", dump, IMPACT_HIGH, FOR_ATTACHED_TOOLS, "Write the heap to a file in HPROF format.",
     PARAMETERS({"filename", PARAMETER_TEXT, BY_POSITION_REQUIRED, "The file, relative to the VM's working directory"},
                {"-all", PARAMETER_SWITCH, BY_NAME, "Do not collect first, and so write unreachable objects too"},
                {"-gz", PARAMETER_INTEGER, BY_NAME, "Compress with gzip, from 1 (fastest) to 9"},
                {"-overwrite", PARAMETER_SWITCH, BY_NAME, "Replace the file if it exists, once the dump is complete"})},
    {"GC.heap_info", print_spaces, IMPACT_LOW, FOR_MONITORS, "Print the size and use of each space.", NULL},
    {"GC.run", collect, IMPACT_MEDIUM, FOR_CONTROLLERS, "Collect the whole heap.", NULL},
    {"GC.run_finalization", run_finalizers, IMPACT_MEDIUM, FOR_CONTROLLERS, "Call System.runFinalization().", NULL},
    {0},
};
// clang-format on

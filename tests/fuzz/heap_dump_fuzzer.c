// Whatever the bytes, `cezve heap` either names a fault or makes both its reports.
#include "heap/dump_graph.h"
#include "heap/report.h"
#include "os/file.h"

#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    int descriptor = memfd_create("dump", 0);
    CHECK(os_write_all(descriptor, bytes, size));
    ObjectGraph graph;
    AUTO_FREE char *fault = read_dump_graph(descriptor, &graph);
    if (!fault) {
        Diagnosis diagnosis;
        diagnose(&graph, NULL, "byte[]", &diagnosis);
        Report report = {"dump", NULL, "byte[]", 5, &diagnosis};
        TEXT_SCOPE(text);
        report_as_text(&report, &text);
        json_decref(report_as_json(&report));
        arena_release(&diagnosis.arena);
    }
    object_graph_free(&graph);
    return 0;
}

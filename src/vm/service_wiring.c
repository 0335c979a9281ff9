#include "vm/service_wiring.h"

#include "heap/pause.h"
#include "jdk/jvmti/agents.h"
#include "runtime/out_of_memory.h"
#include "service/hprof/automatic_dumps.h"
#include "service/out_of_memory/explanation.h"
#include "service/service.h"

void wire_service(void) {
    service_hooks.load_agent = agents_attach;
    dump_in_pause = dump_heap_in_pause;
    out_of_memory_hooks = (OutOfMemoryHooks){.raised = prepare_explanation,
                                             .first_raised = dump_heap_for_error,
                                             .exiting = service_abandon,
                                             .uncaught = print_explanation};
}

#include "heap/inspection.h"

#include "base/options.h"
#include "heap/collection.h"
#include "heap/invisible/invisible.h"
#include "model/metaspace.h"

bool heap_inspect(Thread *thread, void (*operation)(void *context), void *context) {
    if (!collection_lock(thread)) return false;
    collection_run(thread, operation, context);
    collection_unlock();
    return true;
}

void heap_for_each_object(ObjectVisitor visit, void *context) {
    invisible_for_each_object(visit, context);
    collector->for_each_object(visit, context);
}

void heap_describe(Text *text) {
    collector->describe(text);
    if (invisible_used())
        text_printf(text, " invisible space      total %zuK, used %zuK\n", options.max_invisible_heap_size / KB,
                    invisible_used() / KB);
    text_printf(text, " Metaspace       used %zuK, committed %zuK, reserved %zuK\n", metaspace_used() / KB,
                metaspace_committed() / KB, metaspace_reserved() / KB);
}

#include "compiler/method_record.h"

#include "base/pointer_map.h"
#include "model/loader.h"

Mutex compiler_lock;

static PointerMap records;

MethodRecord *method_record(Method *method) {
    MethodRecord *record = pointer_map_get(&records, method);
    if (record) return record;
    record = checked_calloc(1, sizeof *record);
    record->method = method;
    pointer_map_put(&records, method, record);
    return record;
}

bool has_looped_long(Method *method, uint32_t needed_reports) {
    MUTEX_SCOPE(&compiler_lock);
    MethodRecord *record = method_record(method);
    if (++record->loop_reports < needed_reports) return false;
    record->loop_reports = 0;
    return true;
}

void method_records_forget_dead(void) {
    PointerMap survivors = {0};
    POINTER_MAP_FOR_EACH(&records, entry) {
        MethodRecord *record = entry->value;
        if (loader_survives(record->method->holder->loader)) {
            pointer_map_put(&survivors, record->method, record);
        } else {
            VECTOR_FREE(&record->loop_code);
            free(record);
        }
    }
    pointer_map_free(&records);
    records = survivors;
}

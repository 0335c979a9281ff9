#include "cache/objects/core_plan.h"

#include "base/vector.h"
#include "cache/stream.h"
#include "runtime/class_cache_hooks.h"
#include "runtime/modules.h"
#include "runtime/resolve.h"

static bool is_planned(const Class *class) {
    return class->file && !class->is_hidden && class->origin == CLASS_OF_LIBRARY && class->package->module == java_base;
}

uint32_t core_plan_size(void) {
    uint32_t count = 0;
    for (const Class *class = LOAD_ACQUIRE(&boot_loader->classes); class; class = class->next_in_loader)
        count += is_planned(class);
    return count;
}

static bool was_executed(const Class *class, size_t index) {
    return LOAD_RELAXED(&class->methods[index].body) || LOAD_RELAXED(&class->methods[index].code);
}

static bool was_resolved(const Class *class, size_t index) { return resolved_entry(class, (uint16_t)index); }

static void put_bits(Text *record, const Class *class, size_t count, bool (*test)(const Class *class, size_t index)) {
    put_number(record, (count + 7) / 8);
    for (size_t first = 0; first < count; first += 8) {
        unsigned bits = 0;
        for (size_t index = first; index < MINIMUM(first + 8, count); index++)
            bits |= (unsigned)test(class, index) << index % 8;
        text_append_char(record, (char)bits);
    }
}

static void put_selections(Text *record, const Class *class, const PointerMap *positions) {
    TEXT_SCOPE(selections);
    const InterfaceTable *table = LOAD_ACQUIRE(&class->interface_table);
    for (uint32_t slot = 0; slot <= table->mask; slot++) {
        const Method *method = low_pointer(LOAD_ACQUIRE(&table->entries[slot].method));
        uintptr_t position = method ? (uintptr_t)pointer_map_get(positions, method->holder) : 0;
        if (position)
            text_append_bytes(&selections, &(PlannedSelection){(uint32_t)position - 1, method_index(method)},
                              sizeof(PlannedSelection));
    }
    put_number(record, selections.length / sizeof(PlannedSelection));
    text_append_bytes(record, text_string(&selections), selections.length);
}

void core_plan_write(Text *record) {
    VECTOR(const Class *) newest_first = {0};
    for (const Class *class = LOAD_ACQUIRE(&boot_loader->classes); class; class = class->next_in_loader)
        if (is_planned(class)) VECTOR_PUSH(&newest_first, class);
    PointerMap positions = {0};
    for (uint32_t index = 0; index < newest_first.count; index++)
        pointer_map_put(&positions, newest_first.items[index], (void *)(uintptr_t)(newest_first.count - index));

    put_number(record, newest_first.count);
    while (newest_first.count) {
        const Class *class = VECTOR_POP(&newest_first);
        text_append_bytes(record, class->name, strlen(class->name) + 1);
        put_number(record, class_is_initialized(class));
        put_bits(record, class, class->method_count, was_executed);
        put_bits(record, class, class->file->constant_count, was_resolved);
        put_selections(record, class, &positions);
    }
    pointer_map_free(&positions);
    VECTOR_FREE(&newest_first);
}

CorePlan core_plan_read(const uint8_t *record, size_t size, Arena *arena) {
    StreamReader reader = {record, record + size, false};
    CorePlan plan = {.count = (uint32_t)take_number(&reader)};
    plan.classes = ARENA_ARRAY(arena, PlannedClass, plan.count);
    for (PlannedClass *class = plan.classes; class != plan.classes + plan.count; class ++) {
        class->name = take_string(&reader);
        class->was_initialized = take_number(&reader);
        class->executed = take_bytes(&reader, take_number(&reader));
        class->resolved = take_bytes(&reader, take_number(&reader));
        class->selection_count = (uint32_t)take_number(&reader);
        class->selections = (const void *)take_bytes(&reader, class->selection_count * sizeof(PlannedSelection));
    }
    return plan;
}

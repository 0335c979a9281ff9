// heap_fixture.h: a heap with one thread and classes made by hand, for the tests that run whole collectors.
//
// A process has one heap, so each set of options gets a process.
#pragma once

#include "base/options.h"
#include "heap/access.h"
#include "heap/collector.h"
#include "model/library.h"
#include "model/loader.h"
#include "thread/handle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// A node has a number and two references. In a Reference those are `next` and `queue`, and two more follow.
enum { NUMBER = 8, LEFT = 16, RIGHT = 24, NODE_SIZE = 32, REFERENT = 32, DISCOVERED = 40, REFERENCE_SIZE = 48 };

static Thread *thread;
static Class *node_class, *array_class, *bytes_class, *weak_class, *final_class, *phantom_class;

static inline Class *make_class(ClassKind kind, uint32_t size, ReferenceStrength strength) {
    static const ReferenceRun runs[] = {{LEFT, 1}, {RIGHT, 1}};
    Class *class = loader_allocate(boot_loader, sizeof(Class));
    *class = (Class){.name = "Test", .loader = boot_loader, .kind = kind, .instance_size = size, .strength = strength};
    if (kind == KIND_PRIMITIVE_ARRAY) return class;
    class->reference_runs = runs;
    class->reference_run_count = COUNT_OF(runs);
    uint32_t header = UINT32_C(1) << 31;
    if (kind == KIND_INSTANCE)
        class->plain_slots = header | header >> LEFT / reference_size | header >> RIGHT / reference_size;
    return class;
}

static inline int make_heap(UNUSED void **state) {
    if (!metaspace_initialize() || heap_initialize()) return 1;
    thread = thread_create(0);
    thread_attach(thread);
    boot_loader = loader_new(NULL, NULL);
    boot_loader->permanent = true;

    OFFSET_OF(reference, next) = LEFT;
    OFFSET_OF(reference, referent) = REFERENT;
    OFFSET_OF(reference, discovered) = DISCOVERED;
    node_class = make_class(KIND_INSTANCE, NODE_SIZE, REFERENCE_NONE);
    weak_class = make_class(KIND_REFERENCE, REFERENCE_SIZE, REFERENCE_WEAK);
    final_class = make_class(KIND_REFERENCE, REFERENCE_SIZE, REFERENCE_FINAL);
    phantom_class = make_class(KIND_REFERENCE, REFERENCE_SIZE, REFERENCE_PHANTOM);
    array_class = make_class(KIND_OBJECT_ARRAY, 0, REFERENCE_NONE);
    array_class->array_base = (uint8_t)array_base_for(reference_size);
    array_class->element_shift = (uint8_t)__builtin_ctz(reference_size);
    bytes_class = make_class(KIND_PRIMITIVE_ARRAY, 0, REFERENCE_NONE);
    bytes_class->array_base = ARRAY_BASE_ALIGNED;
    return 0;
}

// Takes words such as "UseSerialGC=1 MaxHeapSize=4m".
static inline void give_options(const char *words) {
    while (*words) {
        size_t length = strcspn(words, "=");
        Option *option = option_named(words, length);
        CHECK(option);
        char *end;
        size_t value = strtoull(words + length + 1, &end, 10);
        value *= *end == 'k' ? KB : *end == 'm' ? MB : *end == 'g' ? GB : 1;
        if (option->type == OPTION_bool) *(bool *)option->value = value;
        if (option->type == OPTION_int) *(int *)option->value = (int)value;
        if (option->type == OPTION_size_t) *(size_t *)option->value = value;
        if (option->type == OPTION_double) *(double *)option->value = (double)value;
        option->is_given = true;
        words = end + strcspn(end, " ");
        words += *words == ' ';
    }
}

// Returns whether any test failed.
static inline bool run_with_options(const char *words, const struct CMUnitTest *tests, size_t count) {
    printf("With %s\n", words);
    fflush(stdout);
    if (!fork()) {
        options.idle_collection_delay = 0;
        give_options(words);
        exit(_cmocka_run_group_tests("heap", tests, count, make_heap, NULL));
    }
    int status;
    wait(&status);
    return status;
}

static inline Object *heap_allocate_instance(Thread *thread, Class *class) {
    return heap_allocate(thread, class, class->instance_size);
}

static inline Object *new_node(int64_t number) {
    Object *node = heap_allocate_instance(thread, node_class);
    if (node) PRIMITIVE_FIELD(int64_t, node, NUMBER) = number;
    return node;
}

static inline Object *new_bytes(size_t size) {
    return heap_allocate_array(thread, bytes_class, (int32_t)(size - ARRAY_BASE_ALIGNED));
}

static inline int64_t number_of(const Object *node) { return node ? PRIMITIVE_FIELD(int64_t, node, NUMBER) : 0; }

static inline uint64_t minor_count(void) { return pause_totals[PAUSE_YOUNG].count; }
static inline uint64_t full_count(void) { return pause_totals[PAUSE_FULL].count; }

// Fills eden with garbage until there has been a collection, which is a minor one if it can be.
static inline void overflow_eden(void) {
    for (uint64_t count = minor_count() + full_count(); minor_count() + full_count() == count;) new_bytes(KB);
}

static inline void collect_full(void) { heap_collect(thread, CAUSE_SYSTEM_GC); }

// Runs the whole collector, verified around each collection, on classes made by hand, with both widths of reference.
#include "base/options.h"
#include "heap/access.h"
#include "heap/pause.h"
#include "heap/references.h"
#include "model/library.h"
#include "model/loader.h"
#include "thread/handle.h"

#include <stdlib.h>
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
static Class *node_class, *array_class, *weak_class, *final_class, *phantom_class;

static Class *make_class(ClassKind kind, uint32_t size, ReferenceStrength strength) {
    static const ReferenceRun runs[] = {{LEFT, 1}, {RIGHT, 1}};
    Class *class = loader_allocate(boot_loader, sizeof(Class));
    *class = (Class){.name = "Test", .loader = boot_loader, .kind = kind, .instance_size = size, .strength = strength};
    class->reference_runs = runs;
    class->reference_run_count = COUNT_OF(runs);
    if (kind == KIND_INSTANCE)
        class->plain_slots = 1U << 31 | 1U << 31 >> LEFT / reference_size | 1U << 31 >> RIGHT / reference_size;
    return class;
}

static int make_heap(UNUSED void **state) {
    options.max_heap_size = 4 * MB;
    options.verify_before_gc = options.verify_after_gc = options.zap_unused_heap_area = true;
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
    return 0;
}

static Object *new_node(int64_t number) {
    Object *node = heap_allocate_instance(thread, node_class);
    if (node) PRIMITIVE_FIELD(int64_t, node, NUMBER) = number;
    return node;
}

static int64_t number_of(const Object *node) { return node ? PRIMITIVE_FIELD(int64_t, node, NUMBER) : 0; }

static Handle new_reference(Class *class, Handle referent) {
    Object *reference = heap_allocate_instance(thread, class);
    store_reference(reference, REFERENT, handle_get(referent));
    return handle_new(thread, reference);
}

static Object *referent_of(Handle reference) { return load_reference(handle_get(reference), REFERENT); }

static void collect_minor(void) {
    for (uint64_t count = pause_totals[PAUSE_YOUNG].count; pause_totals[PAUSE_YOUNG].count == count;) new_node(0);
}

static void collect_full(void) { heap_collect(thread, CAUSE_SYSTEM_GC); }

static int take_pending(void) {
    int count = 0;
    for (Object *each = references_take_pending(); each; each = load_reference(each, DISCOVERED)) count++;
    return count;
}

static void a_mutated_graph_keeps_its_shape(UNUSED void **state) {
    enum { COUNT = 10000 };
    static int64_t numbers[COUNT], children[COUNT];
    HANDLE_SCOPE(thread);
    Handle table = handle_new(thread, heap_allocate_array(thread, array_class, COUNT));
    for (int64_t number = 1; number < 1000000; number++) {
        int index = rand() % COUNT;
        Object *node = new_node(number), *parent = array_load_reference(handle_get(table), index);
        if (parent && number % 2) {
            store_reference(node, LEFT, parent);
            store_reference(parent, RIGHT, node);
            children[index] = number;
        } else {
            array_store_reference(handle_get(table), index, node);
            numbers[index] = number;
            children[index] = 0;
        }
    }
    for (int index = 0; index < COUNT; index++) {
        Object *node = array_load_reference(handle_get(table), index), *child = load_reference(node, RIGHT);
        assert_int_equal(number_of(node), numbers[index]);
        assert_int_equal(number_of(child), children[index]);
        if (child) assert_ptr_equal(load_reference(child, LEFT), node);
    }
    assert_true(pause_totals[PAUSE_YOUNG].count && pause_totals[PAUSE_FULL].count);
}

// The garbage keeps the average promotion low, so that a promotion is risked and fails.
static void exhaustion_loses_nothing_and_uses_the_whole_heap(UNUSED void **state) {
    HANDLE_SCOPE(thread);
    collect_full();
    Handle ballast = handle_new(thread, heap_allocate_array(thread, array_class, (int32_t)(2 * MB / reference_size)));
    for (int round = 0; round < 10; round++) collect_minor();

    Handle list = handle_new(thread, NULL);
    int64_t length = 0;
    for (Object *node; (node = new_node(length + 1)); length++) {
        store_reference(node, LEFT, handle_get(list));
        handle_set(list, node);
    }
    assert_true(heap_used() > options.max_heap_size * 9 / 10);
    for (Object *node = handle_get(list); length; node = load_reference(node, LEFT))
        assert_int_equal(number_of(node), length--);

    handle_set(ballast, NULL);
    assert_non_null(new_node(0));
}

static void check_order_of_references(void (*collect)(void)) {
    HANDLE_SCOPE(thread);
    collect_full();
    Handle node = handle_new(thread, new_node(7));
    Handle weak = new_reference(weak_class, node), final = new_reference(final_class, node);
    Handle phantom = new_reference(phantom_class, node);
    collect();
    assert_int_equal(take_pending(), 0);
    assert_ptr_equal(referent_of(weak), handle_get(node));

    handle_set(node, NULL);
    collect();
    assert_int_equal(take_pending(), 2);
    assert_null(referent_of(weak));
    assert_int_equal(number_of(referent_of(final)), 7);
    assert_ptr_equal(referent_of(phantom), referent_of(final));

    handle_set(final, NULL);
    handle_set(weak, NULL);
    collect_full();
    assert_int_equal(take_pending(), 1);
    assert_null(referent_of(phantom));
}

static void references_are_cleared_in_order(UNUSED void **state) {
    check_order_of_references(collect_minor);
    check_order_of_references(collect_full);
}

static void a_loader_lives_as_long_as_its_instances(UNUSED void **state) {
    HANDLE_SCOPE(thread);
    Class *class = make_class(KIND_INSTANCE, NODE_SIZE, REFERENCE_NONE);
    class->loader = loader_new(new_node(7), NULL);
    Handle instance = handle_new(thread, heap_allocate_instance(thread, class));
    collect_full();
    assert_int_equal(number_of(*first_loader()->holder), 7);

    handle_set(instance, NULL);
    collect_full();
    assert_ptr_equal(first_loader(), boot_loader);
}

// A process has one heap, so each width gets a process.
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mutated_graph_keeps_its_shape),
        cmocka_unit_test(references_are_cleared_in_order),
        cmocka_unit_test(a_loader_lives_as_long_as_its_instances),
        cmocka_unit_test(exhaustion_loses_nothing_and_uses_the_whole_heap),
    };
    int status = 0;
    options.use_compressed_oops = fork() > 0;
    if (options.use_compressed_oops) wait(&status);
    return cmocka_run_group_tests(tests, make_heap, NULL) || status;
}

// Runs each stop-the-world collector, verified around each collection, into the corners that chance would not find.
#include "unit/heap_fixture.h"

#include "heap/invisible/invisible.h"
#include "heap/references.h"

static Handle new_reference(Class *class, Handle referent) {
    Object *reference = heap_allocate_instance(thread, class);
    store_reference(reference, REFERENT, handle_get(referent));
    return handle_new(thread, reference);
}

static Object *referent_of(Handle reference) { return load_reference(handle_get(reference), REFERENT); }

static int take_pending(void) {
    int count = 0;
    for (Object *each = references_take_pending(); each; each = load_reference(each, DISCOVERED)) count++;
    return count;
}

// A trace that recursed would overflow its stack.
static void a_long_list_survives(UNUSED void **state) {
    enum { LENGTH = 60000 };
    HANDLE_SCOPE(thread);
    Handle list = handle_new(thread, NULL);
    for (int64_t number = 1; number <= LENGTH; number++) {
        Object *node = new_node(number);
        store_reference(node, number % 2 ? LEFT : RIGHT, handle_get(list));
        handle_set(list, node);
    }
    overflow_eden();
    collect_full();
    Object *node = handle_get(list);
    for (int64_t number = LENGTH; number; node = load_reference(node, number-- % 2 ? LEFT : RIGHT))
        assert_int_equal(number_of(node), number);
}

// The garbage keeps the average promotion low, so that a promotion is risked and fails.
static void exhaustion_loses_nothing_and_uses_the_whole_heap(UNUSED void **state) {
    HANDLE_SCOPE(thread);
    collect_full();
    Handle ballast = handle_new(thread, heap_allocate_array(thread, array_class, (int32_t)(2 * MB / reference_size)));
    for (int round = 0; round < 10; round++) overflow_eden();

    Handle list = handle_new(thread, NULL);
    int64_t length = 0;
    for (Object *node; (node = new_node(length + 1)); length++) {
        store_reference(node, LEFT, handle_get(list));
        handle_set(list, node);
    }
    assert_true(heap_used() > heap_max_capacity() * 9 / 10);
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
    check_order_of_references(overflow_eden);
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

static void a_hidden_instance_keeps_its_loader(UNUSED void **state) {
    HANDLE_SCOPE(thread);
    Class *class = make_class(KIND_INSTANCE, NODE_SIZE, REFERENCE_NONE);
    Object *holder = heap_allocate_instance(thread, make_class(KIND_LOADER, NODE_SIZE, REFERENCE_NONE));
    class->loader = loader_new(holder, NULL);
    OFFSET_OF(class_loader, vm_loader) = NUMBER;
    PRIMITIVE_FIELD(LowAddress, holder, NUMBER) = low_address(class->loader);
    Handle parent = handle_new(thread, new_node(1));
    Object *instance = heap_allocate_instance(thread, class);
    store_reference(handle_get(parent), LEFT, instance);
    size_t hidden = 0, revealed = 0;
    assert_int_equal(invisible_hide(thread, parent, &hidden), TRANSFER_DONE);
    assert_int_equal(hidden, 2 * NODE_SIZE);
    collect_full();
    assert_ptr_equal(first_loader(), class->loader);

    store_reference(handle_get(parent), LEFT, NULL);
    assert_int_equal(invisible_reveal(thread, parent, &revealed), TRANSFER_DONE);
    assert_int_equal(revealed, NODE_SIZE);
    assert_ptr_equal(first_loader(), boot_loader);
}

static Handle new_list_of_blocks(size_t bytes) {
    Handle list = handle_new(thread, NULL);
    for (size_t count = bytes / (4 * KB); count; count--) {
        Object *node = new_node((int64_t)count);
        store_reference(node, LEFT, handle_get(list));
        handle_set(list, node);
        Object *block = new_bytes(4 * KB - NODE_SIZE);
        store_reference(handle_get(list), RIGHT, block);
    }
    return list;
}

static void a_transfer_without_room_changes_nothing(UNUSED void **state) {
    HANDLE_SCOPE(thread);
    size_t bytes = 0;
    Handle first = new_list_of_blocks(5 * MB / 2);
    assert_int_equal(invisible_hide(thread, first, &bytes), TRANSFER_DONE);
    Handle second = new_list_of_blocks(5 * MB / 2);
    assert_int_equal(invisible_hide(thread, second, &bytes), TRANSFER_HAS_NO_ROOM);
    assert_int_equal(invisible_reveal(thread, first, &bytes), TRANSFER_HAS_NO_ROOM);
    assert_true(is_invisible(handle_get(first)) && !is_invisible(handle_get(second)));

    handle_set(second, NULL);
    assert_int_equal(invisible_reveal(thread, first, &bytes), TRANSFER_DONE);
    assert_int_equal(bytes, 5 * MB);
    int64_t number = 0;
    for (Object *node = handle_get(first); node; node = load_reference(node, LEFT))
        assert_int_equal(number_of(node), ++number);
    assert_int_equal(number, 5 * MB / 2 / (4 * KB));
}

int main(void) {
#define SMALL " MaxHeapSize=4m VerifyBeforeGC=1 VerifyAfterGC=1 ZapUnusedHeapArea=1 UseDynamicNumberOfGCThreads=0"
    static const char *const configurations[] = {
        "UseSerialGC=1" SMALL,
        "UseParNewGC=1 ParallelGCThreads=2 UseCompressedOops=0" SMALL,
        "ParallelGCThreads=3 MaxTenuringThreshold=15" SMALL,
        "ParallelGCThreads=4 NewRatio=2 UseCompressedOops=0" SMALL,
    };
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_list_survives),
        cmocka_unit_test(references_are_cleared_in_order),
        cmocka_unit_test(a_loader_lives_as_long_as_its_instances),
        cmocka_unit_test(a_hidden_instance_keeps_its_loader),
        cmocka_unit_test(a_transfer_without_room_changes_nothing),
        cmocka_unit_test(exhaustion_loses_nothing_and_uses_the_whole_heap),
    };
    bool has_failed = false;
    for (size_t index = 0; index < COUNT_OF(configurations); index++)
        has_failed |= run_with_options(configurations[index], tests, COUNT_OF(tests));
    return has_failed;
}

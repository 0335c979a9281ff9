// memory.c: loads and stores, with the values that they are known to leave in the heap.
//
// What is known is a log of the accesses since the last call, fence or loop header, newest first, whose older entries
// paths share. A load takes the value of the latest access to its address, unless a later store may overlap it.
#include "compiler/builder/builder.h"

#include "heap/barrier.h"
#include "thread/thread.h"

typedef enum { EVENT_LOAD, EVENT_STORE, EVENT_ALLOCATION } Event;

struct Memory {
    const Memory *older;
    uint32_t length;
    Event event;
    Address address;
    Instruction *value;  // NULL for a store that only some of the merged paths made, and for a copy.
};

enum { MAX_SEARCHED_EVENTS = 64 };

Address element_address(Instruction *array, Instruction *index, BasicType type) {
    int scale = type == TYPE_REFERENCE ? __builtin_ctz(reference_size) : basic_type_log_size(type);
    Address address = address_of(array, array_base_for((size_t)1 << scale), memory_type_of(type), ALIAS_ELEMENT);
    if (is_constant(index) && index->bits >= 0 && index->bits < INT32_MAX >> 4) {
        address.access.offset += (int32_t)index->bits << scale;
    } else {
        address.index = index;
        address.access.scale = (uint8_t)scale;
    }
    return address;
}

Instruction *make_access(Builder *builder, Operation operation, IrType type, Address address, Inputs operands) {
    Instruction *access = instruction_new(builder->graph, operation, type, 2 + operands.count);
    access->inputs[0] = address.base;
    access->inputs[1] = address.index;
    for (uint32_t index = 0; index < operands.count; index++) access->inputs[2 + index] = operands.values[index];
    access->access = address.access;
    return access;
}

static Instruction *make_load(Builder *builder, Address address) {
    return make_access(builder, IR_LOAD, loaded_type(address.access.type), address, NO_INPUTS);
}

static const Memory *log_event(Builder *builder, const Memory *older, Event event, Address address,
                               Instruction *value) {
    Memory *memory = ARENA_NEW(builder->arena, Memory);
    *memory = (Memory){older, older ? older->length + 1 : 1, event, address, value};
    return memory;
}

static void remember(Builder *builder, Event event, Address address, Instruction *value) {
    builder->path.memory = log_event(builder, builder->path.memory, event, address, value);
}

static bool may_overlap(const Address *left, const Address *right) {
    if (left->access.alias != right->access.alias || left->access.type != right->access.type) return false;
    if (left->access.holder != right->access.holder) return false;
    if (left->index == right->index && left->access.offset != right->access.offset) return false;
    return !are_distinct_objects(left->base, right->base);
}

static Instruction *known_value(Builder *builder, const Address *address) {
    const Memory *memory = builder->path.memory;
    for (int count = 0; memory && count < MAX_SEARCHED_EVENTS; memory = memory->older, count++) {
        if (memory->event == EVENT_ALLOCATION) {
            if (memory->value == address->base)
                return graph_constant(builder->graph, loaded_type(address->access.type), 0);
        } else if (may_overlap(&memory->address, address)) {
            if (memory->address.base == address->base && memory->address.index == address->index) return memory->value;
            if (memory->event == EVENT_STORE) return NULL;
        }
    }
    return NULL;
}

static bool is_tracked(Alias alias) { return alias == ALIAS_FIELD || alias == ALIAS_ELEMENT; }

Instruction *add_load(Builder *builder, Address address) {
    if (address.access.alias == ALIAS_IMMUTABLE) return append_shared(builder, make_load(builder, address));
    if (!is_tracked(address.access.alias)) return append(builder, make_load(builder, address));
    Instruction *value = known_value(builder, &address);
    if (value) return value;
    value = append(builder, make_load(builder, address));
    remember(builder, EVENT_LOAD, address, value);
    return value;
}

void add_store(Builder *builder, Address address, Instruction *value) {
    bool is_to_new_object = is_tracked(address.access.alias) && is_allocation(address.base);
    if (is_to_new_object && known_value(builder, &address) == value) return;
    append(builder, make_access(builder, IR_STORE, IR_VOID, address, INPUTS(value)));
    if (is_tracked(address.access.alias))
        remember(builder, EVENT_STORE, address, value);
    else
        builder->path.memory = NULL;
}

void remember_value(Builder *builder, Address address, Instruction *value) {
    remember(builder, EVENT_LOAD, address, value);
}

// Whether nothing at all has been stored since the array was allocated.
static bool is_blank(const Builder *builder, const Instruction *array) {
    const Memory *memory = builder->path.memory;
    for (int count = 0; memory && memory->event != EVENT_STORE && count < MAX_SEARCHED_EVENTS; count++) {
        if (memory->event == EVENT_ALLOCATION && memory->value == array) return true;
        memory = memory->older;
    }
    return false;
}

void add_copy(Builder *builder, Inputs inputs, BasicType type) {
    Instruction *copy = add(builder, IR_COPY, IR_VOID, inputs), *destination = inputs.values[2];
    Address any_element = element_address(destination, copy, type);
    copy->access = any_element.access;
    if (type == TYPE_BYTE && is_constant_of(inputs.values[3], 0) && is_blank(builder, destination))
        copy->flags |= IS_TO_BLANK_BYTES;
    remember(builder, EVENT_STORE, any_element, NULL);
}

Instruction *add_keep_alive(Builder *builder, Instruction *value) {
    if (heap_barrier.keeps_snapshot && value->type == IR_REFERENCE && !is_constant(value))
        add(builder, IR_LOG_REFERENCE, IR_VOID, INPUTS(value));
    return value;
}

Instruction *final_value(Builder *builder, Address address) {
    return is_reachable(builder) ? value_table_find(&builder->values, make_load(builder, address), builder->path.block)
                                 : NULL;
}

void remember_final_value(Builder *builder, Address address, Instruction *value) {
    if (is_reachable(builder))
        value_table_add(&builder->values, make_load(builder, address), value, builder->path.block);
}

void remember_allocation(Builder *builder, Instruction *object) {
    remember(builder, EVENT_ALLOCATION, (Address){0}, object);
}

bool is_unpublished(const Builder *builder, const Instruction *object) {
    const Memory *memory = is_allocation(object) ? builder->path.memory : NULL;
    for (int count = 0; memory && count < MAX_SEARCHED_EVENTS; memory = memory->older, count++) {
        if (memory->event == EVENT_ALLOCATION && memory->value == object) return true;
        if (memory->event == EVENT_STORE && memory->address.access.type == MEMORY_REFERENCE &&
            memory->address.base != object && !(memory->value && are_distinct_objects(memory->value, object)))
            return false;
    }
    return false;
}

// What both logs share, less whatever either has stored since.
const Memory *common_memory(Builder *builder, const Memory *left, const Memory *right) {
    const Memory *stores[MAX_SEARCHED_EVENTS];
    int store_count = 0;
    for (int count = 0; left != right; count++) {
        if (!left || !right || count == MAX_SEARCHED_EVENTS) return NULL;
        const Memory **longer = left->length > right->length ? &left : &right;
        if ((*longer)->event == EVENT_STORE) stores[store_count++] = *longer;
        *longer = (*longer)->older;
    }
    while (left && store_count) left = log_event(builder, left, EVENT_STORE, stores[--store_count]->address, NULL);
    return left;
}

Instruction *add_metadata_load(Builder *builder, Instruction *base, size_t offset, MemoryType type) {
    return add_load(builder, address_of(base, offset, type, ALIAS_IMMUTABLE));
}

Instruction *add_class_of(Builder *builder, Instruction *object) {
    KnownType type = known_type(builder, object);
    if (type.is_exact) return class_symbol(builder, type.class);
    if (object->operation == IR_NEW_ARRAY) return object->inputs[0];
    return add_metadata_load(builder, object, offsetof(Object, class_address), MEMORY_LOW_ADDRESS);
}

Instruction *add_mirror_of(Builder *builder, Instruction *class) {
    KnownObject *known = symbol_class(class) ? ask_mirror(builder->compilation, symbol_class(class)) : NULL;
    if (known) return graph_object(builder->graph, known);
    Instruction *root = symbol_class(class) ? graph_symbol(builder->graph, TARGET_MIRROR, symbol_class(class)->mirror)
                                            : add_metadata_load(builder, class, offsetof(Class, mirror), MEMORY_LONG);
    Instruction *mirror = add_metadata_load(builder, root, 0, MEMORY_ROOT);
    set_type(mirror, (KnownType){library.class, true, true});
    return mirror;
}

Instruction *class_behind_mirror(const Instruction *mirror) {
    bool is_mirror = is_immutable_load(mirror, IR_LONG, 0) && mirror->access.type == MEMORY_ROOT &&
                     is_immutable_load(mirror->inputs[0], IR_LONG, offsetof(Class, mirror));
    return is_mirror ? mirror->inputs[0]->inputs[0] : NULL;
}

Instruction *add_mirrored_class(Builder *builder, Instruction *mirror) {
    if (mirror->operation == IR_OBJECT && mirror->object->mirrored)
        return class_symbol(builder, mirror->object->mirrored);
    Instruction *class = class_behind_mirror(mirror);
    return class ? class : add_metadata_load(builder, mirror, OFFSET_OF(class, vm_class), MEMORY_LOW_ADDRESS);
}

Instruction *add_array_length(Builder *builder, Instruction *array) {
    if (array->operation == IR_NEW_ARRAY) return array->inputs[1];
    if (array->operation == IR_OBJECT && class_is_array(array->class))
        return int_constant(builder,
                            ask_value(builder->compilation, array->object, ARRAY_LENGTH_OFFSET, TYPE_INT, false)->bits);
    return add_metadata_load(builder, array, ARRAY_LENGTH_OFFSET, MEMORY_INT);
}

Instruction *add_thread(Builder *builder) {
    return append_shared(builder, make(builder, IR_THREAD, IR_LONG, NO_INPUTS));
}

Instruction *add_thread_load(Builder *builder, size_t offset, MemoryType type, Alias alias) {
    return add_load(builder, address_of(add_thread(builder), offset, type, alias));
}

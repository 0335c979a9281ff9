#include "compiler/backend/sites.h"

#include "classfile/descriptor.h"
#include "compiler/backend/allocator.h"
#include "model/class.h"

// What FrameState.scratch points to: the scope last written for the state, valid until a value moves.
typedef struct {
    ScopeId scope;
    uint32_t epoch;
} WrittenScope;

static const void *identity_of(const Instruction *object) {
    return is_stack_array(object) ? (const void *)object : object->shape;
}

static uint32_t virtual_object_index(Generator *generator, Instruction *object) {
    for (uint32_t index = 0; index < generator->virtual_objects.count; index++)
        if (identity_of(generator->virtual_objects.items[index]) == identity_of(object)) return index;
    VECTOR_PUSH(&generator->virtual_objects, object);
    return generator->virtual_objects.count - 1;
}

static ValueLocation locate(Generator *generator, Instruction *value) {
    if (!value) return (ValueLocation){.kind = LOCATION_DEAD};
    ValueLocation location = {.is_reference = value->type == IR_REFERENCE};
    if (value->operation == IR_CONSTANT) {
        location.kind = LOCATION_CONSTANT;
        location.bits = value->bits;
    } else if (value->operation == IR_OBJECT) {
        location.kind = LOCATION_ROOT;
        location.root = value->object->slot;
    } else if (value->operation == IR_VIRTUAL_OBJECT || is_stack_array(value)) {
        location.kind = LOCATION_VIRTUAL;
        location.index = virtual_object_index(generator, value);
    } else if (is_stored(generator, value)) {
        location.kind = LOCATION_SLOT;
        location.index = location_slot(lifetime_of(generator, value)->slot);
    } else {
        int reg = register_of(generator, value);
        CHECK(reg != NO_REGISTER);
        location.kind = is_vector_register(reg) ? LOCATION_FLOAT_REGISTER : LOCATION_REGISTER;
        location.index = (uint32_t)reg % REGISTER_COUNT;
    }
    return location;
}

static bool takes_two_slots(const Instruction *value) { return value->type == IR_LONG || value->type == IR_DOUBLE; }

// A state holds a long or a double in the first of its slots, and a frame in the second.
static void write_slots(Generator *generator, Instruction *const *values, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        Instruction *value = values[index];
        if (value && takes_two_slots(value) && ++index < count)
            site_writer_add_location(&generator->site_writer, locate(generator, NULL));
        site_writer_add_location(&generator->site_writer, locate(generator, value));
    }
}

static uint32_t count_without_dead(Instruction *const *locals, uint32_t count) {
    uint32_t used = count;
    while (used > 0 && !locals[used - 1]) used--;
    return used > 0 && used < count ? used + takes_two_slots(locals[used - 1]) : used;
}

static ScopeId write_scope(Generator *generator, FrameState *state) {
    if (!state) return NO_SCOPE;
    WrittenScope *written = state->scratch;
    if (written && written->epoch == generator->epoch) return written->scope;

    Scope scope = {.method = state->method,
                   .bci = state->bci,
                   .caller = write_scope(generator, state->caller),
                   .lock_count = state->lock_count,
                   .local_count = count_without_dead(state->values, state->local_count),
                   .stack_count = state->stack_count,
                   .elided_lock_count = (uint32_t)__builtin_popcount(state->elided_locks)};
    SiteWriter *writer = &generator->site_writer;
    site_writer_begin_scope(writer, &scope);
    write_slots(generator, state->values, scope.local_count);
    write_slots(generator, state->values + state->local_count, state->stack_count);
    Instruction *const *locks = state->values + state->local_count + state->stack_count;
    for (uint32_t elided = state->elided_locks; elided; elided &= elided - 1) {
        int position = __builtin_ctz(elided);
        site_writer_add_location(writer, (ValueLocation){.kind = LOCATION_CONSTANT, .bits = position});
        site_writer_add_location(writer, locate(generator, locks[position]));
    }
    ScopeId id = site_writer_end_record(writer);

    // Virtual objects are numbered anew for each site, so a scope that may name one serves no other.
    if (generator->virtual_objects.count == 0) {
        if (!written) state->scratch = written = ARENA_NEW(generator->arena, WrittenScope);
        *written = (WrittenScope){id, generator->epoch};
    }
    return id;
}

static BasicType field_type(MemoryType type) {
    static const BasicType types[] = {
        [MEMORY_BYTE] = TYPE_BYTE,
        [MEMORY_UNSIGNED_BYTE] = TYPE_BOOLEAN,
        [MEMORY_SHORT] = TYPE_SHORT,
        [MEMORY_CHAR] = TYPE_CHAR,
        [MEMORY_INT] = TYPE_INT,
        [MEMORY_LONG] = TYPE_LONG,
        [MEMORY_FLOAT] = TYPE_FLOAT,
        [MEMORY_DOUBLE] = TYPE_DOUBLE,
        [MEMORY_REFERENCE] = TYPE_REFERENCE,
    };
    return types[type];
}

// The slots that hold the elements of an array in the frame. The first may hold its length too.
typedef struct {
    uint32_t first, count;
} ElementSlots;

static ElementSlots element_slots(const Generator *generator, const Instruction *array) {
    size_t start = (size_t)array->access.offset, end = start + ((size_t)array->inputs[1]->bits << array->access.scale);
    uint32_t skipped = (uint32_t)(start / sizeof(Value));
    return (ElementSlots){lifetime_of(generator, array)->array_slot + skipped,
                          (uint32_t)(align_up(end, sizeof(Value)) / sizeof(Value)) - skipped};
}

// To deoptimization it is a virtual object with a field for each slot. Primitives go over as whole words.
static uint32_t write_stack_array(Generator *generator, const Instruction *array) {
    Class *class = (Class *)array->inputs[0]->symbol.target;
    ElementSlots slots = element_slots(generator, array);
    bool holds_references = array->access.type == MEMORY_ROOT;
    VirtualObject header = {.class = class, .length = (int32_t)array->inputs[1]->bits, .field_count = slots.count};
    site_writer_begin_virtual_object(&generator->site_writer, &header);
    for (uint32_t index = 0; index < slots.count; index++) {
        size_t offset = holds_references ? class->array_base + (index << class->element_shift)
                                         : (class->array_base / sizeof(Value) + index) * sizeof(Value);
        ValueLocation slot = {.kind = LOCATION_SLOT, .is_reference = holds_references, .index = slots.first + index};
        site_writer_add_field(&generator->site_writer,
                              (VirtualField){(uint32_t)offset, holds_references ? TYPE_REFERENCE : TYPE_LONG, slot});
    }
    return site_writer_end_record(&generator->site_writer);
}

static uint32_t write_virtual_object(Generator *generator, const Instruction *object) {
    if (is_stack_array(object)) return write_stack_array(generator, object);
    VirtualObject header = {.class = object->shape->class, .length = object->shape->length};
    for (uint32_t index = 0; index < object->input_count; index++) header.field_count += object->inputs[index] != NULL;
    site_writer_begin_virtual_object(&generator->site_writer, &header);
    for (uint32_t index = 0; index < object->input_count; index++) {
        if (!object->inputs[index]) continue;
        Access access = object->shape->fields[index];
        VirtualField field = {(uint32_t)access.offset, field_type(access.type),
                              locate(generator, object->inputs[index])};
        site_writer_add_field(&generator->site_writer, field);
    }
    return site_writer_end_record(&generator->site_writer);
}

// Writing an object may discover more.
static uint32_t write_virtual_objects(Generator *generator) {
    VECTOR(uint32_t) positions = {.arena = generator->arena};
    for (uint32_t index = 0; index < generator->virtual_objects.count; index++)
        VECTOR_PUSH(&positions, write_virtual_object(generator, generator->virtual_objects.items[index]));
    generator->virtual_objects.count = 0;
    return site_writer_add_virtual_objects(&generator->site_writer, positions.items, positions.count);
}

static Site describe_state(Generator *generator, FrameState *state) {
    Site site = {.scope = write_scope(generator, state), .reexecutes = true};
    site.virtual_objects = write_virtual_objects(generator);
    for (; state; state = state->caller)
        site.lock_count += state->lock_count - (uint32_t)__builtin_popcount(state->elided_locks);
    generator->needs_frame = true;
    return site;
}

static void map_slot(uint8_t *map, uint32_t slot) { map[slot / 8] |= (uint8_t)(1 << slot % 8); }

static void map_elements(const Generator *generator, uint8_t *map, const Instruction *array) {
    if (array->access.type != MEMORY_ROOT) return;
    ElementSlots slots = element_slots(generator, array);
    for (uint32_t index = 0; index < slots.count; index++) map_slot(map, slots.first + index);
}

// The address of an array in the frame is no root. Its elements are, for as long as that address is live.
static void map_references(Generator *generator, Site *site) {
    site->slot_map_size = (frame_slot_count(generator) + 7) / 8;
    uint8_t *map = arena_allocate(generator->arena, site->slot_map_size);
    FOR_EACH_REGISTER(reg, generator->occupied & GENERAL_REGISTERS) {
        const Instruction *value = generator->registers[reg];
        if (is_stack_array(value))
            map_elements(generator, map, value);
        else if (value->type == IR_REFERENCE)
            site->reference_registers |= register_bit(reg);
    }
    Bitset stored = {generator->stored.words, generator->numbered.count};
    BITSET_FOR_EACH(&stored, number) {
        const Instruction *value = generator->numbered.items[number];
        if (is_stack_array(value))
            map_elements(generator, map, value);
        else if (value->type == IR_REFERENCE)
            map_slot(map, location_slot(lifetime_of(generator, value)->slot));
    }
    site->slot_map = map;
}

PendingSite describe_site(Generator *generator, const Instruction *instruction) {
    PendingSite pending = {.site = describe_state(generator, instruction->state)};
    pending.site.reexecutes = instruction->operation != IR_CALL;
    map_references(generator, &pending.site);
    if (has_landing_pad(instruction)) {
        pending.site.on_exception = ON_EXCEPTION_LAND;
        pending.landing_pad = plan_of(generator, instruction->block->successors[1])->label;
    } else if (instruction->flags & HAS_HANDLER) {
        pending.site.on_exception = ON_EXCEPTION_DEOPTIMIZE;
        // Below the full level, a catch type that the interpreter resolves serves the same code from then on.
        bool is_full = generator->compilation->level == CODE_LEVEL_FULL;
        if (instruction->operation == IR_CALL || (instruction->operation == IR_CALL_RUNTIME && is_full))
            pending.site.trap_reason = TRAP_EXCEPTION;
    }
    return pending;
}

PendingSite describe_exit(Generator *generator, const Instruction *instruction) {
    PendingSite pending = {.site = describe_state(generator, instruction->state)};
    pending.site.trap_reason = (uint8_t)instruction->trap;
    return pending;
}

void add_site_at(Generator *generator, PendingSite site, Label label, uint32_t offset) {
    site.label = label;
    site.offset = offset;
    VECTOR_PUSH(&generator->sites[generator->assembler.is_in_slow_section], site);
}

void add_site(Generator *generator, PendingSite site) {
    add_site_at(generator, site, label_here(&generator->assembler), 0);
}

void finish_sites(Generator *generator) {
    const Assembler *assembler = &generator->assembler;
    for (size_t section = 0; section < COUNT_OF(generator->sites); section++) {
        VECTOR_FOR_EACH(&generator->sites[section], pending) {
            site_writer_add_site(&generator->site_writer, label_offset(assembler, pending->label) + pending->offset,
                                 &pending->site,
                                 pending->landing_pad ? label_offset(assembler, pending->landing_pad) : 0);
        }
    }
    site_writer_finish(&generator->site_writer, &generator->compilation->image);
}

// record_writer.c: replaces each address of a compilation by a number or a name.
#include "cache/code/record.h"

#include "base/pointer_map.h"
#include "base/vector.h"
#include "cache/code/class_names.h"
#include "cache/stream.h"
#include "model/field.h"
#include "model/loader.h"
#include "model/method.h"
#include "os/own_library.h"

typedef struct {
    Text *stream;
    PointerMap classes;  // To their numbers.
    PointerMap objects;  // From their root slots to their numbers.
    PointerMap read;     // As keys, the classes whose bytecode or constants the compiler has read.
    bool lacks_name;
} Writer;

// What replay will have to do with a class that it has not met.
typedef enum {
    TO_COMPARE,
    TO_FIND,
    TO_GUESS,  // Find, where any class with its fingerprint will do.
} Use;

static bool put_if_numbered(Writer *writer, const PointerMap *numbers, const void *key) {
    uintptr_t number = (uintptr_t)pointer_map_get(numbers, key);
    if (number) put_number(writer->stream, number);
    return number;
}

static void give_number(PointerMap *numbers, const void *key, uintptr_t first) {
    pointer_map_put(numbers, key, (void *)(first + numbers->count));
}

// The name serves the log alone. A hidden class's ends in its address.
static void put_named_place(Writer *writer, Class *class) {
    put_place(writer->stream, class);
    const char *name = class_element(class)->name;
    text_append_bytes(writer->stream, name,
                      class_element(class)->is_hidden ? (size_t)(strrchr(name, '+') - name) : strlen(name));
    text_append_char(writer->stream, '\0');
}

// The compiler knows the JDK's classes by name, and heeds their annotations.
static bool may_change_inside(const Writer *writer, const Class *class) {
    return class->file && !class->is_hidden && !class->loader->named->trusted && !pointer_map_get(&writer->read, class);
}

static void put_class(Writer *writer, Class *class, Use use) {
    if (put_if_numbered(writer, &writer->classes, class)) return;
    give_number(&writer->classes, class, FIRST_CLASS_NUMBER);
    const LastingName *name = class_name_of(class);
    writer->lacks_name |= is_nameless(name) || (use == TO_FIND && !name->is_unique);
    if (writer->lacks_name) return;

    put_number(writer->stream, NEW_CLASS);
    if (use != TO_COMPARE) put_named_place(writer, class);
    put_hash(writer->stream, name->fingerprint);
    put_number(writer->stream, may_change_inside(writer, class) ? class_shape_of(class) : 0);
    Class *relative;
    for (uint32_t position = 0; !name->is_unique && (relative = class_relative(class, position)); position++)
        put_class(writer, relative, TO_COMPARE);
}

static void put_method(Writer *writer, const Method *method, Use use) {
    writer->lacks_name |= method->linker && use != TO_COMPARE;
    put_class(writer, method->holder, use);
    put_number(writer->stream, method->linker);
    put_number(writer->stream, method->linker ? method->hash : method_index(method));
}

static void put_field(Writer *writer, const Field *field, Use use) {
    put_class(writer, field_holder(field), use);
    put_number(writer->stream, field_index(field));
}

// Nothing but an answer leads to an object.
static void put_earlier_object(Writer *writer, Object *const *slot) {
    writer->lacks_name |= !put_if_numbered(writer, &writer->objects, slot);
}

static void put_answered_object(Writer *writer, const KnownObject *object) {
    if (object && put_if_numbered(writer, &writer->objects, object->slot)) return;
    put_number(writer->stream, object ? NEW_OBJECT : NO_OBJECT);
    if (!object) return;
    give_number(&writer->objects, object->slot, FIRST_OBJECT_NUMBER);
    put_class(writer, object->class, TO_COMPARE);
    if (object->mirrored) put_class(writer, object->mirrored, TO_COMPARE);
}

static void put_thing(Writer *writer, Sort sort, void *thing, Use use) {
    switch (sort) {
    case SORT_NONE: break;
    case SORT_CLASS: put_class(writer, thing, use); break;
    case SORT_METHOD: put_method(writer, thing, use); break;
    case SORT_FIELD: put_field(writer, thing, use); break;
    case SORT_OBJECT: put_earlier_object(writer, ((KnownObject *)thing)->slot); break;
    }
}

static void put_fact(Writer *writer, const Fact *fact) {
    const Question *question = &fact->question;
    FactSorts sorts = fact_sorts[question->kind];
    put_number(writer->stream, question->kind);
    put_number(writer->stream, question->index);
    put_number(writer->stream, question->detail);
    put_thing(writer, sorts.subject, question->subject, question->kind == FACT_PROFILED_CLASS ? TO_GUESS : TO_FIND);
    put_thing(writer, sorts.operand, question->operand, TO_FIND);
    put_thing(writer, sorts.member, fact->answer.member, TO_COMPARE);
    put_answered_object(writer, fact->answer.object);
    put_number(writer->stream, (uint64_t)fact->answer.bits);
}

// What a class says of itself and of its own members follows from its fingerprint.
static bool is_implied(const Writer *writer, const Compilation *compilation, const Fact *fact) {
    const Question *question = &fact->question;
    const Method *method = fact->answer.member;
    const Class *class = question->kind == FACT_POOL_FIELD ? ((Method *)question->subject)->holder : question->subject;
    switch (question->kind) {
    case FACT_LINKED: return class == compilation->method->holder;
    case FACT_POOL_CLASS: return question->index == class->file->this_class && pointer_map_get(&writer->classes, class);
    case FACT_POOL_FIELD:
        if (field_holder(fact->answer.member) != class) return false;
        break;
    case FACT_POOL_CALL:
        if (method->holder != class || method->linker || fact->answer.object) return false;
        break;
    default: return false;
    }
    return constant_member_class_index(class->file, (int)question->index) == class->file->this_class &&
           pointer_map_get(&writer->classes, class);
}

static void put_facts(Writer *writer, const Compilation *compilation) {
    VECTOR(const Fact *) facts = {0};
    for (const Fact *fact = compilation->facts; fact; fact = fact->next) VECTOR_PUSH(&facts, fact);
    while (facts.count) {
        const Fact *fact = VECTOR_POP(&facts);
        if (!is_implied(writer, compilation, fact)) put_fact(writer, fact);
    }
    put_number(writer->stream, END_OF_FACTS);
    VECTOR_FREE(&facts);
}

// The part is a pool or the root of a mirror.
static void put_owner(Writer *writer, const void *part) {
    POINTER_MAP_FOR_EACH(&writer->classes, entry) {
        const Class *class = entry->key;
        if (class->resolved != part && class->mirror != part) continue;
        put_number(writer->stream, (uintptr_t)entry->value);
        return;
    }
    writer->lacks_name = true;
}

static void put_relocation(Writer *writer, const Relocation *relocation) {
    put_number(writer->stream, relocation->offset);
    put_number(writer->stream, (uint32_t)relocation->addend);
    put_number(writer->stream, (uint64_t)relocation->kind << FIELD_BITS | relocation->field);
    void *target = (void *)relocation->target;
    switch (relocation->kind) {
    case TARGET_CLASS: put_class(writer, target, TO_FIND); break;
    case TARGET_METHOD: put_method(writer, target, TO_FIND); break;
    case TARGET_POOL:
    case TARGET_MIRROR: put_owner(writer, target); break;
    case TARGET_OBJECT: put_earlier_object(writer, target); break;
    case TARGET_SYMBOL:
        writer->lacks_name |= !os_own_library_contains(target);
        put_number(writer->stream, (uintptr_t)target - (uintptr_t)os_own_library_start());
        break;
    case TARGET_LINKS:
    case TARGET_CARDS:
    case TARGET_SELF: break;
    default: writer->lacks_name = true;
    }
}

// The dependencies are left out, since they follow from the facts.
static void put_image(Writer *writer, const CodeImage *image) {
#define PUT(field) put_number(writer->stream, image->field);
    IMAGE_NUMBERS(PUT)
    text_append_bytes(writer->stream, image->bytes, image->size);
    for (uint32_t index = 0; index < image->relocation_count; index++)
        put_relocation(writer, &image->relocations[index]);
}

// Inlining asks whether a class is linked.
static void find_read_classes(Writer *writer, const Compilation *compilation) {
    pointer_map_put(&writer->read, compilation->method->holder, writer);
    for (const Fact *fact = compilation->facts; fact; fact = fact->next) {
        switch (fact->question.kind) {
        case FACT_POOL_FIELD:
        case FACT_DYNAMIC_CALL:
            pointer_map_put(&writer->read, ((Method *)fact->question.subject)->holder, writer);
            break;
        case FACT_POOL_CLASS:
        case FACT_POOL_CALL:
        case FACT_POOL_OBJECT:
        case FACT_DECLARED_CLASS:
        case FACT_LINKED: pointer_map_put(&writer->read, fact->question.subject, writer); break;
        default: break;
        }
    }
}

bool write_record(Text *record, const Compilation *compilation) {
    Writer writer = {.stream = record};
    find_read_classes(&writer, compilation);
    put_method(&writer, compilation->method, TO_COMPARE);
    put_facts(&writer, compilation);
    put_number(record, compilation->inlined_bytes);
    put_image(&writer, &compilation->image);
    pointer_map_free(&writer.classes);
    pointer_map_free(&writer.objects);
    pointer_map_free(&writer.read);
    return !writer.lacks_name;
}

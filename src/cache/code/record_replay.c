// record_replay.c: asks a record's questions of this process, and points its relocations at what the answers found.
//
// Each match_ function compares what this process has with what the record says next; each find_ function looks up what
// the record names next. They return false or NULL once they have noted why the record is refused.
#include "cache/code/record.h"

#include "base/vector.h"
#include "cache/code/class_names.h"
#include "cache/stream.h"
#include "heap/barrier.h"
#include "model/field.h"
#include "model/library.h"
#include "model/loader.h"
#include "model/method.h"
#include "os/own_library.h"

typedef struct {
    Compilation *compilation;
    StreamReader stream;
    VECTOR(void *) classes;  // By number.
    VECTOR(void *) objects;
    Refusal refusal;
} Replay;

static bool refuse(Replay *replay, Obstacle obstacle, const char *class_name) {
    replay->refusal.obstacle = obstacle;
    replay->refusal.class_name = class_name ? arena_strdup(replay->compilation->arena, class_name) : NULL;
    return false;
}

static void *refuse_as_malformed(Replay *replay) {
    refuse(replay, OBSTACLE_MALFORMED, NULL);
    return NULL;
}

static bool expect(Replay *replay, bool is_as_recorded, const Class *about) {
    return is_as_recorded || refuse(replay, OBSTACLE_OTHER_ANSWER, about ? about->name : NULL);
}

static bool is_among(void *const *things, uint32_t count, const void *thing) {
    for (uint32_t index = 0; index < count; index++)
        if (things[index] == thing) return true;
    return false;
}

// ---- Classes

static Class *numbered_class(Replay *replay, uint64_t number) {
    uint64_t index = number - FIRST_CLASS_NUMBER;
    return index < replay->classes.count ? replay->classes.items[index] : refuse_as_malformed(replay);
}

static bool match_class(Replay *replay, Class *class);

static bool match_new_class(Replay *replay, Class *class) {
    const LastingName *name = class_name_of(class);
    uint64_t fingerprint = take_hash(&replay->stream), shape = take_number(&replay->stream);
    if (fingerprint != name->fingerprint && (!shape || shape != class_shape_of(class)))
        return refuse(replay, OBSTACLE_CHANGED_CLASS, class->name);
    if (!expect(replay, name->is_unique || !is_among(replay->classes.items, replay->classes.count, class), class))
        return false;
    VECTOR_PUSH(&replay->classes, class);
    Class *relative;
    for (uint32_t position = 0; !name->is_unique && (relative = class_relative(class, position)); position++)
        if (!match_class(replay, relative)) return false;
    return true;
}

static bool match_class(Replay *replay, Class *class) {
    uint64_t number = take_number(&replay->stream);
    if (number == NEW_CLASS) return match_new_class(replay, class);
    Class *recorded = numbered_class(replay, number);
    return recorded && expect(replay, class == recorded, class);
}

static Class *find_place(Replay *replay) {
    Class *class = take_place(&replay->stream, replay->compilation->method->holder->loader->named);
    const char *name = take_string(&replay->stream);
    if (!class) refuse(replay, OBSTACLE_ABSENT_CLASS, name);
    return class;
}

static Class *find_class(Replay *replay) {
    uint64_t number = take_number(&replay->stream);
    if (number != NEW_CLASS) return numbered_class(replay, number);
    Class *class = find_place(replay);
    return class && match_new_class(replay, class) ? class : NULL;
}

// ---- Members

static bool match_method(Replay *replay, const Method *method) {
    if (!match_class(replay, method->holder)) return false;
    uint64_t linker = take_number(&replay->stream), which = take_number(&replay->stream);
    return expect(replay, linker == method->linker && which == (linker ? method->hash : method_index(method)),
                  method->holder);
}

static Method *find_method(Replay *replay) {
    Class *holder = find_class(replay);
    if (!holder) return NULL;
    uint64_t linker = take_number(&replay->stream), index = take_number(&replay->stream);
    return !linker && index < holder->method_count ? &holder->methods[index] : refuse_as_malformed(replay);
}

static bool match_field(Replay *replay, const Field *field) {
    return match_class(replay, field_holder(field)) &&
           expect(replay, take_number(&replay->stream) == field_index(field), field_holder(field));
}

static Field *find_field(Replay *replay) {
    Class *holder = find_class(replay);
    if (!holder) return NULL;
    uint64_t index = take_number(&replay->stream);
    return index < holder->field_count ? &holder->fields[index] : refuse_as_malformed(replay);
}

// ---- Objects

static KnownObject *numbered_object(Replay *replay, uint64_t number) {
    uint64_t index = number - FIRST_OBJECT_NUMBER;
    return index < replay->objects.count ? replay->objects.items[index] : refuse_as_malformed(replay);
}

static KnownObject *find_object(Replay *replay) { return numbered_object(replay, take_number(&replay->stream)); }

static bool match_object(Replay *replay, KnownObject *object) {
    uint64_t number = take_number(&replay->stream);
    if (number == NO_OBJECT || !object) return expect(replay, number == NO_OBJECT && !object, NULL);
    if (number != NEW_OBJECT) {
        KnownObject *recorded = numbered_object(replay, number);
        return recorded && expect(replay, object == recorded, object->class);
    }
    if (!expect(replay, !is_among(replay->objects.items, replay->objects.count, object), object->class)) return false;
    VECTOR_PUSH(&replay->objects, object);
    return match_class(replay, object->class) && (!object->mirrored || match_class(replay, object->mirrored));
}

// ---- Facts

static bool find_thing(Replay *replay, Sort sort, void **thing) {
    switch (sort) {
    case SORT_CLASS: return (*thing = find_class(replay));
    case SORT_METHOD: return (*thing = find_method(replay));
    case SORT_FIELD: return (*thing = find_field(replay));
    case SORT_OBJECT: return (*thing = find_object(replay));
    default: return true;
    }
}

static bool match_member(Replay *replay, Sort sort, void *member) {
    switch (sort) {
    case SORT_CLASS: return match_class(replay, member);
    case SORT_METHOD: return match_method(replay, member);
    case SORT_FIELD: return match_field(replay, member);
    default: return true;
    }
}

static const Class *class_concerned(const Question *question) {
    const KnownObject *object = question->subject;
    switch (fact_sorts[question->kind].subject) {
    case SORT_CLASS: return question->subject;
    case SORT_METHOD: return ((const Method *)question->subject)->holder;
    case SORT_FIELD: return field_holder(question->subject);
    case SORT_OBJECT: return object->mirrored ? object->mirrored : object->class;
    default: return NULL;
    }
}

// A class that has a subclass or an overrider keeps it, but one without an implementor may yet get its first.
static Obstacle why_unanswered(const Question *question) {
    return question->kind == FACT_NO_SUBCLASS || question->kind == FACT_ONE_METHOD ? OBSTACLE_BROKEN
                                                                                   : OBSTACLE_UNANSWERED;
}

// The facts before it have matched, so the question is as safe to ask as it was for the compiler: an element, for one,
// is asked for only after its array's length. Asking also keeps what it finds from being unloaded.
static bool replay_fact(Replay *replay, uint64_t kind) {
    if (kind >= FACT_KIND_COUNT || replay->stream.has_overrun) return refuse_as_malformed(replay);
    Question question = {.kind = replay->refusal.fact = (FactKind)kind};
    question.index = (uint32_t)take_number(&replay->stream);
    question.detail = (uint32_t)take_number(&replay->stream);
    FactSorts sorts = fact_sorts[kind];
    if (!find_thing(replay, sorts.subject, &question.subject) || !find_thing(replay, sorts.operand, &question.operand))
        return false;

    const Answer *answer = ask(replay->compilation, question);
    const Class *about = class_concerned(&question);
    if (!answer) return refuse(replay, why_unanswered(&question), about ? about->name : NULL);
    return match_member(replay, sorts.member, answer->member) && match_object(replay, answer->object) &&
           expect(replay, take_number(&replay->stream) == (uint64_t)answer->bits, about);
}

static bool replay_facts(Replay *replay) {
    for (uint64_t kind; (kind = take_number(&replay->stream)) != END_OF_FACTS;)
        if (!replay_fact(replay, kind)) return false;
    replay->refusal.fact = FACT_KIND_COUNT;
    return true;
}

// ---- The image

static const void *find_target(Replay *replay, RelocationTarget kind) {
    switch (kind) {
    case TARGET_CLASS: return find_class(replay);
    case TARGET_METHOD: return find_method(replay);
    case TARGET_POOL:
    case TARGET_MIRROR: {
        const Class *class = find_class(replay);
        return !class ? NULL : kind == TARGET_POOL ? (const void *)class->resolved : class->mirror;
    }
    case TARGET_OBJECT: {
        const KnownObject *object = find_object(replay);
        return object ? object->slot : NULL;
    }
    case TARGET_SYMBOL: return os_own_library_start() + take_number(&replay->stream);
    case TARGET_CARDS: return heap_barrier.card_table;
    default: return NULL;
    }
}

static bool take_image(Replay *replay) {
    Compilation *compilation = replay->compilation;
    StreamReader *stream = &replay->stream;
    CodeImage *image = &compilation->image;
    compilation->inlined_bytes = (uint32_t)take_number(stream);
    *image = (CodeImage){.method = compilation->method, .level = compilation->level, .osr_bci = compilation->osr_bci};
#define TAKE(field) image->field = (uint32_t)take_number(stream);
    IMAGE_NUMBERS(TAKE)
    image->bytes = (uint8_t *)take_bytes(stream, image->size);
    if (stream->has_overrun || image->relocation_count > image->size) return refuse_as_malformed(replay);

    image->relocations = ARENA_ARRAY(compilation->arena, Relocation, image->relocation_count);
    for (Relocation *each = image->relocations; each != image->relocations + image->relocation_count; each++) {
        each->offset = (uint32_t)take_number(stream);
        each->addend = (int32_t)take_number(stream);
        uint64_t form = take_number(stream);
        each->kind = (uint8_t)(form >> FIELD_BITS);
        each->field = form & ((1 << FIELD_BITS) - 1);
        each->target = find_target(replay, each->kind);
        if (replay->refusal.obstacle) return false;
    }
    return (!stream->has_overrun && stream->next == stream->end) || refuse_as_malformed(replay);
}

Refusal replay_record(Compilation *compilation, const uint8_t *record, size_t size) {
    Replay replay = {.compilation = compilation,
                     .stream = {.next = record, .end = record + size},
                     .classes.arena = compilation->arena,
                     .objects.arena = compilation->arena,
                     .refusal.fact = FACT_KIND_COUNT};
    compilation->is_restored = true;
    if (match_method(&replay, compilation->method) && replay_facts(&replay) && take_image(&replay))
        collect_dependencies(compilation);
    return replay.refusal;
}

// facts.c: answers the compiler's questions from the VM's present state, and records the answers.
#include "compiler/facts.h"

#include "base/hash.h"
#include "classfile/opcodes.h"
#include "compiler/hierarchy_analysis.h"
#include "heap/access.h"
#include "heap/heap.h"
#include "runtime/hierarchy.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/resolve.h"

#include <pthread.h>

#define AS_SORTS(kind, subject, operand, member) {SORT_##subject, SORT_##operand, SORT_##member},
const FactSorts fact_sorts[FACT_KIND_COUNT] = {FACT_KINDS(AS_SORTS)};

static RootSet known_objects;

static void announce_roots(void) { heap_add_strong_roots(&known_objects); }

static KnownObject *know_object(Compilation *compilation, Object *object) {
    if (!object) return NULL;
    for (KnownObject *known = compilation->objects; known; known = known->next)
        if (*known->slot == object) return known;

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, announce_roots);
    KnownObject *known = ARENA_NEW(compilation->arena, KnownObject);
    known->slot = root_new(&known_objects, object);
    known->class = class_of(object);
    known->mirrored = known->class == library.class ? mirror_class(object) : NULL;
    known->next = compilation->objects;
    return compilation->objects = known;
}

void release_known_objects(Compilation *compilation) {
    for (KnownObject *known = compilation->objects; known; known = known->next) root_release(known->slot);
    compilation->objects = NULL;
}

void keep_loaded(Compilation *compilation, const Class *class) {
    if (!class->loader->permanent && class->loader != compilation->method->holder->loader)
        know_object(compilation, *class->loader->holder);
}

static Class *find_declared_class(const Class *holder, const char *descriptor) {
    if (*descriptor == '[') {
        Class *component = find_declared_class(holder, descriptor + 1);
        return component ? LOAD_ACQUIRE(&component->array_class) : NULL;
    }
    if (*descriptor != 'L') return library.primitives[basic_type_of(*descriptor)];
    char name[256];
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor) - 2;
    if (length >= sizeof name) return NULL;
    memcpy(name, descriptor + 1, length);
    name[length] = '\0';
    return find_loaded_class(holder->loader->named, name);
}

static int64_t read_primitive(const Object *object, uint32_t offset, BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE: return PRIMITIVE_FIELD(int8_t, object, offset);
    case TYPE_CHAR: return PRIMITIVE_FIELD(uint16_t, object, offset);
    case TYPE_SHORT: return PRIMITIVE_FIELD(int16_t, object, offset);
    case TYPE_INT:
    case TYPE_FLOAT: return PRIMITIVE_FIELD(int32_t, object, offset);
    default: return PRIMITIVE_FIELD(int64_t, object, offset);
    }
}

static Method *member_method(const Object *member_name) {
    return member_name ? low_pointer(PRIMITIVE_FIELD(LowAddress, member_name, OFFSET_OF(member_name, vm_member)))
                       : NULL;
}

static bool answer_call(Compilation *compilation, const LinkedCall *call, Answer *answer) {
    answer->member = call->method;
    answer->object = call->appendix ? know_object(compilation, *call->appendix) : NULL;
    return true;
}

static bool answer_about_object(Compilation *compilation, const Question *question, Answer *answer) {
    Object *object = *((KnownObject *)question->subject)->slot;
    switch (question->kind) {
    case FACT_MEMBER_METHOD: return (answer->member = member_method(object));
    case FACT_HANDLE_ENTRY: {
        Object *form = load_reference(object, OFFSET_OF(method_handle, form));
        return form && (answer->member = member_method(load_reference(form, OFFSET_OF(lambda_form, vmentry))));
    }
    case FACT_CALL_SITE_TARGET:
        return (answer->object = know_object(compilation, load_reference(object, OFFSET_OF(call_site, target))));
    default:
        if (question->detail == TYPE_REFERENCE)
            answer->object = know_object(compilation, load_reference(object, question->index));
        else
            answer->bits = read_primitive(object, question->index, (BasicType)question->detail);
        return question->kind == FACT_FINAL_VALUE || answer->object || answer->bits;
    }
}

static bool answer_about_subclasses(Compilation *compilation, const Question *question, Answer *answer) {
    hierarchy_lock(compilation->thread);
    if (question->kind == FACT_ONE_METHOD)
        answer->member = only_selected_method(question->subject, question->operand);
    else
        answer->member = only_concrete_subclass(question->subject);
    hierarchy_unlock();
    return answer->member;
}

static bool answer_question(Compilation *compilation, const Question *question, Answer *answer) {
    if (fact_sorts[question->kind].subject == SORT_OBJECT) return answer_about_object(compilation, question, answer);
    Class *class = question->subject;
    uint16_t index = (uint16_t)question->index;
    LinkedCall call;
    switch (question->kind) {
    case FACT_POOL_CLASS: return (answer->member = peek_class(class, index));
    case FACT_POOL_FIELD: return (answer->member = peek_field(question->subject, index, (uint8_t)question->detail));
    case FACT_POOL_CALL:
        return peek_call(class, index, (uint8_t)question->detail, &call) && answer_call(compilation, &call, answer);
    case FACT_POOL_OBJECT: {
        Object **root = resolved_entry(class, index);
        if (root) answer->object = know_object(compilation, *root);
        return root;
    }
    case FACT_DYNAMIC_CALL:
        return peek_dynamic_call(question->subject, index, &call) && answer_call(compilation, &call, answer);
    case FACT_DECLARED_CLASS:
        return (answer->member = find_declared_class(class, constant_utf8(class->file, index) + question->detail));
    case FACT_ARRAY_CLASS: return (answer->member = LOAD_ACQUIRE(&class->array_class));
    case FACT_PROFILED_CLASS: return (answer->member = class);
    case FACT_LINKED: return class_is_linked(class);
    case FACT_INITIALIZED: return class_is_initialized(class);
    case FACT_MIRROR: return (answer->object = know_object(compilation, class_mirror(class)));
    case FACT_SELECTED_METHOD: return (answer->member = peek_selected_method(class, question->operand));
    case FACT_NO_SUBCLASS: return !LOAD_RELAXED(&class->first_subclass);
    default: return answer_about_subclasses(compilation, question, answer);
    }
}

// ---- Starter code relies only on what is sure to be true at its method's first call, in any run.

// Resolving the name of such a class loads nothing.
static bool is_at_hand(const Class *user, const Class *class) {
    return class == user || class == user->super || (class && class->is_early && user->loader->named->permanent);
}

static bool names_class_at_hand(Class *user, const Question *question) {
    return is_at_hand(user, peek_class(user, (uint16_t)constant_member_class_index(user->file, (int)question->index)));
}

static bool is_true_at_first_call(const Compilation *compilation, const Question *question, const Answer *answer) {
    Class *class = question->subject;
    switch (question->kind) {
    case FACT_POOL_CLASS: return is_at_hand(class, answer->member);
    case FACT_POOL_FIELD: return names_class_at_hand(((Method *)question->subject)->holder, question);
    case FACT_POOL_CALL:
        return names_class_at_hand(class, question) &&
               method_is_static(answer->member) == (question->detail == OP_INVOKESTATIC);
    case FACT_ARRAY_CLASS: return answer->member == library.object_array;
    case FACT_LINKED: return class->is_initialized_early || is_subtype(compilation->method->holder, class);
    case FACT_INITIALIZED: return class->is_initialized_early;
    case FACT_SELECTED_METHOD: return true;
    default: return false;
    }
}

static bool may_rely_on(const Compilation *compilation, const Fact *fact) {
    return compilation->level != CODE_LEVEL_STARTER || compilation->is_restored ||
           is_true_at_first_call(compilation, &fact->question, &fact->answer);
}

// ---- Recording

static bool is_same_question(const Question *left, const Question *right) {
    return left->kind == right->kind && left->subject == right->subject && left->index == right->index &&
           left->detail == right->detail && left->operand == right->operand;
}

static void record(Compilation *compilation, Fact *fact) {
    fact->is_answered = true;
    fact->next = compilation->facts;
    compilation->facts = fact;

    KnownObject *object = fact->answer.object;
    if (object && !object->origin) object->origin = fact;
    Sort sort = fact_sorts[fact->question.kind].member;
    if (sort == SORT_CLASS) keep_loaded(compilation, fact->answer.member);
    if (sort == SORT_METHOD) keep_loaded(compilation, ((Method *)fact->answer.member)->holder);
}

const Answer *ask(Compilation *compilation, Question question) {
    uint64_t hash = hash_integer((uintptr_t)question.subject + question.index * 32 + question.kind);
    Fact **bucket = &compilation->questions[hash % COUNT_OF(compilation->questions)];
    Fact *fact = *bucket;
    while (fact && !is_same_question(&fact->question, &question)) fact = fact->next_in_bucket;
    if (!fact) {
        fact = ARENA_NEW(compilation->arena, Fact);
        fact->question = question;
        fact->next_in_bucket = *bucket;
        *bucket = fact;
        if (answer_question(compilation, &question, &fact->answer) && may_rely_on(compilation, fact))
            record(compilation, fact);
    }
    return fact->is_answered ? &fact->answer : NULL;
}

static Dependency dependency_for(const Fact *fact) {
    void *subject = fact->question.subject;
    switch (fact->question.kind) {
    case FACT_NO_SUBCLASS: return (Dependency){.kind = DEPENDS_ON_NO_SUBCLASS, .context = subject};
    case FACT_ONE_IMPLEMENTOR:
        return (Dependency){.kind = DEPENDS_ON_ONE_IMPLEMENTOR, .context = subject, .class = fact->answer.member};
    case FACT_ONE_METHOD:
        return (Dependency){.kind = DEPENDS_ON_ONE_METHOD, .context = subject, .method = fact->answer.member};
    default:
        return (Dependency){.kind = DEPENDS_ON_CALL_SITE_TARGET,
                            .call_site = ((KnownObject *)subject)->slot,
                            .target = fact->answer.object->slot};
    }
}

void collect_dependencies(Compilation *compilation) {
    uint32_t count = 0;
    for (const Fact *fact = compilation->facts; fact; fact = fact->next)
        count += fact->question.kind >= FACT_NO_SUBCLASS;
    compilation->image.dependency_count = count;
    Dependency *next = compilation->image.dependencies = ARENA_ARRAY(compilation->arena, Dependency, count);
    for (const Fact *fact = compilation->facts; fact; fact = fact->next)
        if (fact->question.kind >= FACT_NO_SUBCLASS) *next++ = dependency_for(fact);
}

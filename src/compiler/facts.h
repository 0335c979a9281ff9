// facts.h: everything that a compilation has learned about the running VM, as questions with their answers.
//
// A question mentions only numbers and things that are already known: the compiled method, the library's classes, a
// known class's supertypes, component type and members, and earlier answers. So the facts, oldest first, name all
// that the code refers to without any address: an object by the path that led to it from a static field, a constant or
// a call site; a hidden class as the class of such an object or the holder of such a method. Code is valid in another
// process if each question, asked there of the things that the earlier ones found, gets the corresponding answer.
// Only a class from a profile needs a name of its own.
#pragma once

#include "compiler/compile.h"

typedef enum { SORT_NONE, SORT_CLASS, SORT_METHOD, SORT_FIELD, SORT_OBJECT } Sort;

// Columns: kind, the sorts of the subject, of the operand, and of the answer's `member`.
// clang-format off
#define FACT_KINDS(KIND) \
    KIND(POOL_CLASS,      CLASS,  NONE,   CLASS)  /* Entry `index` of the constant pool. */ \
    KIND(POOL_FIELD,      METHOD, NONE,   FIELD)  /* The same, for the opcode `detail`. */ \
    KIND(POOL_CALL,       CLASS,  NONE,   METHOD) /* The same. `object` is any appendix. */ \
    KIND(POOL_OBJECT,     CLASS,  NONE,   NONE)   /* The same: `object`, which is NULL for null. */ \
    KIND(DYNAMIC_CALL,    METHOD, NONE,   METHOD) /* The invokedynamic at bci `index`. `object` is any appendix. */ \
    KIND(DECLARED_CLASS,  CLASS,  NONE,   CLASS)  /* Of the descriptor at byte `detail` of the pool's text `index`. */ \
    KIND(ARRAY_CLASS,     CLASS,  NONE,   CLASS) \
    KIND(PROFILED_CLASS,  CLASS,  NONE,   CLASS)  /* The subject itself, which nothing else may lead to. */ \
    KIND(LINKED,          CLASS,  NONE,   NONE) \
    KIND(INITIALIZED,     CLASS,  NONE,   NONE) \
    KIND(MIRROR,          CLASS,  NONE,   NONE)   /* `object` */ \
    KIND(SELECTED_METHOD, CLASS,  METHOD, METHOD) \
    KIND(FINAL_VALUE,     OBJECT, NONE,   NONE)   /* `bits` or `object` at offset `index`, of BasicType `detail`. */ \
    KIND(STABLE_VALUE,    OBJECT, NONE,   NONE)   /* The same, with no answer while it is zero. */ \
    KIND(MEMBER_METHOD,   OBJECT, NONE,   METHOD) /* Of a MemberName. */ \
    KIND(HANDLE_ENTRY,    OBJECT, NONE,   METHOD) /* Where a MethodHandle's form starts. */ \
    /* The running program can falsify the rest, so each is also a dependency. */ \
    KIND(NO_SUBCLASS,     CLASS,  NONE,   NONE) \
    KIND(ONE_IMPLEMENTOR, CLASS,  NONE,   CLASS)  /* The only subclass that is not abstract. */ \
    KIND(ONE_METHOD,      CLASS,  METHOD, METHOD) /* What all subclasses select for the operand. */ \
    KIND(CALL_SITE_TARGET, OBJECT, NONE,  NONE)   /* `object` */
// clang-format on

#define AS_FACT_KIND(kind, subject, operand, member) FACT_##kind,
typedef enum { FACT_KINDS(AS_FACT_KIND) FACT_KIND_COUNT } FactKind;
#undef AS_FACT_KIND

typedef struct {
    Sort subject, operand, member;
} FactSorts;

extern const FactSorts fact_sorts[FACT_KIND_COUNT];

typedef struct {
    FactKind kind;
    uint32_t index, detail;
    void *subject, *operand;  // An object is a KnownObject.
} Question;

typedef struct {
    void *member;
    KnownObject *object;  // Its class, and the class that it mirrors, are part of the answer.
    int64_t bits;
} Answer;

typedef struct Fact {
    struct Fact *next;  // The one before, in Compilation.facts.
    struct Fact *next_in_bucket;
    Question question;
    Answer answer;
    bool is_answered;  // The others are remembered for consistency alone, and are not in Compilation.facts.
} Fact;

// NULL if the VM cannot answer yet, or if starter code asks what might not hold at its method's first call. A question
// that is repeated gets the same answer. Never loads, links, initializes or runs Java. The thread is RUNNING, and may
// reach a safepoint.
const Answer *ask(Compilation *compilation, Question question);

// Until the compilation ends. Answers need no such call.
void keep_loaded(Compilation *compilation, const Class *class);

// Fills image.dependencies from the facts.
void collect_dependencies(Compilation *compilation);

// Lets go of the known objects, and of the loaders of the known classes.
void release_known_objects(Compilation *compilation);

// record.h: one compilation as bytes that hold no address, and the way back.
//
// A record lists the compiler's questions in the order in which it asked them, each with its answer. Replay asks them
// again, and so builds a correspondence between the classes and objects of the two processes. Both are numbered as they
// first appear, and later mentions, those of the relocations included, are by number. An object is thus named by the
// path that led to it, and so are most classes. Only a class that no answer leads to is looked up by its locator.
//
// Invariants, which make the code as right here as it was there:
//  - Corresponding classes have equal fingerprints or, if the compiler read neither their bytecode nor their constants,
//    equal shapes. Corresponding objects have corresponding classes.
//  - The correspondence is one to one, since the compiler folds comparisons of classes and of objects.
//  - It preserves subtyping. A unique class's fingerprint settles who its relatives are; any other's are listed.
//  - A class is looked up only if it is unique, or if it came from a profile, for which the code tests before it
//    relies on it. Any other must be reached by an answer.
//
//     record:     method, facts, END_OF_FACTS, inlined bytes, IMAGE_NUMBERS, code, relocations
//     fact:       kind, index, detail, [subject], [operand], [member], object, bits
//     relocation: offset, addend, kind and field, [target]
//     class:      its number, or NEW_CLASS, [place, name], fingerprint, shape or 0, [relatives]
//     method:     class, Linker, then its index or a linker's hash
//     field:      class, index
//     object:     its number, NO_OBJECT, or NEW_OBJECT, class, [mirrored class]
//
// A place (class_names.h) is present where replay must find the class, and absent where it has one to compare.
#pragma once

#include "base/text.h"
#include "compiler/facts.h"

enum { NEW_CLASS, FIRST_CLASS_NUMBER };
enum { NO_OBJECT, NEW_OBJECT, FIRST_OBJECT_NUMBER };
enum { END_OF_FACTS = FACT_KIND_COUNT, FIELD_BITS = 2 };

#define IMAGE_NUMBERS(NUMBER) \
    NUMBER(frame_size)        \
    NUMBER(size)              \
    NUMBER(instruction_size)  \
    NUMBER(site_count) NUMBER(sites) NUMBER(addresses) NUMBER(site_data) NUMBER(link_count) NUMBER(relocation_count)

// Appends the record of a compilation that has succeeded. Returns false if it refers to something that has no name.
// Never reaches a safepoint.
bool write_record(Text *record, const Compilation *compilation);

// Why a record is of no use, or of none yet.
#define OBSTACLES(OBSTACLE)                         \
    OBSTACLE(NONE, "none")                          \
    OBSTACLE(UNANSWERED, "no answer")               \
    OBSTACLE(BROKEN, "an assumption is false")      \
    OBSTACLE(OTHER_ANSWER, "another answer")        \
    OBSTACLE(CHANGED_CLASS, "a class is different") \
    OBSTACLE(ABSENT_CLASS, "a class is not loaded") \
    OBSTACLE(MALFORMED, "the record is malformed")

#define AS_OBSTACLE(name, text) OBSTACLE_##name,
typedef enum { OBSTACLES(AS_OBSTACLE) } Obstacle;
#undef AS_OBSTACLE

typedef struct {
    Obstacle obstacle;
    FactKind fact;           // The kind that was being replayed, or FACT_KIND_COUNT.
    const char *class_name;  // Of the class concerned, or NULL. It lasts as long as the compilation's arena.
} Refusal;

// Whether the obstacle may go as the program loads and initializes more.
static inline bool may_pass(Obstacle obstacle) {
    return obstacle == OBSTACLE_UNANSWERED || obstacle == OBSTACLE_ABSENT_CLASS;
}

// Does what compile() does if every fact holds; the image's bytes then lie in the record. Either way the
// compilation holds roots afterwards. Never loads, links, initializes or runs Java. May reach a safepoint, unless
// the code is starter code.
Refusal replay_record(Compilation *compilation, const uint8_t *record, size_t size);

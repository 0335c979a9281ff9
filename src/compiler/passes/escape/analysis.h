// analysis.h: what the files of partial escape analysis share. The idea is from Stadler, Würthinger and Mössenböck,
// "Partial Escape Analysis and Scalar Replacement for Java" (2014).
//
// A round walks the blocks in order, and tracks each candidate object as virtual, a list of field values, until it
// escapes. There it is materialized: allocated and filled. A round guesses that loops leave objects alone and that
// objects are dead after merges at which they differ. A wrong guess becomes a Decision, or pins a candidate, and calls
// for another round. Once a round has guessed right throughout, one more takes the same steps and rewrites the graph.
//
// Invariants:
//  - Decisions and pins only accumulate, so the rounds end.
//  - Nothing that steers a round depends on whether it rewrites.
//  - A lock is elided exactly if its object is virtual. An object that escapes while locked is pinned.
#pragma once

#include "base/vector.h"
#include "compiler/compile.h"
#include "model/class.h"

enum { MAX_FIELDS = 32, NO_FIELD = -1 };
typedef uint32_t FieldSet;

// The VIRTUAL_OBJECT that was last made for some object, and the statuses for which it is right.
typedef struct {
    const void *statuses;
    Instruction *object;
} Described;

// An allocation, a box, or a phi that may merge such objects into a virtual one of its own.
typedef struct Candidate {
    Instruction *definition;
    uint32_t index;
    bool is_pinned;      // It stays as it is.
    const char *reason;  // Why it is pinned, or else last escaped; NULL if neither.
    const FrameState *place;

    // A phi takes these three from its inputs.
    const Instruction *prototype;  // An instruction that makes such an object.
    VirtualShape shape;
    uint32_t field_count;

    // The rest is of the current round.
    float escape_frequency;
    bool has_elided_lock;
    uint32_t mark;
    Described described;
} Candidate;

typedef enum {
    VIRTUAL,
    MATERIALIZED,
    UNMERGED,  // Presumed dead since `merge`, whose predecessors disagreed about it.
    ABSORBED,  // Presumed dead since it flowed into the virtual phi `absorber`.
} Phase;

// What has become of a candidate at some point. Never changes, once a point has it.
typedef struct {
    Phase phase;
    uint32_t lock_count;
    union {
        Instruction *object;
        const Block *merge;
        Candidate *absorber;
    };
    const struct Anchor *birth;  // The anchor of its materialization.
    Instruction *fields[];       // Meanings.
} Status;

// An allocation needs a state to deoptimize to, and most places have none. It borrows that of an earlier instruction,
// from which nothing visible has happened since, so that the interpreter can run that stretch again.
typedef struct Anchor {
    Instruction *instruction;
    FrameState *state;  // As the builder made it.
    const Status **statuses;
} Anchor;

typedef struct {
    const Status **statuses;  // By candidate, NULL before its definition. The array is NULL if the point is dead.
    bool owns_statuses;       // Otherwise they are copied before a change.
    const Anchor *anchor;     // NULL if there is none.
    Instruction *position;    // New instructions go before it.
} Point;

// About one candidate at one merge or loop header.
typedef struct {
    bool is_needed;    // It is used after the merge, or is materialized within the loop.
    FieldSet varying;  // Its fields that the loop changes.
} Decision;

typedef struct {
    Graph *graph;
    uint32_t value_count;  // Values with higher ids are constants, or the analysis's own.
    bool is_second;        // Analysis of this graph.
    VECTOR(Candidate *) candidates;
    Candidate **candidate_by_id;
    Decision **decisions;  // By block and candidate, made on demand.

    // The rest is of the current round.
    Arena *scratch;
    bool rewrites, has_guessed_wrong;
    uint32_t materializations;
    Instruction **meanings;     // By id. NULL means the value itself.
    Point *exits;               // By block.
    const Status ***at_header;  // By block.
    VECTOR(FrameState *) described_states;
    Described *old_objects;  // By id: the virtual objects that an earlier analysis has left in states.
} Analysis;

// The simplest value known to equal `value`. A candidate's definition stands for it whether it is virtual or not.
static inline Instruction *meaning_of(const Analysis *analysis, Instruction *value) {
    Instruction *meaning = value && value->id < analysis->value_count ? analysis->meanings[value->id] : NULL;
    return meaning ? meaning : value;
}

// NULL unless `value` means a candidate that is being tracked.
static inline Candidate *candidate_of(const Analysis *analysis, const Point *point, Instruction *value) {
    value = meaning_of(analysis, value);
    Candidate *candidate = value && value->id < analysis->value_count ? analysis->candidate_by_id[value->id] : NULL;
    return candidate && point->statuses[candidate->index] ? candidate : NULL;
}

static inline bool is_box(const Candidate *candidate) { return candidate->prototype->operation == IR_BOX; }

// ---- Candidates (candidates.c) ----

void find_candidates(Analysis *analysis);
bool have_same_shape(const Candidate *left, const Candidate *right);
void adopt_shape(Candidate *phi, const Candidate *input);
// Which field an access with this index, a meaning, touches; or NO_FIELD.
int field_accessed(const Candidate *candidate, const Instruction *access, const Instruction *index);
// Pins those that escape about as often as they are made.
void pin_unprofitable(Analysis *analysis);
void report_candidates(const Analysis *analysis, const Compilation *compilation);

// ---- Objects (objects.c) ----

void pin(Analysis *analysis, Candidate *candidate, const char *reason);
Decision *decision_at(Analysis *analysis, const Block *block, const Candidate *candidate);

// With a copy of the fields of `original`, unless that is NULL.
Status *status_new(Analysis *analysis, const Candidate *candidate, Phase phase, const Status *original);
void set_status(Analysis *analysis, Point *point, const Candidate *candidate, const Status *status);
Point share_point(Point *point);

// The status of an object that is being used, VIRTUAL or MATERIALIZED. This is where presumed deaths are refuted.
const Status *status_in_use(Analysis *analysis, const Point *point, Candidate *candidate);
// The candidate that `value` means, if that is virtual here.
Candidate *virtual_object_of(Analysis *analysis, const Point *point, Instruction *value);

// What stands for `value` in real code, materializing it if need be.
Instruction *escape(Analysis *analysis, Point *point, Instruction *value, const char *reason);

// A phi, or in a round that does not rewrite, a mere token for one.
Instruction *new_phi(Analysis *analysis, Block *block, IrType type);

// ---- Frame states (states.c) ----

// The state with virtual objects, and the materialized ones, in place of the candidates.
FrameState *describe_state(Analysis *analysis, Point *point, FrameState *state);
void set_anchor(Analysis *analysis, Point *point, Instruction *instruction);
// Gives an allocation, which is NULL in a round that does not rewrite, the state of the anchor.
void borrow_state(Analysis *analysis, const Anchor *anchor, Instruction *allocation);
void forget_descriptions(Analysis *analysis);

// ---- Control flow (merges.c) ----

Point enter_merge(Analysis *analysis, Block *merge);
Point enter_loop(Analysis *analysis, Block *header);
void close_loop(Analysis *analysis, Block *header, const Block *latch);

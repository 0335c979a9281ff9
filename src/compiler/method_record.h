// method_record.h: what the compiler remembers about each method that has ever been warm.
#pragma once

#include "base/vector.h"
#include "code/code.h"
#include "model/method.h"
#include "os/mutex.h"

// Guards the records, the queues, and the lists of installed code and of its dependencies. It is never held across a
// safepoint.
extern Mutex compiler_lock;

typedef enum {
    STARTER_MAY_BE_SAVED,
    STARTER_FAILED,    // The method has lost a bet that starter code makes too.
    STARTER_COMPILED,  // Or is to be, in this run.
} StarterState;

typedef struct {
    Method *method;
    VECTOR(Code *) loop_code;  // In use, and entered at a loop header: at most one for each.
    Code *idle_code;           // The method's code, while that is idle and Method.code does not lead to it.
    uint32_t request_count;    // How often it has asked for code that is not there yet.
    uint32_t entry_count;      // The profile's, when a loop last reported.
    uint32_t heat;             // What the interpreter and starter code have reported since its code was last given up.
    uint32_t interval;         // What starter code will have counted by its next report; 0 before its first.
    uint32_t due_heat;         // It needs no review before this.
    uint16_t loop_reports;     // By what seems to be one activation.
    uint16_t failures;         // How often its code has been given up.
    uint16_t spent_versions;   // The cache's: a bit for each saved version that is not to be tried again.
    uint8_t other_answer_count;  // The cache's: how many of those had other constants.
    uint8_t pending;             // A task_bit for each task that is queued or running.
    uint8_t refused;             // A task_bit for each that must not be tried.
    uint8_t starter;             // A StarterState.
    bool has_lost_bet;           // In full code, so its profile is out of date.
} MethodRecord;

static inline uint8_t task_bit(CodeLevel level, int32_t osr_bci) {
    return (uint8_t)(1 << (2 * level + (osr_bci != NOT_OSR)));
}

// Made if need be. The caller holds compiler_lock. A record lasts as long as its method.
MethodRecord *method_record(Method *method);

// Counts a report from a loop, and returns true at every so many. Takes compiler_lock.
bool has_looped_long(Method *method, uint32_t needed_reports);

// Frees the records of methods whose loaders are dying.
void method_records_forget_dead(void);

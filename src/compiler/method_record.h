// method_record.h: what the compiler remembers about each method that has ever been hot.
#pragma once

#include "base/vector.h"
#include "code/code.h"
#include "model/method.h"
#include "os/mutex.h"

// Guards the records, the queues, and the lists of installed code and of its dependencies. It is never held across a
// safepoint.
extern Mutex compiler_lock;

typedef struct {
    Method *method;
    VECTOR(Code *) loop_code;  // In use, and entered at a loop header: at most one for each.
    Code *idle_code;           // The method's code, while that is idle and Method.code does not lead to it.
    uint32_t heat;             // How often it has asked for code that is not there yet.
    uint32_t entry_count;      // The profile's, when a loop last reported.
    uint16_t loop_reports;     // By what seems to be one activation.
    uint16_t failures;         // How often its code has been given up.
    uint8_t pending;           // A task_bit for each compilation that is queued or running.
    uint8_t refused;           // A task_bit for each that must not be tried.
} MethodRecord;

static inline uint8_t task_bit(CodeLevel level, int32_t osr_bci) {
    return (uint8_t)(1 << (2 * level + (osr_bci != NOT_OSR)));
}

// Made if need be. The caller holds compiler_lock. A record lasts as long as its method.
MethodRecord *method_record(Method *method);

// Frees the records of methods whose loaders are dying.
void method_records_forget_dead(void);

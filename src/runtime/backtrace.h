// backtrace.h: records of a thread's frames: the one that a Throwable keeps, and those taken of other threads.
//
// Invariants:
//  - A record holds only methods and bytecode indices. Names and lines are worked out if anyone asks for them.
//  - A record keeps the classes of its methods from being unloaded.
#pragma once

#include "base/text.h"
#include "base/vector.h"
#include "model/method.h"
#include "thread/handle.h"

typedef struct TraceFrame {
    LowAddress method;
    int32_t bci;  // NATIVE_BCI in a native method.
} TraceFrame;

// Sets the throwable's backtrace and depth from the thread's stack, and clears its stackTrace. Runs no Java code and
// never throws: if the heap has no room, there is no backtrace. May reach a safepoint.
void backtrace_fill(Thread *thread, Handle throwable);

// The same in two steps, for errors that are thrown when the heap is full: room for some frames is set aside first.
MAY_THROW bool backtrace_reserve(Thread *thread, Handle throwable);
void backtrace_fill_reserved(Thread *thread, Object *throwable);  // Never reaches a safepoint.

// Gives `copy`, which nobody has seen yet, the stack trace of `original`, in a form that keeps no class alive. May run
// Java, but never throws: if that fails, there is no trace.
void backtrace_copy_unpinned(Thread *thread, Handle copy, const Object *original);

// The frames of a throwable, youngest first. Neither reaches a safepoint.
int32_t backtrace_depth(const Object *throwable);
TraceFrame backtrace_frame(const Object *throwable, int32_t index);

// The instruction that made the throwable. False if it has no backtrace, or if that frame is hidden.
bool backtrace_origin(const Object *throwable, Method **method, int32_t *bci);

// Every frame of a thread, hidden ones too, youngest first. End it with VECTOR_FREE.
typedef VECTOR(TraceFrame) StackTrace;

// `target` is `self` or is stopped. Handles in the current scope of `self` keep the classes alive, so that scope must
// outlast the trace. Never reaches a safepoint.
StackTrace stack_trace_capture(Thread *self, Thread *target);

// A StackTraceElement[], as Thread.getStackTrace returns it.
MAY_THROW Object *stack_trace_to_elements(Thread *thread, const StackTrace *trace);

// Fills in an existing StackTraceElement.
MAY_THROW bool describe_frame(Thread *thread, Handle element, TraceFrame frame);

// As a thread dump shows a frame: "java.lang.Thread.run(java.base@17/Thread.java:833)". Does not touch the heap.
void frame_print(Text *text, const Method *method, int32_t bci);

// What Class.getName returns, which is interned and cached in the mirror.
MAY_THROW Object *class_name_string(Thread *thread, Class *class);

// inflated_locks.h: how compiled code takes and releases an inflated lock without saving its registers for C.
//
// Both stubs take the object in rax, which they destroy, and keep every other register. They set the carry flag if they
// have done all that monitor_enter_slow or monitor_exit_entry would. If it is clear they have changed nothing.
#pragma once

// The layouts, as the assembler needs them. inflated_locks.c checks every number.
#define THREAD_LOCKS_TOP 40
#define THREAD_LOCKS_END 48
#define THREAD_LOCKS_BASE 56
#define OBJECT_IS_INFLATED 2
#define OBJECT_HASH_SHIFT 7
#define MONITOR_TABLE_MASK 8
#define MONITOR_TABLE_ENTRIES 16
#define MONITOR_OBJECT 0
#define MONITOR_LOCK 8
#define MONITOR_JNI_COUNT 20
#define MONITOR_NOTIFIED 40
#define LOCK_FREE 0
#define LOCK_HELD 1

#ifndef __ASSEMBLER__
extern const char try_enter_inflated[], try_exit_inflated[];
#endif

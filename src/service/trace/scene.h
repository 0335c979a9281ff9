// scene.h: what a step shows: threads' frames, the objects that they reach, and the program's classes.
//
// Each of those is an entity with a key, and a step carries only the entities that have changed.
//
// Invariant: one RUNNING thread at a time is in these functions, and none of them reaches a safepoint.
#pragma once

#include "base/text.h"
#include "thread/frame_iterator.h"

// Whether the class is the program's own, rather than the JDK's or a hidden one.
bool is_program_class(const Class *class);

// Begins a step, whose changes gather in `changes` as members of a JSON object.
void scene_begin(Text *changes);
// Sets an entity, unless it is as it was.
void scene_set(const Text *value, const char *key);

// These number what they are given, and see to it that the step shows it.
uint32_t scene_show_class(Class *class);
uint32_t scene_show_thread(Thread *thread);

// Adds the classes' static fields, and the objects that all that has been shown leads to.
void scene_end(void);

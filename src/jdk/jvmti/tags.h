// tags.h: the numbers that an environment attaches to objects, without keeping them alive.
//
// The caller is RUNNING, and nothing here reaches a safepoint unless it says so.
#pragma once

#include "jdk/jvmti/interface.h"

extern RootSet tagged_objects;  // Weak.

// 0 is no tag.
jlong tag_of(Environment *environment, const Object *object);
void set_tag(Environment *environment, Object *object, jlong tag);

void tags_dispose(Environment *environment);

// Drops the tags of objects that have died, and posts their events, which may reach a safepoint.
void report_freed_objects(Thread *thread);

// Has a thread of the VM's own do that soon. The world is stopped.
void tags_note_collection(void);

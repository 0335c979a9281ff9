// heap_walk.h: what JVMTI's two ways of going over the heap share: filters, tags, fields' numbers and primitive values.
//
// All of it runs with the world stopped.
#pragma once

#include "base/pointer_map.h"
#include "jdk/jvmti/interface.h"

typedef struct HeapWalk {
    Environment *environment;
    const jvmtiHeapCallbacks *callbacks;
    void *user_data;
    jint filter;
    const Class *class;  // NULL for any.
    bool is_aborted;
    PointerMap first_field_numbers;  // By Class.
} HeapWalk;

// An object as callbacks see it. They may change `tag`, which walk_conclude then stores.
typedef struct Sighting {
    Object *object;
    jlong tag, former_tag, class_tag, size;
    jint length;  // -1 unless it is an array.
} Sighting;

Sighting walk_sight(const HeapWalk *walk, Object *object);
bool walk_wants(const HeapWalk *walk, const Sighting *sighting);

// Takes a callback's result, and returns whether it asks for the object's references to be followed.
bool walk_conclude(HeapWalk *walk, Sighting *sighting, jint control);

// Visits an object's fields, or a class's static ones if the object is its mirror, with the number of each.
typedef void (*FieldVisitor)(HeapWalk *walk, Object *holder, const Field *field, jint number);
void walk_fields(HeapWalk *walk, Object *object, FieldVisitor visit);

// Reports the object's primitive fields, elements or characters, to the callbacks that there are.
void walk_primitives(HeapWalk *walk, Object *object);

// Runs the operation on the walk, and frees it.
jvmtiError walk_run(Thread *thread, HeapWalk *walk, void (*operation)(void *walk));

// NULL is no filter.
#define CLASS_FILTER(name) (jclass, Class *, name, given_##name ? call_class(&call, given_##name) : NULL)

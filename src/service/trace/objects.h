// objects.h: values, and the objects that they refer to, as entities of the scene.
//
// An object keeps its number however it moves. The scene does not keep it alive.
#pragma once

#include "base/text.h"
#include "model/field.h"

// These add an item to a JSON array, and mention the object if there is one. TYPE_NONE is an empty slot.
void add_value(Text *json, const char *name, BasicType type, Value value);
void add_field_value(Text *json, Object *holder, const Field *field);

// "5", "true", "null", "Point@3"
void append_value(Text *text, BasicType type, Value value);

// Shows the objects that the step has mentioned, and the nearest of those that they lead to.
void show_mentioned_objects(void);

typedef struct {
    uint32_t freed, survived, promoted;
} Fates;

// Must come first in any step that follows a collection. Shows what has become of every object that has a number.
Fates follow_collected_objects(void);

// keys.h: the keys of the store's records about a method.
//
// Each covers the method (class_names.h) and all that decides which code the compiler makes for it, other than the
// compilation's facts: the processor, the heap's barriers and references, and the compiler's options.
#pragma once

#include "model/method.h"

typedef enum { KEY_STARTER, KEY_VERSIONS, KEY_PROFILE } KeyKind;

uint64_t key_for(const Method *method, KeyKind kind);
// Of the record about the whole program.
uint64_t configuration_key(void);

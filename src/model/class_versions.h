// class_versions.h: gives a class a new file, with the same members, while frames go on running the old one.
//
// See class_identity for what a version is. A Method stays the identity of its method, and always has the newest code.
#pragma once

#include "model/method.h"

// Declares `version` as the class itself, and then as each of its obsolete versions.
#define FOR_EACH_VERSION(class, version)    \
    for (Class *version = (class); version; \
         version = class_next_version(version) == (class) ? NULL : class_next_version(version))

// The class as it would be with this file, which lies in its metaspace and declares the same members in the same order.
// It can be verified, but is none of the class's versions yet.
Class *class_draft_version(Class *class, const ClassFile *file);

// Exchanges the class's contents with the draft's, which so becomes its newest obsolete version. Each method of the
// draft says in is_changed whether its code differs. The world is stopped, and the frames are for the caller to move.
void class_adopt_version(Class *class, Class *draft);

// The method in the same place of another version.
static inline Method *method_in_version(const Method *method, const Class *version) {
    return &version->methods[method_index(method)];
}

// The method itself or, for an obsolete one whose code has never changed since, the present one.
Method *method_identity(const Method *method);

// Counts redefinitions. A record of frames notes it, to find their code again with method_as_of.
extern uint32_t redefinition_count;
Method *method_as_of(Method *method, uint32_t redefinitions);

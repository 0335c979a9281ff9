#include "model/library_intrinsics.h"

#include "model/field.h"
#include "model/method.h"

IntrinsicMembers intrinsic_members;

typedef struct {
    const char *class, *name, *descriptor;
    uint32_t *position;
} Member;

#define AS_MEMBER(identifier, class, name, descriptor) {class, name, descriptor, &intrinsic_members.identifier},
static const Member members[] = {INTRINSIC_MEMBERS(AS_MEMBER)};

// Negative if there is no such member.
static int32_t find_position(const Class *class, const Member *member) {
    if (member->descriptor[0] == '(') {
        const Method *method = class_declared_method(class, member->name, member->descriptor);
        return method ? method->vtable_index : -1;
    }
    for (; class; class = class->super) {
        const Field *field = class_declared_field(class, member->name, member->descriptor);
        if (field && !field_is_static(field)) return (int32_t)field->offset;
    }
    return -1;
}

bool bind_intrinsic_members(const Class *class) {
    for (const Member *member = members; member != members + COUNT_OF(members); member++) {
        if (strcmp(member->class, class->name) != 0) continue;
        int32_t position = find_position(class, member);
        if (position < 0) return false;
        STORE_RELAXED(member->position, (uint32_t)position);
    }
    return true;
}

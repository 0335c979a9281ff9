#include "model/intrinsic.h"

#include "model/method.h"

typedef struct {
    const char *class, *name, *descriptor;
} Row;

#define AS_ROW(identifier, class, name, descriptor) [INTRINSIC_##identifier] = {class, name, descriptor},
static const Row rows[INTRINSIC_COUNT] = {INTRINSICS(AS_ROW)};
#undef AS_ROW

// Math's elementary functions may differ from their Java bodies in the last bit, and a program must not see a result
// change when it is compiled. So they become native methods, and the same C function serves every engine.
static void mark(Method *method, Intrinsic intrinsic) {
    method->intrinsic = (uint16_t)intrinsic;
    if (intrinsic >= INTRINSIC_MATH_SIN && intrinsic <= INTRINSIC_MATH_POW) method->access_flags |= ACC_NATIVE;
}

void mark_intrinsics(Class *class) {
    bool matches = false;
    for (int intrinsic = INTRINSIC_NONE + 1; intrinsic < INTRINSIC_COUNT; intrinsic++) {
        const Row *row = &rows[intrinsic];
        if (row->class != row[-1].class) matches = !strcmp(row->class, class->name) && bind_intrinsic_members(class);
        Method *method = matches ? class_declared_method(class, row->name, row->descriptor) : NULL;
        if (method) mark(method, intrinsic);
    }
}

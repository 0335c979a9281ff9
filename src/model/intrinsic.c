#include "model/intrinsic.h"

#include "model/method.h"

typedef struct {
    const char *class, *name, *descriptor;
} Row;

#define AS_ROW(identifier, class, name, descriptor) [INTRINSIC_##identifier] = {class, name, descriptor},
static const Row rows[INTRINSIC_COUNT] = {INTRINSICS(AS_ROW)};
#undef AS_ROW

void mark_intrinsics(Class *class) {
    bool matches = false;
    for (int intrinsic = INTRINSIC_NONE + 1; intrinsic < INTRINSIC_COUNT; intrinsic++) {
        const Row *row = &rows[intrinsic];
        if (row->class != row[-1].class) matches = !strcmp(row->class, class->name);
        Method *method = matches ? class_declared_method(class, row->name, row->descriptor) : NULL;
        if (method) method->intrinsic = (uint16_t)intrinsic;
    }
}

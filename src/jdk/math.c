// math.c: the methods of java.lang.Math that the VM treats as native (see model/intrinsic.c).
#include "jdk/natives.h"
#include "runtime/elementary_functions.h"

#define NATIVE(name, ...)                                                            \
    static bool native_##name(UNUSED Thread *thread, Value *locals, Value *result) { \
        result->d = math_##name(__VA_ARGS__);                                        \
        return true;                                                                 \
    }

// clang-format off
NATIVE(sin, WIDE_ARGUMENT(0).d)
NATIVE(cos, WIDE_ARGUMENT(0).d)
NATIVE(tan, WIDE_ARGUMENT(0).d)
NATIVE(exp, WIDE_ARGUMENT(0).d)
NATIVE(log, WIDE_ARGUMENT(0).d)
NATIVE(log10, WIDE_ARGUMENT(0).d)
NATIVE(pow, WIDE_ARGUMENT(0).d, WIDE_ARGUMENT(2).d)

VM_NATIVES(math, "java/lang/Math",
    {"sin", NULL, native_sin},
    {"cos", NULL, native_cos},
    {"tan", NULL, native_tan},
    {"exp", NULL, native_exp},
    {"log", NULL, native_log},
    {"log10", NULL, native_log10},
    {"pow", NULL, native_pow});
// clang-format on

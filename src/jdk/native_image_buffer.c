// The VM stands in for libjimage, which would bring the C++ library into every process that looks for a resource.
#include "base/memory.h"
#include "jdk/entry.h"
#include "jdk/natives.h"
#include "jdk/support.h"
#include "runtime/module_image.h"
#include "runtime/strings.h"

// By this name the library recognizes a JNI library that is linked into the process.
EXPORT jint JNI_OnLoad_jimage(UNUSED JavaVM *vm, UNUSED void *reserved) { return JNI_VERSION_1_8; }

static bool get_native_map(Thread *thread, Value *locals, Value *result) {
    AUTO_FREE char *path = string_to_utf8(ARGUMENT(0).ref);
    size_t size;
    const void *image = module_image_share(path, &size);
    result->ref = NULL;
    return !image || size > INT32_MAX || (result->ref = new_direct_buffer(thread, (void *)image, (int32_t)size));
}

VM_NATIVES(native_image_buffer, "jdk/internal/jimage/NativeImageBuffer", {"getNativeMap", NULL, get_native_map});

// verifier.c: chooses between type checking and, for old classes, the JDK's type-inferring verifier (JVMS 4.10).
#include "runtime/verifier/verifier.h"

#include "base/log.h"
#include "os/library.h"
#include "runtime/class_cache_hooks.h"
#include "runtime/properties.h"
#include "runtime/verifier/checker.h"
#include "thread/safepoint.h"

// libverify's entry point. It is JNI code, and asks about the class through jdk/jvm_verifier.c.
typedef uint8_t InferenceVerifier(Thread *env, Object **mirror, char *message, int32_t message_size,
                                  int32_t major_version);
enum { INFERENCE_REJECTED, INFERENCE_PASSED, INFERENCE_OUT_OF_MEMORY, INFERENCE_BAD_FORMAT };

// Threads that race here all find the same function.
static InferenceVerifier *find_inference_verifier(void) {
    static InferenceVerifier *known;
    InferenceVerifier *verifier = LOAD_ACQUIRE(&known);
    if (verifier) return verifier;
    AUTO_FREE char *path = checked_format("%s/lib/libverify.so", property_get("java.home"));
    void *library = os_library_open(path);
    verifier = library ? (InferenceVerifier *)os_library_symbol(library, "VerifyClassForMajorVersion") : NULL;
    STORE_RELEASE(&known, verifier);
    return verifier;
}

// The innermost class that this thread's libverify is busy with.
typedef struct {
    const Class *class;
    Premises *premises;  // NULL if they are not kept.
} Inference;

static __thread Inference inference;

const Class *version_being_verified(const Class *class) {
    return inference.class && class_identity(inference.class) == class ? inference.class : class;
}

void note_class_for_inference(const char *name, Class *loaded) {
    if (inference.premises) premises_add_shape(inference.premises, name, loaded);
}

static MAY_THROW bool verify_by_inference(Thread *thread, Class *class, Premises *premises) {
    HANDLE_SCOPE(thread);
    Handle mirror = handle_new(thread, class_mirror(class));
    char message[1024] = "";
    Inference outer = inference;
    inference = (Inference){class, premises};
    thread_leave_running(thread, THREAD_IN_NATIVE);
    InferenceVerifier *verifier = find_inference_verifier();
    int result = verifier ? verifier(thread, mirror.slot, message, sizeof message, class->file->major_version)
                          : INFERENCE_REJECTED;
    thread_enter_running(thread);
    inference = outer;

    if (has_pending_exception(thread)) return false;
    if (!verifier) return throw_new(thread, VERIFY_ERROR, "Could not link verifier");
    if (result == INFERENCE_OUT_OF_MEMORY) return throw_out_of_memory(thread, "No memory to verify a class");
    if (result != INFERENCE_PASSED)
        return throw_new(thread, result == INFERENCE_BAD_FORMAT ? CLASS_FORMAT_ERROR : VERIFY_ERROR, "%s", message);

    const MethodInfo *method = class_file_method_flagged(class->file, METHOD_BAD_SUBROUTINES);
    if (!method) return true;
    return throw_new(thread, VERIFY_ERROR, "(class: %s, method: %s signature: %s) Subroutines cannot be inlined",
                     class->name, method_info_name(class->file, method), method_info_descriptor(class->file, method));
}

static MAY_THROW bool verify(Thread *thread, Class *class, Premises *premises) {
    // Subroutines never pass type checking.
    int version = class->file->major_version;
    if (version < JAVA_6_VERSION ||
        class_file_method_flagged(class->file, METHOD_SUBROUTINES_INLINED | METHOD_BAD_SUBROUTINES))
        return verify_by_inference(thread, class, premises);

    Rejection rejection = {0};
    if (type_check_class(thread, class, premises, &rejection)) return true;
    AUTO_FREE char *message = text_take(&rejection.message);
    if (has_pending_exception(thread)) return false;
    // Tools of that time often left stack maps stale or out.
    // If the type checker was stopped by a premise, that one fails again in every run.
    if (version == JAVA_6_VERSION) return verify_by_inference(thread, class, premises);
    return throw_new(thread, rejection.kind, "%s", message);
}

bool verify_class(Thread *thread, Class *class) {
    if (!class->is_cached || class->next_version) return verify(thread, class, NULL);
    uint64_t key = premises_key(class);
    size_t size;
    AUTO_FREE char *known = class_cache.recall_premises(key, &size);
    if (known && premises_hold(thread, class, known, size)) return true;
    if (has_pending_exception(thread)) return false;

    LOG(LOG_CLASS_CACHE, "verified %s: %s", external_name(class).text,
        known ? "a class that it uses has changed" : "no record has it with these supertypes");
    Premises premises = {.class = class};
    bool passed = verify(thread, class, &premises);
    if (passed && !premises.is_incomplete) class_cache.remember_premises(key, &premises.text, class->origin);
    text_free(&premises.text);
    return passed;
}

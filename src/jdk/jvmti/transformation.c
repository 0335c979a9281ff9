#include "jdk/jvmti/transformation.h"

#include "classfile/reconstitution.h"
#include "jdk/jvmti/events.h"
#include "model/agents.h"
#include "runtime/definition.h"
#include "runtime/mirror.h"
#include "runtime/modules.h"

// ---- Original bytes ----

static Mutex lock;
static PointerMap originals;  // From Class to Text.

static void free_original(Text *original) {
    if (original) text_free(original);
    free(original);
}

void keep_original_bytes(const Class *class, Transformation *transformation) {
    MUTEX_SCOPE(&lock);
    free_original(pointer_map_remove(&originals, class));
    if (!transformation->original.length) return;
    pointer_map_put(&originals, class, memcpy(checked_malloc(sizeof(Text)), &transformation->original, sizeof(Text)));
    transformation->original = (Text){0};
}

// Returns whether they differ from what the class is now.
static bool find_original_bytes(const Class *class, Text *bytes) {
    MUTEX_SCOPE(&lock);
    const Text *original = pointer_map_get(&originals, class);
    if (original)
        text_append_bytes(bytes, original->characters, original->length);
    else
        reconstitute_class_file(bytes, class->file);
    return original;
}

void original_bytes_forget_dead(void) {
    VECTOR(const Class *) dead = {0};
    POINTER_MAP_FOR_EACH(&originals, entry) {
        if (!loader_survives(((const Class *)entry->key)->loader)) VECTOR_PUSH(&dead, entry->key);
    }
    VECTOR_FOR_EACH(&dead, class) free_original(pointer_map_remove(&originals, *class));
    VECTOR_FREE(&dead);
}

void transformation_free(Transformation *transformation) {
    text_free(&transformation->bytes);
    text_free(&transformation->original);
}

// ---- Transforming ----

typedef struct {
    Class *redefined;  // NULL at loading.
    Loader *loader;
    const char *name;  // May be NULL.
    Handle protection_domain;
} Subject;

static void run_transformer(Thread *thread, Environment *listener, const Subject *subject,
                            Transformation *transformation) {
    EVENT_SCOPE(thread);
    jclass redefined = local_class(thread, subject->redefined);
    jobject loader = local_reference(thread, loader_object(subject->loader));
    jobject domain =
        subject->protection_domain.slot ? local_reference(thread, handle_get(subject->protection_domain)) : NULL;
    Text *bytes = &transformation->bytes;
    jint length = 0;
    AUTO_FREE unsigned char *replacement = NULL;
    POST(listener, ClassFileLoadHook, env_of(thread), redefined, loader, subject->name, domain, (jint)bytes->length,
         (const unsigned char *)text_string(bytes), &length, &replacement);
    if (!replacement || length < 0) return;

    if (listener->capabilities.can_retransform_classes && !transformation->original.length)
        transformation->original = *bytes;
    else
        text_free(bytes);
    *bytes = (Text){0};
    text_append_bytes(bytes, replacement, (size_t)length);
    transformation->has_changed = true;
}

static void run_transformers(Thread *thread, bool retransforming, const Subject *subject,
                             Transformation *transformation) {
    FOR_EACH_LISTENER(listener, thread, CLASS_FILE_LOAD_HOOK) {
        if (listener->capabilities.can_retransform_classes == retransforming)
            run_transformer(thread, listener, subject, transformation);
    }
}

// A transformed class may call the agent's own classes, which are in the unnamed modules of the built-in loaders.
static void let_read_agents(Thread *thread, const Module *module) {
    if (!module->name || !*module->object) return;
    HANDLE_SCOPE(thread);
    if (!call_modules(thread, "transformedByAgent", "(Ljava/lang/Module;)V", (Handle[3]){{module->object}}))
        thread->pending_exception = NULL;
}

bool transform_loaded_class(Thread *thread, Class *class, Transformation *transformation) {
    HANDLE_SCOPE(thread);
    Subject subject = {class, class->loader, class->name, handle_new(thread, class_protection_domain(class))};
    bool is_defined_anew = transformation->bytes.characters;
    if (is_defined_anew) run_transformers(thread, false, &subject, transformation);
    bool starts_otherwise = is_defined_anew || find_original_bytes(class, &transformation->bytes);
    run_transformers(thread, true, &subject, transformation);
    if (!starts_otherwise && !transformation->has_changed) return false;
    let_read_agents(thread, class->package->module);
    return true;
}

static Class *define_transformed(Thread *thread, const ClassDefinition *given) {
    __attribute__((cleanup(transformation_free))) Transformation transformation = {0};
    AUTO_FREE ClassFile *recalled = given->file;  // If the agent has attached since the cache was asked.
    if (recalled)
        reconstitute_class_file(&transformation.bytes, recalled);
    else
        text_append_bytes(&transformation.bytes, given->bytes, given->length);
    Subject subject = {NULL, given->loader, given->name, given->protection_domain};
    run_transformers(thread, false, &subject, &transformation);
    run_transformers(thread, true, &subject, &transformation);

    ClassDefinition definition = *given;
    definition.bytes = (const uint8_t *)text_string(&transformation.bytes);
    definition.length = transformation.bytes.length;
    definition.file = NULL;
    definition.stamp = 0;
    definition.is_transformed = true;
    if (transformation.has_changed) STORE_RELEASE(&agent_needs.forbids_saved_code, true);
    Class *class = define_class(thread, &definition);
    if (!class || !transformation.has_changed) return class;
    keep_original_bytes(class, &transformation);
    let_read_agents(thread, class->package->module);
    return class;
}

void update_class_file_hook(EventSet enabled) {
    agent_hooks.define_class = enabled & EVENT_BIT(CLASS_FILE_LOAD_HOOK) ? define_transformed : NULL;
}

#include "cache/code/class_names.h"

#include "base/hash.h"
#include "base/vector.h"
#include "cache/code/fingerprint.h"
#include "classfile/opcodes.h"
#include "model/loader.h"
#include "runtime/loading.h"
#include "thread/frame_iterator.h"

typedef enum { LOADER_BOOT, LOADER_PLATFORM, LOADER_APPLICATION, LOADER_OTHER } LoaderKind;

// Reflection can make a second instance of a built-in loader's class, which must not pass for the first.
static LoaderKind kind_of(const Loader *loader) {
    static const Loader *built_in[LOADER_OTHER];
    if (!loader->permanent) return LOADER_OTHER;
    LoaderKind kind = loader == boot_loader ? LOADER_BOOT : loader->trusted ? LOADER_PLATFORM : LOADER_APPLICATION;
    const Loader *first = LOAD_RELAXED(&built_in[kind]);
    return first == loader || (!first && COMPARE_AND_SET(&built_in[kind], &first, loader)) || first == loader
               ? kind
               : LOADER_OTHER;
}

// Naming and recording recurse over a class's relatives, so their height is bounded. A lineage has it in its low bits.
enum { MAX_HEIGHT = 63 };

static int height_of(const LastingName *name) { return (int)(name->lineage & MAX_HEIGHT); }

bool is_nameless(const LastingName *name) { return height_of(name) == MAX_HEIGHT; }

// Threads that race to name a class store the same values.
static void publish_name(Class *class, uint64_t lineage, int height, uint64_t content, bool is_unique) {
    LastingName *name = &class->lasting_name;
    name->lineage = (lineage & ~(uint64_t)MAX_HEIGHT) | (uint64_t)height;
    name->is_unique = is_unique;
    STORE_RELEASE(&name->fingerprint, hash_combine(name->lineage, content) | 1);
}

// Returns false if the class is higher than `max_height`.
static bool name_class(Class *class, int max_height) {
    if (LOAD_ACQUIRE(&class->lasting_name.fingerprint)) return height_of(&class->lasting_name) <= max_height;
    if (max_height < 0) return false;
    LoaderKind kind = kind_of(class->loader->named);
    uint64_t content = hash_class_content(class);
    uint64_t lineage = hash_combine(class->is_hidden ? content : hash_string(class->name), kind);
    bool is_unique = kind != LOADER_OTHER && !class->is_hidden;
    int height = 0;
    Class *relative;
    for (uint32_t position = 0; (relative = class_relative(class, position)); position++) {
        if (!name_class(relative, max_height - 1)) return false;
        const LastingName *name = &relative->lasting_name;
        lineage = hash_combine(lineage, name->lineage);
        is_unique &= name->is_unique;
        height = MAXIMUM(height, height_of(name) + 1);
    }
    publish_name(class, hash_combine(lineage, class->access_flags), height, content, is_unique);
    return true;
}

const LastingName *class_name_of(Class *class) {
    if (!LOAD_ACQUIRE(&class->lasting_name.fingerprint) && !name_class(class, MAX_HEIGHT - 1))
        publish_name(class, 0, MAX_HEIGHT, hash_class_content(class), false);
    return &class->lasting_name;
}

uint64_t class_shape_of(Class *class) {
    return hash_combine(class_name_of(class)->lineage, hash_class_shape(class)) | 1;
}

uint64_t method_key(const Method *method) {
    const LastingName *name = class_name_of(method->holder);
    return hash_combine(name->fingerprint ^ name->site, method_index(method));
}

// ---- Locators

// Defining a class only lists it. Whoever next looks for one enters the listed classes in the table.
static struct {
    Mutex lock;
    VECTOR(Class *) listed;
    PointerMap located;  // From locator to Class.
} known;

static uint64_t locator_of(Class *class) {
    return 1 | (class->is_hidden ? class_name_of(class)->fingerprint ^ class->lasting_name.site
                                 : hash_combine(kind_of(class->loader), class->name_hash));
}

static const void *as_key(uint64_t locator) { return (const void *)(uintptr_t)locator; }

// The invokedynamic of its nest that the thread is linking, which tells apart lambdas of equal content; else 0.
static uint32_t hash_defining_site(Thread *thread, const Class *hidden) {
    if (hidden->nest_host == hidden) return 0;
    for (JavaFrame frame = java_frame_top(thread); frame.method; java_frame_next(&frame)) {
        const Method *method = frame.method;
        if (frame.bci == NATIVE_BCI || method->holder->nest_host != hidden->nest_host) continue;
        if (method_info_code(method->holder->file, method->info)[frame.bci] != OP_INVOKEDYNAMIC) return 0;
        uint32_t holder = method->holder->is_hidden ? 0 : method->holder->name_hash;
        return (uint32_t)hash_combine(holder, (uint64_t)method->hash << 16 | (uint32_t)frame.bci) << 1;
    }
    return 0;
}

void class_names_add(Thread *thread, Class *class) {
    if (class->is_hidden) class->lasting_name.site = hash_defining_site(thread, class);
    kind_of(class->loader->named);
    MUTEX_SCOPE(&known.lock);
    VECTOR_PUSH(&known.listed, class);
}

static void enter_listed_classes(void) {
    VECTOR_FOR_EACH(&known.listed, class) pointer_map_put(&known.located, as_key(locator_of(*class)), *class);
    known.listed.count = 0;
}

// A class is added before other threads may see it.
static bool is_defined(const Class *class) {
    return class->is_hidden ? class_is_linked(class) : find_loaded_class(class->loader, class->name) == class;
}

static Class *locate_class(uint64_t locator, Loader *viewer) {
    mutex_lock(&known.lock);
    enter_listed_classes();
    Class *latest = pointer_map_get(&known.located, as_key(locator | 1));
    mutex_unlock(&known.lock);
    if (!latest) return NULL;
    Class *seen = latest->loader->permanent || latest->is_hidden ? NULL : find_loaded_class(viewer, latest->name);
    return seen && locator_of(seen) == locator ? seen : is_defined(latest) ? latest : NULL;
}

void put_place(Text *stream, Class *class) {
    uint32_t dimensions = 0;
    for (; class->component_type; class = class->component_type) dimensions++;
    put_number(stream, dimensions * BASIC_TYPE_LIMIT + class_basic_type(class));
    if (!class_is_primitive(class)) put_hash(stream, locator_of(class));
}

Class *take_place(StreamReader *stream, Loader *viewer) {
    uint64_t shape = take_number(stream), type = shape % BASIC_TYPE_LIMIT;
    Class *class = type == TYPE_REFERENCE                ? locate_class(take_hash(stream), viewer)
                   : type < COUNT_OF(library.primitives) ? library.primitives[type]
                                                         : NULL;
    for (uint64_t dimensions = shape / BASIC_TYPE_LIMIT; class && dimensions > 0; dimensions--)
        class = LOAD_ACQUIRE(&class->array_class);
    return class;
}

void class_names_forget_dead(void) {
    MUTEX_SCOPE(&known.lock);
    enter_listed_classes();
    for (Loader *loader = first_loader(); loader; loader = loader->next) {
        for (Class *class = loader_survives(loader) ? NULL : loader->classes; class; class = class->next_in_loader) {
            const void *key = as_key(locator_of(class));
            if (pointer_map_get(&known.located, key) == class) pointer_map_remove(&known.located, key);
        }
    }
}

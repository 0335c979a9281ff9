#include "jdk/class_path/class_path.h"

#include "base/log.h"
#include "base/memory.h"
#include "jdk/class_path/first_jar.h"
#include "jdk/named_fields.h"
#include "os/file.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/strings.h"

#include <errno.h>

// One for each of the URLClassPath's loaders so far. A place with neither a jar nor a folder ends the VM's search.
typedef struct ClassPlace {
    struct ClassPlace *next;
    CodeLocation location;
    Jar *jar;
    const char *folder;
    Object **index;  // A root of the jar's JarIndex, which may name other jars; or NULL.
} Place;

static bool is_ascii(const char *text) {
    unsigned bits = 0;
    for (; *text; text++) bits |= (uint8_t)*text;
    return bits < 0x80;
}

static bool is_of_class(const Object *object, const char *name) {
    return object && is_boot_class(class_of(object), name);
}

static Place *new_place(Loader *loader, Object *place_loader) {
    Place *place = loader_allocate(loader, sizeof *place);
    Object *url = NULL;
    if (is_of_class(place_loader, "jdk/internal/loader/URLClassPath$JarLoader")) {
        Object *jar_file = optional_reference(place_loader, "jar");
        url = optional_reference(place_loader, "csu");
        if (url && is_of_class(jar_file, "java/util/jar/JarFile")) place->jar = jar_of_library(loader, jar_file);
        place->location.jar_file = root_new(&loader->roots, jar_file);
        Object *index = optional_reference(place_loader, "index");
        if (index) place->index = root_new(&loader->roots, index);
    } else if (is_of_class(place_loader, "jdk/internal/loader/URLClassPath$FileLoader")) {
        // How other characters are encoded in a path depends on the locale.
        AUTO_FREE char *folder = string_to_utf8(optional_reference(optional_reference(place_loader, "dir"), "path"));
        url = optional_reference(place_loader, "base");
        if (url && folder && is_ascii(folder)) place->folder = loader_copy_string(loader, folder);
    }
    place->location.url = root_new(&loader->roots, url);
    return place;
}

// Leaves *link NULL at the end of the path, which may grow later.
MAY_THROW static bool open_place(Thread *thread, Loader *loader, Handle path, int32_t number, Place **link) {
    Method *get_loader =
        class_declared_method(class_of(handle_get(path)), "getLoader", "(I)Ljdk/internal/loader/URLClassPath$Loader;");
    Value place_loader = {0};
    if (get_loader && !call_method(thread, get_loader, ARGUMENTS(handle_value(path), int_value(number)), &place_loader))
        return false;
    if (!place_loader.ref && get_loader) return true;
    Place *place = new_place(loader, place_loader.ref);
    if (loader->permanent && number == 0 && place->jar) remember_first_jar(place->jar);
    COMPARE_AND_SET(link, &(Place *){NULL}, place);
    return true;
}

// A request, and how far it has come.
typedef struct {
    ClassName name;
    ClassDefinition definition;
    Search result;
    Class *class;
} Request;

MAY_THROW static bool define_from(Thread *thread, const Place *place, Request *request) {
    Value url = {0};
    if (log_is_enabled(LOG_CLASS_LOAD) && !call_virtual(thread, "toString", "()Ljava/lang/String;",
                                                        ARGUMENTS(reference_value(*place->location.url)), &url)) {
        free(request->definition.file);
        return false;
    }
    AUTO_FREE char *source = string_to_utf8(url.ref);
    request->definition.source = source;
    request->class = define_class(thread, &request->definition);
    return request->class && (request->class->loader != request->definition.loader ||
                              confirm_precedent(thread, &place->location, request->class));
}

static Search read_from_folder(const Place *place, ClassDefinition *definition) {
    AUTO_FREE char *path = checked_format("%s/%s.class", place->folder, definition->name);
    definition->bytes = (uint8_t *)os_read_file(path, &definition->length);
    return definition->bytes ? SEARCH_FOUND : errno == ENOENT || errno == ENOTDIR ? SEARCH_ABSENT : SEARCH_UNDECIDED;
}

// The library follows an index only for the packages that it lists.
MAY_THROW static bool ask_index(Thread *thread, const Place *place, Request *request) {
    Method *get = class_declared_method(class_of(*place->index), "get", "(Ljava/lang/String;)Ljava/util/LinkedList;");
    AUTO_FREE char *entry_name = checked_format("%s.class", request->name.text);
    Value jars = {.ref = string_from_utf8(thread, entry_name)};
    if (!jars.ref || (get && !call_method(thread, get, ARGUMENTS(reference_value(*place->index), jars), &jars)))
        return false;
    if (jars.ref) request->result = SEARCH_UNDECIDED;
    return true;
}

MAY_THROW static bool try_place(Thread *thread, const Place *place, Request *request) {
    ClassDefinition *definition = &request->definition;
    JarEntry entry;
    request->result = place->jar      ? jar_find(place->jar, &request->name, &entry)
                      : place->folder ? read_from_folder(place, definition)
                                      : SEARCH_UNDECIDED;
    if (request->result == SEARCH_ABSENT && place->index) return ask_index(thread, place, request);
    if (request->result != SEARCH_FOUND) return true;
    if (!follow_precedent(thread, &place->location, definition)) return false;
    if (definition->protection_domain.slot && (!place->jar || jar_read(place->jar, &entry, definition)))
        return define_from(thread, place, request);
    request->result = SEARCH_UNDECIDED;
    return true;
}

// Only the application loader comes here. The jar stays first once the library has opened its path too, since that may
// by then name another file, or none.
MAY_THROW static bool try_first_jar(Thread *thread, Handle path, Request *request) {
    static Place place;
    static Loader *owner;
    static bool is_tried;
    Loader *loader = request->definition.loader;
    if (!LOAD_RELAXED(&is_tried) && COMPARE_AND_SET(&is_tried, &(bool){false}, true)) {
        if (!open_first_jar(thread, loader, path, &place.jar, &place.location)) return false;
        if (place.jar) STORE_RELEASE(&owner, loader);
    }
    return LOAD_ACQUIRE(&owner) != loader || try_place(thread, &place, request);
}

MAY_THROW static bool search(Thread *thread, Handle path, Request *request) {
    Loader *loader = request->definition.loader;
    Place **link = &loader->class_places;
    if (loader->permanent && !try_first_jar(thread, path, request)) return false;
    for (int32_t number = 0; request->result == SEARCH_ABSENT; number++, link = &(*link)->next) {
        if (!LOAD_ACQUIRE(link) && !open_place(thread, loader, path, number, link)) return false;
        if (!LOAD_ACQUIRE(link)) return true;
        if (!try_place(thread, *link, request)) return false;
    }
    return true;
}

static bool is_plain_name(const char *name) { return *name && *name != '/' && !strstr(name, "//") && is_ascii(name); }

bool load_from_class_path(Thread *thread, Loader *loader, Handle path, const char *name, Search *result,
                          Class **class) {
    *result = SEARCH_UNDECIDED;
    if (!is_plain_name(name) || !has_named_field(handle_get(path), "closed") ||
        NAMED_PRIMITIVE(uint8_t, handle_get(path), "closed"))
        return true;
    // The VM asks the built-in loaders without their locks.
    Request request = {
        class_name_to_search(name),
        {.loader = loader, .name = name, .origin = CLASS_OF_PROGRAM, .accepts_earlier = loader->permanent},
        .result = SEARCH_ABSENT};
    bool succeeded = search(thread, path, &request);
    free((void *)request.definition.bytes);
    *result = request.result;
    *class = request.class;
    return succeeded;
}

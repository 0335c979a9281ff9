#include "mock_loader.h"

#include "model/field.h"
#include "model/loader.h"
#include "model/method.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"

enum { CHAIN_LENGTH = 4, MISSING_ODDS = 64, INTERFACE_ODDS = 2 };

static Loader loader;
static Class chain[CHAIN_LENGTH], interface, defined;
static Field field;
static Method method;

static void derive(Class *class, const char *name, Class *super) {
    *class = (Class){.name = name, .loader = &loader, .super = super, .depth = super ? super->depth + 1 : 0};
    if (super) memcpy(class->display, super->display, sizeof class->display);
    class->display[class->depth] = low_address(class);
}

Class *mock_define(const ClassFile *file) {
    for (int depth = 0; depth < CHAIN_LENGTH; depth++)
        derive(&chain[depth], "java/lang/Object", depth ? &chain[depth - 1] : NULL);
    Class *super = file->super_class ? &chain[CHAIN_LENGTH - 1] : NULL;
    if (super) super->name = class_file_super_name(file);
    derive(&interface, "java/io/Serializable", chain);
    interface.access_flags = ACC_INTERFACE;
    derive(&defined, class_file_name(file), super);
    defined.file = file;
    defined.access_flags = file->access_flags;
    defined.package = (Package *)&defined;  // Only compared, and like no other.
    return &defined;
}

Class *load_class(UNUSED Thread *thread, UNUSED Loader *initiator, const char *name) {
    for (Class *class = &defined; class; class = class->super)
        if (strcmp(name, class->name) == 0) return class;
    uint32_t hash = member_hash(name, "") >> 8;
    if (hash % MISSING_ODDS == 0) return NULL;
    return hash % INTERFACE_ODDS ? &interface : &chain[hash / INTERFACE_ODDS % CHAIN_LENGTH];
}

// Returns 0 for a missing member.
static uint16_t access_of(const char *name, const char *descriptor) {
    static const uint16_t choices[] = {0, ACC_PUBLIC, ACC_PUBLIC, ACC_PROTECTED};
    return choices[(member_hash(name, descriptor) >> 8) % COUNT_OF(choices)];
}

Field *lookup_field(const Class *class, const char *name, const char *descriptor) {
    field = (Field){.holder_address = low_address(class), .access_flags = access_of(name, descriptor)};
    return field.access_flags ? &field : NULL;
}

Method *lookup_method(const Class *class, const char *name, const char *descriptor) {
    method = (Method){.holder = (Class *)class, .access_flags = access_of(name, descriptor)};
    return method.access_flags ? &method : NULL;
}

// The linker sends calls of class_declared_field here, as the rest of its file is wanted.
Field *__wrap_class_declared_field(const Class *class, const char *name, const char *descriptor) {
    return lookup_field(class, name, descriptor);
}

#include "model/class.h"

#include "base/memory.h"
#include "model/field.h"
#include "model/loader.h"
#include "model/method.h"

// The fields or the methods of a class file. FieldInfo and MethodInfo begin alike, so both are read as the former.
typedef struct {
    const char *infos;
    size_t stride;
    uint32_t count;
} Members;
_Static_assert(offsetof(FieldInfo, hash) == offsetof(MethodInfo, hash) &&
                   offsetof(FieldInfo, name_index) == offsetof(MethodInfo, name_index) &&
                   offsetof(FieldInfo, descriptor_index) == offsetof(MethodInfo, descriptor_index),
               "members begin alike");

enum { MOST_MEMBERS_SCANNED = 12 };

static Members fields_of(const ClassFile *file) {
    return (Members){(const char *)class_file_fields(file), sizeof(FieldInfo), file->field_count};
}

static Members methods_of(const ClassFile *file) {
    return (Members){(const char *)class_file_methods(file), sizeof(MethodInfo), file->method_count};
}

static const FieldInfo *member_at(Members members, uint32_t index) {
    return (const FieldInfo *)(members.infos + index * members.stride);
}

// A table is at most two thirds full.
static uint32_t table_mask(Members members) { return UINT32_MAX >> __builtin_clz(members.count * 3 / 2); }

// An entry is a member's index plus one.
static const uint16_t *make_table(Loader *loader, Members members) {
    if (members.count <= MOST_MEMBERS_SCANNED) return NULL;
    uint32_t mask = table_mask(members);
    uint16_t *table = loader_allocate(loader, (mask + 1) * sizeof *table);
    for (uint32_t index = 0; index < members.count; index++) {
        uint32_t slot = member_at(members, index)->hash;
        while (table[slot & mask]) slot++;
        table[slot & mask] = (uint16_t)(index + 1);
    }
    return table;
}

void class_index_members(Class *class) {
    class->field_table = make_table(class->loader, fields_of(class->file));
    class->method_table = make_table(class->loader, methods_of(class->file));
}

// Classes of one loader share most texts.
static ALWAYS_INLINE bool is_same_text(const char *left, const char *right) {
    return left == right || !strcmp(left, right);
}

// A NULL name matches any member with the hash.
static ALWAYS_INLINE bool member_is(const ClassFile *file, const FieldInfo *member, const char *name,
                                    const char *descriptor, uint32_t hash) {
    return member->hash == hash && (!name || (is_same_text(field_info_name(file, member), name) &&
                                              is_same_text(field_info_descriptor(file, member), descriptor)));
}

static ALWAYS_INLINE int find_member(const ClassFile *file, Members members, const uint16_t *table, const char *name,
                                     const char *descriptor, uint32_t hash) {
    if (!table) {
        for (uint32_t index = 0; index < members.count; index++)
            if (member_is(file, member_at(members, index), name, descriptor, hash)) return (int)index;
        return -1;
    }
    for (uint32_t slot = hash, mask = table_mask(members);; slot++) {
        int index = table[slot & mask] - 1;
        if (index < 0 || member_is(file, member_at(members, (uint32_t)index), name, descriptor, hash)) return index;
    }
}

Method *class_declared_method_hashed(const Class *class, const char *name, const char *descriptor, uint32_t hash) {
    if (!class->file) return NULL;
    int index = find_member(class->file, methods_of(class->file), class->method_table, name, descriptor, hash);
    return index < 0 ? NULL : &class->methods[index];
}

Method *class_declared_method_like(const Class *class, const Method *other) {
    if (!class->file ||
        find_member(class->file, methods_of(class->file), class->method_table, NULL, NULL, other->hash) < 0)
        return NULL;
    return class_declared_method_hashed(class, method_name(other), method_descriptor(other), other->hash);
}

Field *class_declared_field_hashed(const Class *class, const char *name, const char *descriptor, uint32_t hash) {
    if (!class->file) return NULL;
    int index = find_member(class->file, fields_of(class->file), class->field_table, name, descriptor, hash);
    return index < 0 ? NULL : &class->fields[index];
}

Method *class_declared_method(const Class *class, const char *name, const char *descriptor) {
    return class_declared_method_hashed(class, name, descriptor, member_hash(name, descriptor));
}

Field *class_declared_field(const Class *class, const char *name, const char *descriptor) {
    return class_declared_field_hashed(class, name, descriptor, member_hash(name, descriptor));
}

static void make_external(char *name, bool is_hidden) {
    for (char *slash = name; (slash = strchr(slash, '/'));) *slash = '.';
    char *suffix = is_hidden ? strrchr(name, '+') : NULL;
    if (suffix) *suffix = '/';
}

static ExternalName cut_external_name(const char *name, bool is_hidden) {
    ExternalName result;
    size_t length = strnlen(name, sizeof result.text - 1);
    memcpy(result.text, name, length);
    result.text[length] = '\0';
    make_external(result.text, is_hidden);
    return result;
}

static bool has_hidden_name(const Class *class) { return class_element((Class *)class)->is_hidden; }

ExternalName external_name(const Class *class) { return cut_external_name(class->name, has_hidden_name(class)); }
ExternalName external_name_of(const char *internal_name) { return cut_external_name(internal_name, false); }

char *class_external_name(const Class *class) {
    char *name = checked_strdup(class->name);
    make_external(name, has_hidden_name(class));
    return name;
}

// modifiers.c: which combinations of access flags are legal (JVMS 4.1, 4.5 and 4.6).
//
// Flags that a version did not yet define, or that its compilers set carelessly, are tolerated as HotSpot does.
#include "classfile/parser.h"

static bool has_all(unsigned flags, unsigned mask) { return (flags & mask) == mask; }

static bool has_one_visibility_at_most(unsigned flags) {
    unsigned visibility = flags & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED);
    return (visibility & (visibility - 1)) == 0;
}

static unsigned since_java_5(int major_version, unsigned mask) { return major_version >= JAVA_5_VERSION ? mask : 0; }

bool are_legal_class_modifiers(unsigned flags, int major_version) {
    if (has_all(flags, ACC_ABSTRACT | ACC_FINAL)) return false;
    if (!(flags & ACC_INTERFACE)) return !(flags & since_java_5(major_version, ACC_ANNOTATION));
    return flags & ACC_ABSTRACT && !(flags & since_java_5(major_version, ACC_SUPER | ACC_ENUM));
}

bool are_legal_field_modifiers(unsigned flags, const ClassFile *file) {
    if (!has_one_visibility_at_most(flags) || has_all(flags, ACC_FINAL | ACC_VOLATILE)) return false;
    if (!(file->access_flags & ACC_INTERFACE)) return true;
    return has_all(flags, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) &&
           !(flags & (ACC_TRANSIENT | since_java_5(file->major_version, ACC_ENUM)));
}

bool are_legal_method_modifiers(unsigned flags, bool is_constructor, const ClassFile *file) {
    int version = file->major_version;
    unsigned forbidden = 0;
    if (flags & ACC_ABSTRACT) {
        unsigned strict = version < JAVA_17_VERSION ? ACC_STRICT : 0;
        forbidden |= ACC_FINAL | ACC_NATIVE | ACC_STATIC | since_java_5(version, ACC_SYNCHRONIZED | strict);
    }
    if (file->access_flags & ACC_INTERFACE) {
        if (version < JAVA_8_VERSION)
            return has_all(flags, ACC_PUBLIC | ACC_ABSTRACT) &&
                   !(flags & (forbidden | since_java_5(version, ACC_PRIVATE | ACC_PROTECTED)));
        if (!(flags & (ACC_PUBLIC | ACC_PRIVATE))) return false;
        forbidden |= ACC_FINAL | ACC_NATIVE | ACC_SYNCHRONIZED;
    }
    if (is_constructor)
        forbidden |=
            ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT | since_java_5(version, ACC_BRIDGE);
    return has_one_visibility_at_most(flags) && !has_all(flags, ACC_ABSTRACT | ACC_PRIVATE) && !(flags & forbidden);
}

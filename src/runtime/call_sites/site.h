// site.h: what the linkers of this folder share. Private to it.
#pragma once

#include "base/arena.h"
#include "classfile/class_writer.h"
#include "runtime/call_sites/call_sites.h"

// A resolved method descriptor. The host's loader keeps its classes alive.
typedef struct Signature {
    const char *descriptor;
    Class **parameters;
    int count;
    Class *result;
} Signature;

typedef struct DynamicSite {
    Thread *thread;
    Class *host;
    const ClassFile *file;  // The host's, unless it is redefined meanwhile.
    const char *name;
    Signature type;
    IndexList arguments;  // Of the bootstrap method, in the host's constant pool.
    Arena *arena;
    Invoker *invoker;
} DynamicSite;

// Each returns false with an exception pending or, to decline the site, with none.
bool link_lambda(DynamicSite *site);
bool link_flagged_lambda(DynamicSite *site);
bool link_concatenation(DynamicSite *site);
bool link_record_method(DynamicSite *site);

// The pool index of a bootstrap argument, or 0 if there is none with this tag at this position.
uint16_t site_argument(const DynamicSite *site, int position, ConstantTag tag);

MAY_THROW bool resolve_signature(DynamicSite *site, const char *descriptor, Signature *signature);
const char *descriptor_of_class(DynamicSite *site, const Class *class);

// Starts a class that is named after the host.
const char *begin_nestmate(DynamicSite *site, ClassWriter *out, const char *suffix);
// Define and initialize the written class: in the host's nest, or in the library with the host's lifetime. They fail
// as the linkers do.
Class *define_nestmate(DynamicSite *site, ClassWriter *out);
Class *define_library_helper(DynamicSite *site, ClassWriter *out);

// Makes the site call the last method of a class, which may be NULL. Returns whether there is one.
bool site_calls_last_method(DynamicSite *site, Class *class);

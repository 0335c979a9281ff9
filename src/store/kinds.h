// kinds.h: the kinds of record. Each has keys of its own; the store knows only what `cezve cache` calls them.
#pragma once

// At most 16.
#define STORE_KINDS(KIND)                         \
    KIND(STORE_READING_ORDER, "reading order")    \
    KIND(STORE_CLASS, "parsed classes")           \
    KIND(STORE_CORE_CLASSES, "prelinked classes") \
    KIND(STORE_JAR, "manifests")                  \
    KIND(STORE_VERIFICATION, "verifications")     \
    KIND(STORE_CLASS_HISTORY, "class statistics") \
    KIND(STORE_OBJECTS, "library objects")        \
    KIND(STORE_PROFILE, "profiles")               \
    KIND(STORE_CODE, "compiled code")

#define AS_ENUMERATOR(kind, text) kind,
typedef enum { STORE_KINDS(AS_ENUMERATOR) STORE_KIND_COUNT } StoreKind;
#undef AS_ENUMERATOR

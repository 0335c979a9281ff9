// hprof_format.h: the constants of the heap-dump format, for the VM's writer and the `cezve` command's reader.
#pragma once

#define HPROF_VERSION "JAVA PROFILE 1.0.2"

// A static field that no class has, for what its constant pool refers to.
#define HPROF_CONSTANTS_FIELD "<resolved_references>"

// A record is its tag, four bytes of time, four of length, and a body.
enum {
    HPROF_STRING = 0x01,
    HPROF_LOAD_CLASS = 0x02,
    HPROF_FRAME = 0x04,
    HPROF_TRACE = 0x05,
    HPROF_HEAP_DUMP = 0x0C,
    HPROF_HEAP_DUMP_SEGMENT = 0x1C,
    HPROF_HEAP_DUMP_END = 0x2C,
};

// The records within a heap dump or a segment have only a tag.
enum {
    HPROF_ROOT_JNI_GLOBAL = 0x01,
    HPROF_ROOT_JNI_LOCAL = 0x02,
    HPROF_ROOT_JAVA_FRAME = 0x03,
    HPROF_ROOT_NATIVE_STACK = 0x04,
    HPROF_ROOT_STICKY_CLASS = 0x05,
    HPROF_ROOT_THREAD_BLOCK = 0x06,
    HPROF_ROOT_MONITOR_USED = 0x07,
    HPROF_ROOT_THREAD_OBJECT = 0x08,
    HPROF_CLASS_DUMP = 0x20,
    HPROF_INSTANCE_DUMP = 0x21,
    HPROF_OBJECT_ARRAY_DUMP = 0x22,
    HPROF_PRIMITIVE_ARRAY_DUMP = 0x23,
    HPROF_ROOT_UNKNOWN = 0xFF,
};

// The primitive types have the values of BasicType.
enum { HPROF_TYPE_OBJECT = 2 };

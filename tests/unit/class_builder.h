// class_builder.h: assembles small class files for tests: a class X with one method.
#pragma once

#include "base/memory.h"
#include "base/text.h"
#include "classfile/bytecode.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct {
    const uint8_t *bytes;
    size_t length;
} Bytes;

#define BYTES(...) ((Bytes){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})
#define U2(value) (uint8_t)((value) >> 8), (uint8_t)(value)
#define U4(value) U2((value) >> 16), U2(value)

// The constant pool of every such class.
enum {
    TEXT_X = 1,
    CLASS_X,
    TEXT_OBJECT,
    CLASS_OBJECT,
    TEXT_METHOD_NAME,
    TEXT_METHOD_DESCRIPTOR,
    TEXT_CODE,
    TEXT_STACK_MAP_TABLE,
    TEXT_LINE_NUMBER_TABLE,
    TEXT_NEXT,
    TEXT_X_DESCRIPTOR,
    NAME_AND_TYPE_NEXT,
    FIELD_NEXT,  // X X.next
    TEXT_INIT,
    TEXT_NO_PARAMETERS,
    NAME_AND_TYPE_INIT,
    METHOD_INIT,  // X.<init>()
    CONSTANT_COUNT,
};

// What is left zero gets a default: version 61, and `static void m(int, X)` with room for 4 operands and 4 locals.
typedef struct {
    int version;
    int class_flags;
    int method_flags;
    const char *name;
    const char *descriptor;
    int max_locals;
    Bytes code;
    // Without their counts, but for the stack map.
    Bytes handlers;
    Bytes line_tables[2];
    Bytes stack_map;
} ClassRecipe;

static inline void put_bytes(Text *out, Bytes bytes) {
    if (bytes.length) text_append_bytes(out, bytes.bytes, bytes.length);
}

static inline void put_utf8(Text *out, const char *text) {
    put_bytes(out, BYTES(CONSTANT_UTF8, U2(strlen(text))));
    text_append(out, text);
}

static inline void put_constants(Text *out, const ClassRecipe *recipe) {
    put_bytes(out, BYTES(U2(CONSTANT_COUNT)));
    put_utf8(out, "X");
    put_bytes(out, BYTES(CONSTANT_CLASS, U2(TEXT_X)));
    put_utf8(out, "java/lang/Object");
    put_bytes(out, BYTES(CONSTANT_CLASS, U2(TEXT_OBJECT)));
    put_utf8(out, recipe->name ? recipe->name : "m");
    put_utf8(out, recipe->descriptor ? recipe->descriptor : "(ILX;)V");
    put_utf8(out, "Code");
    put_utf8(out, "StackMapTable");
    put_utf8(out, "LineNumberTable");
    put_utf8(out, "next");
    put_utf8(out, "LX;");
    put_bytes(out, BYTES(CONSTANT_NAME_AND_TYPE, U2(TEXT_NEXT), U2(TEXT_X_DESCRIPTOR)));
    put_bytes(out, BYTES(CONSTANT_FIELDREF, U2(CLASS_X), U2(NAME_AND_TYPE_NEXT)));
    put_utf8(out, "<init>");
    put_utf8(out, "()V");
    put_bytes(out, BYTES(CONSTANT_NAME_AND_TYPE, U2(TEXT_INIT), U2(TEXT_NO_PARAMETERS)));
    put_bytes(out, BYTES(CONSTANT_METHODREF, U2(CLASS_X), U2(NAME_AND_TYPE_INIT)));
}

static inline void put_code(Text *out, const ClassRecipe *recipe) {
    TEXT_SCOPE(body);
    put_bytes(&body, BYTES(U2(4), U2(recipe->max_locals ? recipe->max_locals : 4), U4(recipe->code.length)));
    put_bytes(&body, recipe->code);
    put_bytes(&body, BYTES(U2(recipe->handlers.length / sizeof(ExceptionHandler))));
    put_bytes(&body, recipe->handlers);
    put_bytes(&body, BYTES(U2(COUNT_OF(recipe->line_tables) + 1)));
    for (size_t index = 0; index < COUNT_OF(recipe->line_tables); index++) {
        Bytes lines = recipe->line_tables[index];
        put_bytes(&body,
                  BYTES(U2(TEXT_LINE_NUMBER_TABLE), U4(2 + lines.length), U2(lines.length / sizeof(LineNumber))));
        put_bytes(&body, lines);
    }
    put_bytes(&body, BYTES(U2(TEXT_STACK_MAP_TABLE), U4(recipe->stack_map.length)));
    put_bytes(&body, recipe->stack_map);
    put_bytes(out, BYTES(U2(TEXT_CODE), U4(body.length)));
    text_append_bytes(out, body.characters, body.length);
}

static inline Text assemble(const ClassRecipe *recipe) {
    Text out = {0};
    put_bytes(&out, BYTES(U4(0xcafebabe), U4(recipe->version ? recipe->version : JAVA_17_VERSION)));
    put_constants(&out, recipe);
    put_bytes(&out, BYTES(U2(recipe->class_flags), U2(CLASS_X), U2(CLASS_OBJECT), U2(0), U2(0), U2(1)));
    put_bytes(&out, BYTES(U2(recipe->method_flags ? recipe->method_flags : ACC_STATIC), U2(TEXT_METHOD_NAME),
                          U2(TEXT_METHOD_DESCRIPTOR), U2(recipe->code.length > 0)));
    if (recipe->code.length) put_code(&out, recipe);
    put_bytes(&out, BYTES(U2(0)));
    return out;
}

// Parses a copy with nothing after it, so that a sanitizer sees any read past the end.
static inline ClassFile *parse_exactly(const void *bytes, size_t length, ParseError *error) {
    AUTO_FREE uint8_t *copy = memcpy(checked_malloc(MAXIMUM(length, 1)), bytes, length);
    return class_file_parse(copy, length, &(ParseOptions){0}, error);
}

// The class must be well-formed. The caller frees it.
static inline ClassFile *build_class(const ClassRecipe *recipe) {
    TEXT_SCOPE(bytes);
    bytes = assemble(recipe);
    ParseError error;
    ClassFile *file = parse_exactly(bytes.characters, bytes.length, &error);
    if (!file) fail_msg("%s", error.message);
    return file;
}

#define BUILD_CLASS(...) build_class(&(ClassRecipe){__VA_ARGS__})

// hooks.h: how code that an earlier process compiled takes the place of a compilation. NULL unless code is being saved.
#pragma once

#include "compiler/compile.h"

typedef struct {
    // Does what compile() does, from saved code. If it returns false, the compilation is as it was.
    bool (*restore)(Compilation *compilation);
    // Follows a compile() that has succeeded, before compilation_finish(). Never reaches a safepoint.
    void (*save)(const Compilation *compilation);
} CompilerHooks;

extern CompilerHooks compiler_hooks;

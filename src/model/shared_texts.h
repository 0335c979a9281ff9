// shared_texts.h: puts class files into metaspace, where those of one loader share their texts.
//
// A third of a class's metadata is names and descriptors that another class has too. A symbol table would find them
// all, but would itself cost much of what it saves. So each loader only remembers the text that last had each hash.
// Equal texts usually have one address, and never must.
#pragma once

#include "classfile/class_file.h"
#include "model/object.h"

typedef struct SharedTexts SharedTexts;

// Copies a file that the parser made. The copy refers to texts outside itself, so it cannot be copied in turn.
const ClassFile *class_file_install(const ClassFile *file, Loader *loader);

// words.h: splitting a line of options as a shell would, but without escapes.
#pragma once

#include "base/vector.h"

typedef VECTOR(const char *) Words;

// Adds a copy of each word. Words end at white space that is not between single or double quotes; a comment runs from
// a '#' before a word to the end of its line. Returns false at a quote that is not closed.
bool split_words(Words *words, const char *text, bool has_comments);

// Frees the vector and each word.
void words_free(Words *words);

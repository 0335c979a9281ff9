// free_lists.h: the gaps of CMS's old generation that are worth filling, by size.
//
// Promotion fills a chunk by bumping a pointer, as it would the top of the generation. So the lists hold no chunk that
// would take only an object or two: such a gap waits until a neighbour dies. Any thread may call these.
//
// Invariant: a listed chunk is a gap, whose second word links it to the next of its size.
#pragma once

#include "base/common.h"

// Makes the memory a gap, and lists it unless it is too small.
void free_lists_add(char *start, char *end);

// Takes between `minimum` and *size bytes of a small chunk that will do, and says how many in *size; or returns NULL.
char *free_lists_claim(size_t minimum, size_t *size);

void free_lists_clear(void);
size_t free_lists_bytes(void);

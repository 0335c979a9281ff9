// listing.h: prints steps as they come, a line for each instruction.
#pragma once

#include "trace/sources.h"

typedef struct {
    Sources *sources;
    json_t *entities;                // As the steps so far have left them.
    json_int_t thread, depth, line;  // Of the last instruction.
} Listing;

void listing_print(Listing *listing, const json_t *step);

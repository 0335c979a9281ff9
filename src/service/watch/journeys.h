// journeys.h: follows some objects through the collections, by weak roots, which keep none of them alive.
//
// Most objects die young, so several are under way at once, and the first few to meet each fate are kept as examples.
// The caller holds the lock of sites.c, or has stopped the world.
#pragma once

#include "base/text.h"
#include "heap/pause.h"

// Follows a new object, if there is room for it.
void journey_begin(Object *object, size_t size);
void journeys_advance(const Pause *pause);
void journeys_forget(void);
void add_journeys(Text *json);

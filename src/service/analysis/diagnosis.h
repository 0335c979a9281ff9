// diagnosis.h: what fills a heap, what holds it there, and whether that looks like a leak.
#pragma once

#include "base/text.h"
#include "service/analysis/holders.h"
#include "service/analysis/root_paths.h"

typedef struct {
    const char *name;
    int64_t count, bytes;
} TypeTotal;

typedef VECTOR(TypeTotal) TypeTotals;  // The largest first.

// A place where memory gathers: the last holder before it spreads over many objects.
typedef struct {
    const Holder *holder;
    uint32_t item_count;  // How many objects it spreads over; 0 if it does not.
    TypeTotals contents;
    RootPath path;
} Suspect;

// The most numerous kind of class loader, if there are many of it. Its classes weigh nothing on the heap.
typedef struct {
    const char *name;  // NULL if there is none.
    uint32_t count;
    const char *repeated_class;  // The one that is loaded most often.
    uint32_t repeat_count;
    RootPath path;
} LoaderSuspect;

typedef enum {
    VERDICT_LEAK,
    VERDICT_LOADER_LEAK,
    VERDICT_IN_USE,
    VERDICT_LARGE_OBJECT,
    VERDICT_SPREAD,
    VERDICT_STEADY
} Verdict;

typedef struct {
    Arena arena;  // Holds all the rest, so the graph may go.
    bool is_comparison;
    TypeTotal live, dead;  // What is only weakly reachable counts as dead.
    TypeTotals histogram;  // Of the live objects.
    TypeTotals growth;     // In a comparison.
    Holder holders;
    VECTOR(Suspect) suspects;
    LoaderSuspect loaders;
    RootPath wanted_path;  // Its root is NULL if no such object lives.
    Verdict verdict;
} Diagnosis;

// Both `earlier`, a diagnosis to compare with, and `wanted_type`, whose nearest instance is sought, may be NULL.
void diagnose(const ObjectGraph *graph, const Diagnosis *earlier, const char *wanted_type, Diagnosis *diagnosis);

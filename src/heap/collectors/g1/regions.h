// regions.h: G1's heap, as equal regions that each play one role at a time.
//
// An object of half a region or more is humongous. It has adjacent regions to itself, and the Space of the first covers
// all of it. The lowest free regions are taken first, so that as few pages as possible are ever touched.
//
// Invariants:
//  - Every reference to a young or watched object lies on a dirty card, unless its holder is young or fresh.
//  - A young region's cards mean nothing. They stay dirty, which is the barrier's fast path, until it is next old.
//  - Roles change under the lock of `regions`, or with the world stopped.
#pragma once

#include "heap/concurrent/marks.h"
#include "heap/layout.h"
#include "heap/space.h"
#include "os/mutex.h"

typedef enum Role { ROLE_FREE, ROLE_EDEN, ROLE_SURVIVOR, ROLE_OLD, ROLE_HUMONGOUS, ROLE_CONTINUED, ROLE_COUNT } Role;

// What the inner loops ask about the region of an address.
enum {
    TRAIT_YOUNG = 1,
    TRAIT_FRESH = 2,    // Humongous, and allocated since the last pause: nothing has recorded what it refers to.
    TRAIT_WATCHED = 4,  // Humongous, with every reference to it known as if it were young. So a pause can find it dead.
    TRAIT_TRACKED = 8,  // It has a remembered set.
    TRAIT_CONDEMNED = 16,  // In the evacuation at hand.
};

typedef struct Region {
    Space space;
    Role role;
    uint16_t epoch;       // Changes whenever its objects go, which ends the remembered slots that lay in it.
    struct Region *head;  // The first region of a humongous object; otherwise itself.

    // Of the last marking, for a region that was old when it ended.
    char *marked_top;  // Its top then.
    size_t live_bytes;

    size_t remembered_count;  // In its set; or of a watched one, the references that the last pause met.
} Region;

typedef struct Regions {
    Region *table;
    Region *used_end;  // None from here on has ever been taken.
    uint8_t *traits;   // From address 0 on, like the limits of the marks, whose areas are the regions.
    size_t size, count;
    size_t counts[ROLE_COUNT];
    size_t capacity;  // How many the heap is said to have. Taking more raises it.
    Mutex lock;
} Regions;

extern Regions regions;

#define FOR_EACH_REGION(region) for (Region *region = regions.table; region < regions.used_end; region++)

// Chooses their size, and reserves them. Returns NULL, or why it cannot.
const char *regions_initialize(void);

static ALWAYS_INLINE uint8_t *traits_at(const void *address) { return &regions.traits[marks_area_of(address)]; }
static inline uint8_t *traits_of(const Region *region) { return traits_at(region->space.start); }

static inline Region *region_at(const void *address) {
    return &regions.table[(size_t)((const char *)address - heap_layout.collected_start) >> marks.area_shift];
}

static inline size_t regions_for(size_t bytes) { return (bytes + regions.size - 1) >> marks.area_shift; }
static inline bool is_humongous(size_t size) { return size >= regions.size / 2; }
static inline bool region_is_young(const Region *region) {
    return region->role == ROLE_EDEN || region->role == ROLE_SURVIVOR;
}

// Old and humongous ones.
static inline size_t old_region_count(void) {
    return regions.counts[ROLE_OLD] + regions.counts[ROLE_HUMONGOUS] + regions.counts[ROLE_CONTINUED];
}

// These return NULL if there is no room. The second returns the first of the regions, with its top set.
Region *region_take(Role role);
Region *region_take_humongous(size_t size);

// Takes the regions that a humongous object covers from here on, which are free.
void region_hold_humongous(Region *head, size_t size);

// Changes the role of a region, and clears its traits but for TRAIT_YOUNG, which follows the role.
void region_set_role(Region *region, Role role);

// The region has been swept, or is not to be.
void region_forget_marks(Region *region);

// Frees a region, or all of a humongous object's.
void region_free(Region *region);

// The same, but leaves the memory as it is.
void region_disown(Region *region);

// Has eden leave the lowest free regions to the next pause, which should not be the first to touch a page; and has the
// pages of those and of eden faulted in meanwhile.
void regions_set_aside(size_t for_pause, size_t for_eden);

// Sets the capacity, within the limits of the heap, and gives back the pages of the free regions beyond it.
void regions_resize(size_t capacity);

// Gives back the pages of the free regions, but for so many of the lowest.
void regions_release_free(size_t kept);

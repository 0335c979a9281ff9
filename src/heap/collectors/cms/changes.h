// changes.h: what the program has changed behind CMS's marker, which must look there again.
//
// CMS needs no barrier but the card mark. It takes every young object for a root, and scans a card again if it has been
// stored to since it was last taken, in the young generation as in the old. What is promoted or allocated old meanwhile
// starts unmarked, and is found through the card or the root that refers to it.
//
// Cards are taken only with the world stopped, for a moment, so that no barrier needs a fence. The marker and the minor
// collections each keep for the other the old cards that they clean.
#pragma once

#include "heap/card_table.h"
#include "heap/concurrent/marker.h"

typedef struct ChangeCount {
    size_t cards, young_bytes;
} ChangeCount;

// With the world stopped.

void changes_begin(void);
void changes_end(void);  // Leaves the cards as a minor collection needs them.

// Makes all that has changed so far the feed's to give.
ChangeCount changes_take(void);

// These do nothing unless changes have begun.
void changes_before_minor(void);
void changes_note_cards(const char *group, CardSet cards);

// Whether the card is clean only until changes_before_minor.
bool changes_hold_card(const void *address);

// For the cycle's thread, while no marker runs: the bytes of eden that the feed has not given.
size_t changes_unscanned_eden(void);

// A MarkerFeed.
bool changes_feed(Marker *marker);

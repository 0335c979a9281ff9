// policy.h: G1's decisions: how much a pause takes on, when marking starts, and how large the heap is.
//
// A pause is predicted from its work, in which a byte copied, a card and a remembered slot have fixed weights, and from
// what a unit of work has lately cost. Eden is the least of three sizes: the one that the pause goal allows, the one
// that leaves room for its survivors, and the one at which collecting is cheap enough.
//
// All of it runs with the world stopped, unless it says otherwise.
#pragma once

#include "heap/collectors/g1/collection_set.h"

void policy_initialize(void);

// How many regions eden and fresh humongous objects may take before the next pause. Anyone may ask.
size_t policy_eden_limit(void);

// How long a thread that needs a pause should first wait for a cycle that is falling behind. Anyone may ask.
int64_t policy_stall_nanoseconds(bool has_failed);

bool policy_wants_marking(void);

// A pause that starts marking promotes everything, and takes no candidates.
CollectionSet policy_choose_set(bool starts_marking);

void policy_after_evacuation(const Pause *pause, const EvacuationWork *work, bool has_started_marking);
void policy_after_marking(void);
void policy_after_cycle(void);  // On the cycle's thread, while the world runs.
void policy_after_full(void);

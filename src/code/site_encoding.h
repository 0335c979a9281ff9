// site_encoding.h: the byte format that site_writer.c writes and site.c reads.
//
// A number takes 7 bits a byte, least significant first; the high bit says that another byte follows. Methods, classes
// and root slots are indices into the code's address table. Records refer to earlier records by their position.
//
// The index has the pc offsets of all sites in ascending order, and then the positions of their records. Its entries
// take 16 bits each if all fit, and else 32.
//
//     site:     flags, [landing pad], [lock count], [registers], [virtual objects], [reason], scope, map size, map
//     scope:    method, bci, caller, local count, stack count * 2 + has locks, [lock count, elided count], locations
//     location: one byte of kind, reference bit and a small payload, then the payload if it is not small
//     objects:  count, then the position of each object
//     object:   class, length, field count, then for each field its offset, type and location
#pragma once

enum {
    SITE_ACTION_MASK = 3,
    SITE_REEXECUTES = 1 << 2,
    SITE_HAS_LOCKS = 1 << 3,
    SITE_HAS_REGISTERS = 1 << 4,
    SITE_HAS_VIRTUAL_OBJECTS = 1 << 5,
    SITE_HAS_REASON = 1 << 6,
};

enum {
    LOCATION_KIND_MASK = 7,
    LOCATION_IS_REFERENCE = 1 << 3,
    LOCATION_PAYLOAD_SHIFT = 4,
    LOCATION_PAYLOAD_FOLLOWS = 15,
};

// site_writer.h: builds the tables that code/site.h reads.
//
// Scopes and virtual objects are records, which are begun, filled and ended one at a time, so a scope's caller is
// written before it. Equal records are stored once: the sites within an inlined method mostly share its callers.
#pragma once

#include "base/vector.h"
#include "code/code_image.h"
#include "code/site.h"

typedef struct {
    uint32_t pc_offset, position;
} SiteIndex;

typedef struct {
    const void *target;
    RelocationTarget kind;
} AddressEntry;

typedef struct {
    Arena *arena;
    VECTOR(SiteIndex) sites;
    VECTOR(AddressEntry) addresses;
    VECTOR(uint8_t) data;
    uint32_t record_start;
    struct WrittenRecord *records;  // Recent records by hash; a collision only loses sharing.
    uint32_t record_mask;
} SiteWriter;

SiteWriter site_writer_new(Arena *arena, uint32_t site_count);

// `scope->values` is ignored: the locations follow, in the order that Scope gives.
void site_writer_begin_scope(SiteWriter *writer, const Scope *scope);
void site_writer_add_location(SiteWriter *writer, ValueLocation location);

// `object->fields` is ignored: the fields follow.
void site_writer_begin_virtual_object(SiteWriter *writer, const VirtualObject *object);
void site_writer_add_field(SiteWriter *writer, VirtualField field);

// Returns the record's position, which for a scope is its ScopeId.
uint32_t site_writer_end_record(SiteWriter *writer);

// Takes the positions of a site's virtual objects, and returns what Site.virtual_objects should be.
uint32_t site_writer_add_virtual_objects(SiteWriter *writer, const uint32_t *positions, uint32_t count);

// Sites are added in order of pc. `site->landing_pad` is ignored in favor of `landing_offset`.
void site_writer_add_site(SiteWriter *writer, uint32_t pc_offset, const Site *site, uint32_t landing_offset);

// Appends the tables to the image's bytes, and their relocations to its relocations. Both arrays are replaced.
void site_writer_finish(SiteWriter *writer, CodeImage *image);

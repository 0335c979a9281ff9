#include "model/shared_texts.h"

#include "base/hash.h"
#include "base/memory.h"
#include "model/loader.h"

// A loader with few classes has little to share. After that its table grows with it, and starts empty each time.
static const struct { uint32_t class_count, slot_count; } stages[] = {{4, 512}, {40, 4096}, {400, 32768}};

struct SharedTexts {
    uint32_t mask;
    LowAddress slots[];
};

typedef struct {
    uint16_t index, length;
    uint32_t slot;
    const char *shared;  // NULL if the text needs a copy.
} TextUse;

static SharedTexts *table_for_next_class(Loader *loader) {
    uint32_t class_count = __atomic_add_fetch(&loader->installed_file_count, 1, __ATOMIC_RELAXED);
    for (size_t stage = 0; stage < COUNT_OF(stages); stage++) {
        if (class_count != stages[stage].class_count) continue;
        SharedTexts *table = loader_allocate(loader, sizeof *table + stages[stage].slot_count * sizeof(LowAddress));
        table->mask = stages[stage].slot_count - 1;
        STORE_RELEASE(&loader->shared_texts, table);
    }
    return LOAD_ACQUIRE(&loader->shared_texts);
}

// The texts lie in the order of their constants, so each one ends where the next begins.
static uint32_t list_texts(const ClassFile *file, const SharedTexts *table, TextUse *uses) {
    const uint8_t *tags = class_file_at(file, file->tags);
    uint32_t count = 0;
    for (uint32_t index = file->constant_count; index-- > 1;) {
        uses[count].index = (uint16_t)index;
        count += tags[index] == CONSTANT_UTF8;
    }
    FileOffset end = file->texts_end;
    for (TextUse *use = uses; use != uses + count; use++) {
        FileOffset start = file->constants[use->index];
        use->length = (uint16_t)(end - start - 1);
        use->slot = (uint32_t)hash_bytes(class_file_at(file, start), use->length) & table->mask;
        __builtin_prefetch(&table->slots[use->slot]);
        end = start;
    }
    return count;
}

// Returns the size of the texts that are not shared. Two passes let the processor fetch the candidates together.
static size_t find_shared(const ClassFile *file, SharedTexts *table, TextUse *uses, uint32_t count) {
    for (TextUse *use = uses; use != uses + count; use++)
        __builtin_prefetch(use->shared = low_pointer(LOAD_ACQUIRE(&table->slots[use->slot])));
    size_t size = 0;
    for (TextUse *use = uses; use != uses + count; use++) {
        if (use->shared && !strcmp(use->shared, constant_utf8(file, use->index))) continue;
        use->shared = NULL;
        size += use->length + 1U;
    }
    return size;
}

const ClassFile *class_file_install(const ClassFile *file, Loader *loader) {
    SharedTexts *table = table_for_next_class(loader);
    // Inlined subroutines come after the texts, and hold them in place.
    if (!table || align_up(file->texts_end, sizeof(uint32_t)) != file->size)
        return memcpy(loader_allocate(loader, file->size), file, file->size);

    AUTO_FREE TextUse *uses = checked_malloc(file->constant_count * sizeof *uses);
    uint32_t count = list_texts(file, table, uses);
    size_t size = file->texts + find_shared(file, table, uses, count);
    ClassFile *copy = memcpy(loader_allocate(loader, size), file, file->texts);
    copy->size = copy->texts_end = (uint32_t)size;
    char *next = (char *)copy + file->texts;
    for (TextUse *use = uses + count; use-- != uses;) {
        if (!use->shared) {
            use->shared = memcpy(next, constant_utf8(file, use->index), use->length + 1U);
            STORE_RELEASE(&table->slots[use->slot], low_address(next));
            next += use->length + 1;
        }
        copy->constants[use->index] = (uint32_t)(use->shared - (const char *)copy);
    }
    return copy;
}

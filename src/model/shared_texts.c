#include "model/shared_texts.h"

#include "base/memory.h"
#include "model/loader.h"

// A loader with few classes has little to share. After that its table grows with it, and starts empty each time.
static const struct { uint32_t class_count, slot_count; } stages[] = {{4, 512}, {40, 4096}, {400, 32768}};

struct SharedTexts {
    uint32_t mask;
    LowAddress slots[];
};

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

// A shorter text differs in the word that ends it, so nothing beyond that is read.
static bool are_equal(const uint64_t *candidate, const uint64_t *text, size_t word_count) {
    for (size_t word = 0; word < word_count; word++)
        if (candidate[word] != text[word]) return false;
    return true;
}

// Sets each text's address in `shared`, or 0, and returns the size of those that have none. With passes of their own,
// the processor fetches the slots together, and then the candidates.
static size_t find_shared(const ClassFile *file, const SharedTexts *table, LowAddress *shared) {
    const LongText *texts = class_file_at(file, file->long_text_list);
    for (uint32_t number = 0; number < file->long_text_count; number++) {
        shared[number] = table ? LOAD_ACQUIRE(&table->slots[texts[number].hash & table->mask]) : 0;
        __builtin_prefetch(low_pointer(shared[number]));
    }
    size_t word_count = 0;
    const uint64_t *text = class_file_at(file, file->long_texts);
    for (uint32_t number = 0; number < file->long_text_count; text += texts[number++].word_count) {
        if (shared[number] && are_equal(low_pointer(shared[number]), text, texts[number].word_count)) continue;
        shared[number] = 0;
        word_count += texts[number].word_count;
    }
    return word_count * sizeof(uint64_t);
}

const ClassFile *class_file_install(const ClassFile *file, Loader *loader) {
    // Inlined subroutines come after the texts, and hold them in place.
    if (file->size >= file->long_text_list + file->long_text_count * sizeof(LongText) + sizeof(uint32_t))
        return memcpy(metaspace_allocate_constant(&loader->metaspace, file->size), file, file->size);

    SharedTexts *table = table_for_next_class(loader);
    AUTO_FREE LowAddress *shared = checked_malloc((file->long_text_count + 1) * sizeof *shared);
    size_t size = file->long_texts + find_shared(file, table, shared);
    ClassFile *copy = memcpy(metaspace_allocate_constant(&loader->metaspace, size), file, file->long_texts);
    copy->size = (uint32_t)size;
    const LongText *texts = class_file_at(file, file->long_text_list);
    char *next = (char *)copy + file->long_texts;
    for (uint32_t number = 0; number < file->long_text_count; number++) {
        LongText text = texts[number];
        if (!shared[number]) {
            shared[number] =
                low_address(memcpy(next, constant_utf8(file, text.index), text.word_count * sizeof(uint64_t)));
            if (table) STORE_RELEASE(&table->slots[text.hash & table->mask], shared[number]);
            next += text.word_count * sizeof(uint64_t);
        }
        copy->constants[text.index] = shared[number] - low_address(copy);
    }
    return copy;
}

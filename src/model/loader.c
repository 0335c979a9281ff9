#include "model/loader.h"

#include "model/library.h"

#include <string.h>

Loader *boot_loader;

static Loader *loaders;

Loader *loader_new(Object *holder, Loader *named) {
    // A Loader lives in its own arena.
    Metaspace metaspace = {0};
    Loader *loader = metaspace_allocate(&metaspace, sizeof *loader);
    loader->metaspace = metaspace;
    loader->named = named ? named : loader;
    loader->trusted = named && named->trusted;
    loader->holder = root_new(&loader->roots, holder);
    loader_adopt(loader);
    return loader;
}

void loader_adopt(Loader *loader) {
    loader->next = LOAD_RELAXED(&loaders);
    while (!COMPARE_AND_SET(&loaders, &loader->next, loader)) continue;
}

Loader *first_loader(void) { return LOAD_ACQUIRE(&loaders); }

// Only its own mirror or ClassLoader leads the collector to a Loader, so any other holder leaves it unreachable.
void loader_abandon(Loader *loader) { root_store(loader->holder, class_mirror(library.object)); }

char *loader_copy_string(Loader *loader, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(loader_allocate(loader, size), text, size);
}

void loader_depend_on(Loader *user, Loader *used) {
    if (used == user || used->permanent) return;
    MUTEX_SCOPE(&user->lock);
    if (!pointer_map_put(&user->dependencies, used, used)) root_new(&user->roots, *used->holder);
}

static void loader_free(Loader *loader) {
    root_set_destroy(&loader->roots);
    string_map_free(&loader->dictionary);
    string_map_free(&loader->packages);
    string_map_free(&loader->modules);
    pointer_map_free(&loader->dependencies);
    Metaspace metaspace = loader->metaspace;
    metaspace_release(&metaspace);
}

void free_dead_loaders(void) {
    for (Loader **link = &loaders; *link;) {
        Loader *loader = *link;
        if (loader_survives(loader)) {
            link = &loader->next;
        } else {
            *link = loader->next;
            loader_free(loader);
        }
    }
}

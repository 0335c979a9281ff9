// cache.h: the rows of base/options.h for the start-up cache.
#pragma once

// clang-format off
#define CACHE_OPTIONS(OPTION) \
    OPTION(bool, use_cache, "UseCache", true, "Use and add to what earlier runs left in the user's cache") \
    OPTION(OptionString, cache_directory, "CacheDirectory", NULL, "The user's cache, instead of $XDG_CACHE_HOME/cezve") \
    OPTION(OptionString, saved_code_directory, "SavedCodeDirectory", NULL, "Another name for CacheDirectory") \
    OPTION(bool, cache_read_only, "CacheReadOnly", false, "Add nothing to the user's cache") \
    OPTION(size_t, max_cache_size, "MaxCacheSize", 1 * GB, "Size of the user's cache beyond which its least recently used files go") \
    OPTION(bool, use_boot_image, "UseBootImage", true, "Use the boot image: what is known of the JDK's own classes") \
    OPTION(OptionString, boot_image, "BootImage", NULL, "The boot image, instead of lib/server/boot.image") \
    OPTION(bool, make_boot_image, "MakeBootImage", false, "Add what this run learns to the boot image, which everyone may read") \
    OPTION(bool, cache_classes, "CacheClasses", true, "Restore parsed and verified classes") \
    OPTION(bool, use_loader_shortcuts, "UseLoaderShortcuts", true, "Find and define classes for the library's own loaders in the VM") \
    OPTION(bool, cache_objects, "CacheObjects", true, "Restore the library's own objects, such as the module graph") \
    OPTION(bool, link_call_sites_directly, "LinkCallSitesDirectly", true, "Link lambdas, concatenations and the methods of records without their bootstrap methods") \
    OPTION(bool, cache_code, "CacheCode", true, "Restore compiled code and profiles")
// clang-format on

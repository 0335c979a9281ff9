// cache.h: the rows of base/options.h for the start-up cache.
#pragma once

// clang-format off
#define CACHE_OPTIONS(OPTION) \
    OPTION(OptionString, saved_code_directory, "SavedCodeDirectory", NULL, "Save compiled code in this directory, and use what earlier runs saved")
// clang-format on

// inflate.h: decompresses a whole DEFLATE stream with libdeflate, which is opened at first need.
#pragma once

#include "base/common.h"

// Returns false if the stream is malformed or has another size, or if the library is not installed.
bool inflate_exactly(const void *input, size_t input_size, void *output, size_t output_size);

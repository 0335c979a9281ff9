#include "model/object.h"

uint8_t reference_size = sizeof(uint32_t);

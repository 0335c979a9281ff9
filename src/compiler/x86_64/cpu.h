// cpu.h: the instruction-set extensions that generated code may use. Without any, it runs on every x86-64 processor.
#pragma once

#include "base/common.h"

typedef enum {
    CPU_POPCNT = 1 << 0,
    CPU_SSE41 = 1 << 1,
    CPU_LZCNT = 1 << 2,
    CPU_BMI1 = 1 << 3,
    CPU_BMI2 = 1 << 4,
    CPU_AVX = 1 << 5,
    CPU_FMA = 1 << 6,
    CPU_AVX2 = 1 << 7,
    CPU_AES = 1 << 8,
    CPU_CLMUL = 1 << 9,
    CPU_SHA = 1 << 10,
    CPU_AVX512 = 1 << 11,       // With its BW, DQ and VL parts.
    CPU_WIDE_CRYPTO = 1 << 12,  // VAES and VPCLMULQDQ, together with AVX2.
} CpuFeature;

// What the processor has and -XX:UseAVX allows. Saved code is valid only under the same set.
uint32_t cpu_features(void);

static inline bool cpu_has(CpuFeature feature) { return cpu_features() & feature; }

#include "compiler/x86_64/cpu.h"

#include "base/options.h"

#include <cpuid.h>

enum { FEATURES_KNOWN = 1 << 30, SSE_AND_AVX_STATE = 0x06, AVX512_STATE = 0xe0 };

static bool has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

static bool system_saves(uint32_t state) {
    uint32_t low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return has_all(low, state);
}

// VBMI2 is not used. The processors that lack it are those that slow their clock down for 64-byte vectors.
static uint32_t avx512_features(uint32_t ebx, uint32_t ecx) {
    if (!has_all(ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL) || !(ecx & bit_AVX512VBMI2) ||
        !system_saves(AVX512_STATE))
        return 0;
    return CPU_AVX512;
}

static uint32_t detect_features(void) {
    if (options.use_avx == 0) return 0;
    uint32_t features = 0, eax, ebx, ecx, edx;
    __cpuid(1, eax, ebx, ecx, edx);
    if (ecx & bit_POPCNT) features |= CPU_POPCNT;
    if (ecx & bit_SSE4_1) features |= CPU_SSE41;
    if (!(ecx & bit_AVX) || !(ecx & bit_OSXSAVE) || !system_saves(SSE_AND_AVX_STATE)) return features;
    features |= CPU_AVX;
    if (ecx & bit_AES) features |= CPU_AES;
    if (ecx & bit_PCLMUL) features |= CPU_CLMUL;
    if (options.use_avx == 1) return features;
    if (ecx & bit_FMA) features |= CPU_FMA;

    // Every processor with AVX has these leaves. Not asking for the highest saves two exits from a virtual machine.
    __cpuid_count(7, 0, eax, ebx, ecx, edx);
    if (ebx & bit_BMI) features |= CPU_BMI1;
    if (ebx & bit_BMI2) features |= CPU_BMI2;
    if (ebx & bit_AVX2) features |= CPU_AVX2;
    if ((ebx & bit_AVX2) && has_all(ecx, bit_VAES | bit_VPCLMULQDQ)) features |= CPU_WIDE_CRYPTO;
    if (ebx & bit_SHA) features |= CPU_SHA;
    if (options.use_avx > 2) features |= avx512_features(ebx, ecx);
    __cpuid(0x80000001, eax, ebx, ecx, edx);
    if (ecx & bit_LZCNT) features |= CPU_LZCNT;
    return features;
}

uint32_t cpu_features(void) {
    static uint32_t known;
    uint32_t features = LOAD_RELAXED(&known);
    if (UNLIKELY(!features)) STORE_RELAXED(&known, features = detect_features() | FEATURES_KNOWN);
    return features & ~(uint32_t)FEATURES_KNOWN;
}

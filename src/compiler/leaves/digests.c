// digests.c: finds the compression function and the state of one of the library's message digests.
#include "compiler/leaves/digests.h"

#include "compiler/leaves/leaves.h"
#include "heap/access.h"

typedef struct {
    Compression *compress;  // NULL if the digest is none of ours.
    uint32_t state_offset;
    int32_t state_length, block_shift;
} Algorithm;

static ALWAYS_INLINE Algorithm algorithm_of(const Object *digest) {
    switch (selected_intrinsic(digest, intrinsic_members.digest_compress)) {
    case INTRINSIC_MD5_BLOCK: return (Algorithm){md5_compress, intrinsic_members.md5_state, 4, 6};
    case INTRINSIC_SHA1_BLOCK:
        return (Algorithm){cpu_has(CPU_SHA) ? sha1_compress : NULL, intrinsic_members.sha1_state, 5, 6};
    case INTRINSIC_SHA256_BLOCK:
        return (Algorithm){cpu_has(CPU_SHA) ? sha256_compress : NULL, intrinsic_members.sha256_state, 8, 6};
    case INTRINSIC_SHA512_BLOCK: return (Algorithm){sha512_compress, intrinsic_members.sha512_state, 8, 7};
    default: return (Algorithm){0};
    }
}

// Returns where the next block would start.
int32_t leaf_digest_blocks(Object *digest, Object *bytes, int32_t start, int32_t last_start) {
    Algorithm algorithm = algorithm_of(digest);
    if (!algorithm.compress || !is_valid_span(bytes, start, last_start)) return LEAF_DECLINED;
    Object *state = load_reference(digest, algorithm.state_offset);
    int64_t count = ((last_start - start) >> algorithm.block_shift) + 1, end = start + (count << algorithm.block_shift);
    if (end > array_length(bytes) || !is_valid_range(state, 0, algorithm.state_length)) return LEAF_DECLINED;
    algorithm.compress((char *)state + class_of(state)->array_base, bytes_at(bytes, start), (size_t)count);
    return (int32_t)end;
}

int32_t leaf_digest_block(Object *digest, Object *bytes, int32_t start) {
    return leaf_digest_blocks(digest, bytes, start, start);
}

/* The network's integer arithmetic, once for each instruction set. All give identical results.
 *
 * transform: the feature transformer. It sums the 8-bit row of each active feature into an
 *            accumulator, applies each column's gain and offset (all in 16 bits, wrapping), clips
 *            to 0..1023, and multiplies the two halves of each block pairwise, giving 0..127.
 *            That range keeps the 8-bit multiplies of every instruction set from saturating.
 * affine:    the dense second layer, with UNITS outputs. Weights are laid out
 *            [input / 4][unit][input % 4].
 * score:     the policy head. A step's logit is the sum of its three rows, dotted with HEAD units.
 */
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { BLOCK = 128, UNITS = 64, HEAD = 32, CEILING = 1023, MAX_KERNELS = 3 };

/* The first layer. Reading its rows is most of an evaluation, which is why they are bytes. */
typedef struct {
    const uint8_t *rows; /* each weight plus 128, since unsigned bytes are quicker to add */
    const int16_t *gains, *offsets;
    int width;
} FeatureTransformer;

typedef struct {
    const char *name;
    void (*transform)(const FeatureTransformer *table, const uint16_t *features, int count, uint8_t *out);
    void (*affine)(const int8_t *weights, const uint8_t *in, int inputs, int32_t *out);
    void (*score)(const int16_t *rows, const int16_t *units, const uint16_t *features, int count, int32_t *out);
} Kernel;

/* What the 128 in every weight adds to a sum of this many rows. */
static inline uint16_t row_bias(int rows) { return (uint16_t)(128 * rows); }

static inline int clip_sum(int16_t sum) { return sum < 0 ? 0 : sum > CEILING ? CEILING : sum; }

static inline int32_t four_bytes(const uint8_t *in) {
    int32_t word;
    memcpy(&word, in, 4);
    return word;
}

static void transform_plain(const FeatureTransformer *table, const uint16_t *features, int count, uint8_t *out) {
    for (int start = 0; start < table->width; start += BLOCK, out += BLOCK / 2) {
        uint16_t sums[BLOCK] = {0};
        for (int f = 0; f < count; f++) {
            const uint8_t *row = table->rows + (size_t)features[f] * table->width + start;
            for (int i = 0; i < BLOCK; i++) sums[i] += row[i];
        }
        for (int i = 0; i < BLOCK; i++)
            sums[i] = (uint16_t)((int16_t)(sums[i] - row_bias(count)) * table->gains[start + i] + table->offsets[start + i]);
        for (int i = 0; i < BLOCK / 2; i++)
            out[i] = (uint8_t)(clip_sum((int16_t)sums[i]) * clip_sum((int16_t)sums[BLOCK / 2 + i]) >> 13);
    }
}

static void affine_plain(const int8_t *weights, const uint8_t *in, int inputs, int32_t *out) {
    int32_t sums[UNITS] = {0};
    for (int i = 0; i < inputs; i += 4)
        for (int unit = 0; unit < UNITS; unit++, weights += 4)
            sums[unit] += in[i] * weights[0] + in[i + 1] * weights[1] + in[i + 2] * weights[2] + in[i + 3] * weights[3];
    memcpy(out, sums, sizeof sums);
}

static void score_plain(const int16_t *rows, const int16_t *units, const uint16_t *features, int count, int32_t *out) {
    for (int step = 0; step < count; step++, features += 3) {
        const int16_t *a = rows + features[0] * HEAD, *b = rows + features[1] * HEAD, *c = rows + features[2] * HEAD;
        uint32_t sum = 0;
        for (int i = 0; i < HEAD; i++) sum += (uint32_t)((int16_t)(a[i] + b[i] + c[i]) * units[i]);
        out[step] = (int32_t)sum;
    }
}

#if defined(__x86_64__) || defined(_M_X64)
#include "kernels_x86.h"
#elif defined(__aarch64__)
#include "kernels_neon.h"
#elif defined(__wasm_simd128__)
#include "kernels_wasm.h"
#else
static int vector_kernels(Kernel *out) { return 0; }
#endif

/* The kernels that this processor can run, slowest first. */
static int usable_kernels(Kernel *out) {
    out[0] = (Kernel){"plain", transform_plain, affine_plain, score_plain};
    return 1 + vector_kernels(out + 1);
}

/* Kernels for WebAssembly's 128-bit SIMD. They use no relaxed SIMD, which Safari lacks. */
#include <wasm_simd128.h>

/* The columns that are summed at once. Their sums fill eight of x86-64's sixteen registers. */
enum { STRIP = BLOCK / 2 };

/* The clipped activations of the STRIP columns from `start`. Bytes are added as in x86's sum_block(). */
static inline void activate_strip(const FeatureTransformer *table, const uint16_t *features, int count, int start, v128_t *out) {
    const uint8_t *rows = table->rows + start;
    const size_t width = table->width;
    v128_t both[4] = {0}, odd[4] = {0};
    for (int f = 0; f < count; f++)
        for (int i = 0; i < 4; i++) {
            v128_t words = wasm_v128_load(rows + features[f] * width + 16 * i);
            both[i] = wasm_i16x8_add(both[i], words);
            odd[i] = wasm_i16x8_add(odd[i], wasm_u16x8_shr(words, 8));
        }
    for (int i = 0; i < 4; i++) {
        v128_t even = wasm_i16x8_sub(both[i], wasm_i16x8_shl(odd[i], 8));
        out[2 * i] = wasm_i16x8_shuffle(even, odd[i], 0, 8, 1, 9, 2, 10, 3, 11);
        out[2 * i + 1] = wasm_i16x8_shuffle(even, odd[i], 4, 12, 5, 13, 6, 14, 7, 15);
    }
    for (int i = 0; i < 8; i++) {
        v128_t sums = wasm_i16x8_sub(out[i], wasm_u16x8_splat(row_bias(count)));
        sums = wasm_i16x8_mul(sums, wasm_v128_load(table->gains + start + 8 * i));
        sums = wasm_i16x8_add(sums, wasm_v128_load(table->offsets + start + 8 * i));
        out[i] = wasm_i16x8_min(wasm_i16x8_max(sums, wasm_i16x8_splat(0)), wasm_i16x8_splat(CEILING));
    }
}

/* a * b >> 13. The only 16-bit multiply that keeps the high bits also rounds, so this one widens. */
static inline v128_t product_wasm(v128_t a, v128_t b) {
    v128_t low = wasm_i32x4_extmul_low_i16x8(a, b), high = wasm_i32x4_extmul_high_i16x8(a, b);
    return wasm_i16x8_narrow_i32x4(wasm_i32x4_shr(low, 13), wasm_i32x4_shr(high, 13));
}

static void transform_wasm(const FeatureTransformer *table, const uint16_t *features, int count, uint8_t *out) {
    for (int start = 0; start < table->width; start += BLOCK, out += STRIP) {
        v128_t a[8], b[8];
        activate_strip(table, features, count, start, a);
        activate_strip(table, features, count, start + STRIP, b);
        for (int i = 0; i < 8; i += 2)
            wasm_v128_store(out + 8 * i, wasm_u8x16_narrow_i16x8(product_wasm(a[i], b[i]), product_wasm(a[i + 1], b[i + 1])));
    }
}

/* The dot product takes 16-bit numbers, so in each group of four inputs, the even pair and the odd
 * pair are multiplied separately. Most inputs are zero, and so are many pairs, which are skipped.
 * SPAN inputs are 64 groups, one for each bit of a word. */
enum { EVEN, ODD, SPAN = 256, SUM_VECTORS = UNITS / 4 };

/* Adds the products of one pair from each group whose bit is set. An even weight is only shifted
 * into the high byte, so its product is 256 times too large. A span's sum of those fits 32 bits. */
static inline __attribute__((always_inline)) void add_pairs(const int8_t *weights, const uint8_t *pairs, uint64_t groups, int parity, v128_t *sums) {
    for (; groups; groups &= groups - 1) {
        const int first = 4 * __builtin_ctzll(groups);
        const v128_t pair = wasm_v128_load32_splat(pairs + first);
#pragma unroll
        for (int k = 0; k < SUM_VECTORS; k++) {
            v128_t row = wasm_v128_load(weights + first * UNITS + 16 * k);
            row = parity == EVEN ? wasm_i16x8_shl(row, 8) : wasm_i16x8_shr(row, 8);
            sums[k] = wasm_i32x4_add(sums[k], wasm_i32x4_dot_i16x8(row, pair));
        }
    }
}

static void affine_wasm(const int8_t *weights, const uint8_t *in, int inputs, int32_t *out) {
    v128_t totals[SUM_VECTORS] = {0};
    for (int start = 0; start < inputs; start += SPAN, weights += SPAN * UNITS) {
        uint8_t pairs[2][SPAN];
        uint64_t groups[2] = {0};
        for (int i = 0; i < SPAN && start + i < inputs; i += 16) {
            v128_t bytes = wasm_v128_load(in + start + i), odd = wasm_u16x8_shr(bytes, 8);
            v128_t widened[2] = {wasm_i16x8_sub(bytes, wasm_i16x8_shl(odd, 8)), odd};
            for (int parity = EVEN; parity <= ODD; parity++) {
                wasm_v128_store(pairs[parity] + i, widened[parity]);
                /* Negating a pair sets its sign bit, unless it is zero. */
                groups[parity] |= (uint64_t)wasm_i32x4_bitmask(wasm_i32x4_neg(widened[parity])) << i / 4;
            }
        }
        v128_t sums[SUM_VECTORS] = {0};
        add_pairs(weights, pairs[EVEN], groups[EVEN], EVEN, sums);
        for (int k = 0; k < SUM_VECTORS; k++) sums[k] = wasm_i32x4_shr(sums[k], 8);
        add_pairs(weights, pairs[ODD], groups[ODD], ODD, sums);
        for (int k = 0; k < SUM_VECTORS; k++) totals[k] = wasm_i32x4_add(totals[k], sums[k]);
    }
    for (int k = 0; k < SUM_VECTORS; k++) wasm_v128_store(out + 4 * k, totals[k]);
}

static void score_wasm(const int16_t *rows, const int16_t *units, const uint16_t *features, int count, int32_t *out) {
    for (int step = 0; step < count; step++, features += 3) {
        const int16_t *a = rows + features[0] * HEAD, *b = rows + features[1] * HEAD, *c = rows + features[2] * HEAD;
        v128_t sum = wasm_i32x4_splat(0);
        for (int i = 0; i < HEAD; i += 8) {
            v128_t row = wasm_i16x8_add(wasm_i16x8_add(wasm_v128_load(a + i), wasm_v128_load(b + i)), wasm_v128_load(c + i));
            sum = wasm_i32x4_add(sum, wasm_i32x4_dot_i16x8(row, wasm_v128_load(units + i)));
        }
        sum = wasm_i32x4_add(sum, wasm_i32x4_shuffle(sum, sum, 2, 3, 0, 1));
        wasm_v128_store32_lane(out + step, wasm_i32x4_add(sum, wasm_i32x4_shuffle(sum, sum, 1, 0, 3, 2)), 0);
    }
}

static int vector_kernels(Kernel *out) {
    out[0] = (Kernel){"wasm-simd", transform_wasm, affine_wasm, score_wasm};
    return 1;
}

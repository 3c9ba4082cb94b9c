/* Kernels for WebAssembly's 128-bit SIMD. They use no relaxed SIMD, which Safari lacks. */
#include <wasm_simd128.h>

/* Widening every byte to add it takes three instructions, so rows are summed in two cheaper ways at
 * once: as bytes that wrap around, which gives a sum's low eight bits, and as the rounded-up mean of
 * each GROUP of rows, which gives the sum or up to 12 more a group. Over at most RUN rows that excess
 * stays below 256, so the two together give the exact sum. */
enum { GROUP = 8, RUN = 21 * GROUP, BLOCK_VECTORS = BLOCK / 16 };

/* For 16 columns: the wrapping sums, and those of the means, added as in x86's sum_block(). */
typedef struct { v128_t low, both, odd; } Sums;

static inline void add_group(const uint8_t *const *rows, Sums *sums) {
#pragma unroll
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        v128_t low = sums[i].low, means[GROUP / 2];
#pragma unroll
        for (int k = 0; k < GROUP / 2; k++) {
            v128_t a = wasm_v128_load(rows[2 * k] + 16 * i), b = wasm_v128_load(rows[2 * k + 1] + 16 * i);
            low = wasm_i8x16_add(low, wasm_i8x16_add(a, b));
            means[k] = wasm_u8x16_avgr(a, b);
        }
        v128_t mean = wasm_u8x16_avgr(wasm_u8x16_avgr(means[0], means[1]), wasm_u8x16_avgr(means[2], means[3]));
        sums[i] = (Sums){low, wasm_i16x8_add(sums[i].both, mean), wasm_i16x8_add(sums[i].odd, wasm_u16x8_shr(mean, 8))};
    }
}

/* `low` holds the low eight bits of each sum. */
static inline v128_t exact_sums(v128_t means, v128_t low) {
    v128_t rough = wasm_i16x8_shl(means, 3);
    return wasm_i16x8_sub(rough, wasm_v128_and(wasm_i16x8_sub(rough, low), wasm_i16x8_splat(255)));
}

/* Adds at most RUN rows to the totals of the BLOCK columns from `start`. */
static inline void add_run(const FeatureTransformer *table, const uint16_t *features, int count, int start, v128_t *totals) {
    static const uint8_t zeros[BLOCK];
    const uint8_t *const first = table->rows + start, *rows[GROUP];
    const size_t width = table->width;
    Sums sums[BLOCK_VECTORS] = {0};
    for (int f = 0; f < count; f += GROUP) {
        if (f + GROUP <= count)
            for (int k = 0; k < GROUP; k++) rows[k] = first + features[f + k] * width;
        else
            for (int k = 0; k < GROUP; k++) rows[k] = f + k < count ? first + features[f + k] * width : zeros;
        add_group(rows, sums);
    }
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        v128_t even = exact_sums(wasm_i16x8_sub(sums[i].both, wasm_i16x8_shl(sums[i].odd, 8)), sums[i].low);
        v128_t odd = exact_sums(sums[i].odd, wasm_u16x8_shr(sums[i].low, 8));
        totals[2 * i] = wasm_i16x8_add(totals[2 * i], wasm_i16x8_shuffle(even, odd, 0, 8, 1, 9, 2, 10, 3, 11));
        totals[2 * i + 1] = wasm_i16x8_add(totals[2 * i + 1], wasm_i16x8_shuffle(even, odd, 4, 12, 5, 13, 6, 14, 7, 15));
    }
}

/* The clipped activations of the BLOCK columns from `start`. */
static inline void activate_block(const FeatureTransformer *table, const uint16_t *features, int count, int start, v128_t *out) {
    for (int i = 0; i < BLOCK / 8; i++) out[i] = wasm_u16x8_splat((uint16_t)-row_bias(count));
    for (int f = 0; f < count; f += RUN) add_run(table, features + f, count - f < RUN ? count - f : RUN, start, out);
    for (int i = 0; i < BLOCK / 8; i++) {
        v128_t sums = wasm_i16x8_mul(out[i], wasm_v128_load(table->gains + start + 8 * i));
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
    for (int start = 0; start < table->width; start += BLOCK, out += BLOCK / 2) {
        v128_t a[BLOCK / 8], *b = a + BLOCK / 16;
        activate_block(table, features, count, start, a);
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

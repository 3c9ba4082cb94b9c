/* NEON kernels, which every 64-bit ARM processor can run, and one for those with a dot product. */
#include <arm_neon.h>

#if defined(__ARM_FEATURE_DOTPROD) /* all of Apple's */
#define DOTPROD
static inline int has_dotprod(void) { return 1; }
#elif defined(__linux__) && !defined(__clang__)
#include <sys/auxv.h>
#define DOTPROD __attribute__((target("arch=armv8.2-a+dotprod")))
static inline int has_dotprod(void) { return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0; }
#endif

static inline int16x8_t clip_neon(int16x8_t sums) {
    return vminq_s16(vmaxq_s16(sums, vdupq_n_s16(0)), vdupq_n_s16(CEILING));
}

static void transform_neon(const FeatureTransformer *table, const uint16_t *features, int count, uint8_t *out) {
    for (int start = 0; start < table->width; start += BLOCK, out += BLOCK / 2) {
        int16x8_t sums[16];
        for (int i = 0; i < 16; i++) sums[i] = vdupq_n_s16((int16_t)-row_bias(count));
        for (int f = 0; f < count; f++) {
            const uint8_t *row = table->rows + (size_t)features[f] * table->width + start;
            for (int i = 0; i < 16; i++)
                sums[i] = vreinterpretq_s16_u16(vaddw_u8(vreinterpretq_u16_s16(sums[i]), vld1_u8(row + 8 * i)));
        }
        for (int i = 0; i < 16; i++)
            sums[i] = vmlaq_s16(vld1q_s16(table->offsets + start + 8 * i), sums[i], vld1q_s16(table->gains + start + 8 * i));
        /* This multiply doubles its product, so the shift is one less than on x86. */
        for (int i = 0; i < 8; i++)
            vst1_u8(out + 8 * i, vqmovun_s16(vqdmulhq_s16(vshlq_n_s16(clip_neon(sums[i]), 2), clip_neon(sums[i + 8]))));
    }
}

static void affine_neon(const int8_t *weights, const uint8_t *in, int inputs, int32_t *out) {
    int32x4_t sums[16] = {0};
    for (int i = 0; i < inputs; i += 4, weights += 4 * UNITS) {
        int8x16_t four = vreinterpretq_s8_s32(vdupq_n_s32(four_bytes(in + i)));
        for (int k = 0; k < 16; k++) {
            int8x16_t row = vld1q_s8(weights + 16 * k);
            int16x8_t pairs = vpaddq_s16(vmull_s8(vget_low_s8(row), vget_low_s8(four)), vmull_high_s8(row, four));
            sums[k] = vpadalq_s16(sums[k], pairs);
        }
    }
    memcpy(out, sums, sizeof sums);
}

static void score_neon(const int16_t *rows, const int16_t *units, const uint16_t *features, int count, int32_t *out) {
    for (int step = 0; step < count; step++, features += 3) {
        int32x4_t sum = vdupq_n_s32(0);
        for (int part = 0; part < HEAD; part += 8) {
            int16x8_t row = vdupq_n_s16(0), unit = vld1q_s16(units + part);
            for (int k = 0; k < 3; k++) row = vaddq_s16(row, vld1q_s16(rows + features[k] * HEAD + part));
            sum = vmlal_high_s16(vmlal_s16(sum, vget_low_s16(row), vget_low_s16(unit)), row, unit);
        }
        out[step] = vaddvq_s32(sum);
    }
}

#ifdef DOTPROD
/* The inputs are at most 127, so they can be read as signed bytes. */
DOTPROD static void affine_dotprod(const int8_t *weights, const uint8_t *in, int inputs, int32_t *out) {
    int32x4_t sums[16] = {0};
    for (int i = 0; i < inputs; i += 4, weights += 4 * UNITS) {
        int8x16_t four = vreinterpretq_s8_s32(vdupq_n_s32(four_bytes(in + i)));
        for (int k = 0; k < 16; k++) sums[k] = vdotq_s32(sums[k], vld1q_s8(weights + 16 * k), four);
    }
    for (int k = 0; k < 16; k++) vst1q_s32(out + 4 * k, sums[k]);
}
#endif

static int vector_kernels(Kernel *out) {
    int n = 0;
    out[n++] = (Kernel){"neon", transform_neon, affine_neon, score_neon};
#ifdef DOTPROD
    if (has_dotprod()) out[n++] = (Kernel){"neon-dotprod", transform_neon, affine_dotprod, score_neon};
#endif
    return n;
}

/* Portable 16-byte SIMD. Every x86-64 processor has SSE2, every 64-bit ARM one NEON, and WebAssembly
 * has its own; elsewhere the loops are left to the compiler. A comparison gives 255 for true, 0 for false.
 * A Wide holds sixteen 16-bit numbers. lanes.pxd says what each operation does.
 * PLAIN_LANES selects the plain loops, which the tests use as the reference. */
#pragma once
#include <stdint.h>
#include <string.h>

/* Tables for keep(), a compress-store. Four numbers are compacted by two masked shifts, of one place
 * and then of two. For each 4-bit mask of numbers to keep: both shifts' masks, and the popcount. */
#define GAPS(kept, last) (!((kept) & 1) + ((last) > 0 && !((kept) & 2)) + ((last) > 1 && !((kept) & 4)))
#define MOVES(kept) {-(GAPS(kept, 0) & 1), -(GAPS(kept, 1) & 1), -(GAPS(kept, 2) & 1), 0, -(GAPS(kept, 1) > 1), -(GAPS(kept, 2) > 1), 0, 0}
#define FOUR_MOVES(kept) MOVES(kept), MOVES(kept + 1), MOVES(kept + 2), MOVES(kept + 3)
static const int16_t CLOSING_MOVES[16][8] = {FOUR_MOVES(0), FOUR_MOVES(4), FOUR_MOVES(8), FOUR_MOVES(12)};
static const uint8_t KEPT_OF_FOUR[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(PLAIN_LANES)
#include <emmintrin.h>

typedef union { __m128i all; uint8_t at[16]; } Lanes;

#define LANES(name, sse, neon, wasm, scalar) \
    static inline Lanes name(Lanes x, Lanes y) { return (Lanes){sse(x.all, y.all)}; }

static inline Lanes splat(int value) { return (Lanes){_mm_set1_epi8((char)value)}; }
static inline Lanes lanes_of(uint64_t bytes) { return (Lanes){_mm_cvtsi64_si128((int64_t)bytes)}; }
static inline Lanes halved(Lanes x) { return (Lanes){_mm_and_si128(_mm_srli_epi16(x.all, 1), _mm_set1_epi8(127))}; }
static inline Lanes divided_by_3(Lanes x) { return (Lanes){_mm_and_si128(_mm_mulhi_epu16(x.all, _mm_set1_epi16(11 << 11)), _mm_set1_epi8(7))}; }
static inline int true_lanes(Lanes x) { return _mm_movemask_epi8(x.all); }

static inline int lanes_sum(Lanes x) {
    __m128i halves = _mm_sad_epu8(x.all, _mm_setzero_si128());
    return _mm_cvtsi128_si32(halves) + _mm_extract_epi16(halves, 4);
}

static inline int lanes_top(Lanes x) {
    __m128i top = _mm_max_epu8(x.all, _mm_srli_si128(x.all, 8));
    top = _mm_max_epu8(top, _mm_srli_si128(top, 4));
    top = _mm_max_epu8(top, _mm_srli_si128(top, 2));
    return _mm_cvtsi128_si32(_mm_max_epu8(top, _mm_srli_si128(top, 1))) & 255;
}

static inline Lanes lanes_at(const uint8_t *bytes) { return (Lanes){_mm_loadu_si128((const __m128i *)bytes)}; }

/* Lane i becomes the sum of what each byte of words[i] has beyond that of `held`, up to 255. */
static inline Lanes shortfalls(const uint64_t *words, uint64_t held) {
    __m128i sums[8];
    for (int i = 0; i < 8; i++) {
        __m128i two = _mm_set_epi64x((int64_t)words[2 * i + 1], (int64_t)words[2 * i]);
        sums[i] = _mm_sad_epu8(_mm_subs_epu8(two, _mm_set1_epi64x((int64_t)held)), _mm_setzero_si128());
    }
    for (int i = 0; i < 4; i++) sums[i] = _mm_packs_epi32(sums[2 * i], sums[2 * i + 1]);
    return (Lanes){_mm_packus_epi16(_mm_packs_epi32(sums[0], sums[1]), _mm_packs_epi32(sums[2], sums[3]))};
}

/* Lane i of out[k] becomes byte k of words[i]. Four perfect shuffles transpose the 16 x 8 grid. */
static inline void turn_words(const uint64_t *words, Lanes *out) {
    __m128i rows[8], next[8];
    for (int i = 0; i < 8; i++)
        rows[i] = _mm_unpacklo_epi8(lanes_of(words[i]).all, lanes_of(words[i + 8]).all);
    for (int pass = 0; pass < 3; pass++) {
        for (int i = 0; i < 4; i++) {
            next[2 * i] = _mm_unpacklo_epi8(rows[i], rows[i + 4]);
            next[2 * i + 1] = _mm_unpackhi_epi8(rows[i], rows[i + 4]);
        }
        for (int i = 0; i < 8; i++) rows[i] = next[i];
    }
    for (int i = 0; i < 8; i++) out[i].all = rows[i];
}

static inline uint64_t word_of(Lanes x) { return (uint64_t)_mm_cvtsi128_si64(x.all); }
static inline Lanes swapped(Lanes x) { return (Lanes){_mm_shuffle_epi32(x.all, 0x4E)}; }

static inline __m128i products(__m128i x, __m128i y) {
    __m128i low = _mm_set1_epi16(255), odd = _mm_mullo_epi16(_mm_srli_epi16(x, 8), _mm_andnot_si128(low, y));
    return _mm_or_si128(_mm_and_si128(_mm_mullo_epi16(x, y), low), odd);
}

static inline void spread(uint64_t word, Lanes *out) {
    __m128i twos = _mm_unpacklo_epi8(lanes_of(word).all, lanes_of(word).all);
    for (int i = 0; i < 8; i += 4) {
        __m128i fours = i ? _mm_unpackhi_epi16(twos, twos) : _mm_unpacklo_epi16(twos, twos);
        out[i].all = _mm_shuffle_epi32(fours, 0x00), out[i + 1].all = _mm_shuffle_epi32(fours, 0x55);
        out[i + 2].all = _mm_shuffle_epi32(fours, 0xAA), out[i + 3].all = _mm_shuffle_epi32(fours, 0xFF);
    }
}

typedef __m128i Eight;
static inline Eight eight_at(const uint16_t *from) { return _mm_loadu_si128((const __m128i *)from); }
static inline Eight eight_splat(int value) { return _mm_set1_epi16((short)value); }
static inline void eight_store(uint16_t *out, Eight x) { _mm_storeu_si128((__m128i *)out, x); }
static inline Eight eight_plus(Eight sum, Lanes pairs, int factor) { return _mm_add_epi16(sum, _mm_mullo_epi16(pairs.all, eight_splat(factor))); }

static inline uint16_t *eight_keep(uint16_t *out, Eight x, unsigned kept) {
    unsigned first = kept & 15, second = kept >> 4 & 15;
    __m128i a = eight_at((const uint16_t *)CLOSING_MOVES[first]), b = eight_at((const uint16_t *)CLOSING_MOVES[second]);
    x = _mm_xor_si128(x, _mm_and_si128(_mm_xor_si128(x, _mm_srli_epi64(x, 16)), _mm_unpacklo_epi64(a, b)));
    x = _mm_xor_si128(x, _mm_and_si128(_mm_xor_si128(x, _mm_srli_epi64(x, 32)), _mm_unpackhi_epi64(a, b)));
    _mm_storel_epi64((__m128i *)out, x);
    out += KEPT_OF_FOUR[first];
    _mm_storel_epi64((__m128i *)out, _mm_unpackhi_epi64(x, x));
    return out + KEPT_OF_FOUR[second];
}

#elif defined(__aarch64__) && !defined(PLAIN_LANES)
#include <arm_neon.h>

typedef union { uint8x16_t all; uint8_t at[16]; } Lanes;

#define LANES(name, sse, neon, wasm, scalar) \
    static inline Lanes name(Lanes x, Lanes y) { return (Lanes){neon(x.all, y.all)}; }

static inline uint8x16_t cleared(uint8x16_t mask, uint8x16_t x) { return vbicq_u8(x, mask); }

static inline Lanes splat(int value) { return (Lanes){vdupq_n_u8((uint8_t)value)}; }
static inline Lanes lanes_of(uint64_t bytes) { return (Lanes){vcombine_u8(vcreate_u8(bytes), vdup_n_u8(0))}; }
static inline Lanes halved(Lanes x) { return (Lanes){vshrq_n_u8(x.all, 1)}; }
static inline Lanes divided_by_3(Lanes x) { return (Lanes){vshrq_n_u8(vmulq_u8(x.all, vdupq_n_u8(11)), 5)}; }
static inline int lanes_sum(Lanes x) { return vaddlvq_u8(x.all); }
static inline int lanes_top(Lanes x) { return vmaxvq_u8(x.all); }
static inline Lanes lanes_at(const uint8_t *bytes) { return (Lanes){vld1q_u8(bytes)}; }

/* Each shift and add joins the bits of two neighbours, until a byte holds those of each half. */
static inline int true_lanes(Lanes x) {
    uint16x8_t ones = vreinterpretq_u16_u8(vshrq_n_u8(x.all, 7));
    __asm__("" : "+w"(ones)); /* or Clang would split each shift-and-add in two */
    uint32x4_t twos = vreinterpretq_u32_u16(vsraq_n_u16(ones, ones, 7));
    uint64x2_t fours = vreinterpretq_u64_u32(vsraq_n_u32(twos, twos, 14));
    uint8x16_t eights = vreinterpretq_u8_u64(vsraq_n_u64(fours, fours, 28));
    return vgetq_lane_u16(vreinterpretq_u16_u8(vcopyq_laneq_u8(eights, 1, eights, 8)), 0);
}

static inline Lanes shortfalls(const uint64_t *words, uint64_t held) {
    uint8x16_t have = vreinterpretq_u8_u64(vdupq_n_u64(held));
    uint16x8_t sums[8];
    for (int i = 0; i < 8; i++) sums[i] = vpaddlq_u8(vqsubq_u8(vld1q_u8((const uint8_t *)(words + 2 * i)), have));
    for (int i = 0; i < 4; i++) sums[i] = vpaddq_u16(sums[2 * i], sums[2 * i + 1]);
    return (Lanes){vqmovn_high_u16(vqmovn_u16(vpaddq_u16(sums[0], sums[1])), vpaddq_u16(sums[2], sums[3]))};
}

/* The loads leave bytes k and k + 4 of each word interleaved, and unzipping separates them. */
static inline void turn_words(const uint64_t *words, Lanes *out) {
    uint8x16x4_t low = vld4q_u8((const uint8_t *)words), high = vld4q_u8((const uint8_t *)(words + 8));
    for (int k = 0; k < 4; k++) {
        out[k].all = vuzp1q_u8(low.val[k], high.val[k]);
        out[k + 4].all = vuzp2q_u8(low.val[k], high.val[k]);
    }
}

static inline uint64_t word_of(Lanes x) { return vgetq_lane_u64(vreinterpretq_u64_u8(x.all), 0); }
static inline Lanes swapped(Lanes x) { return (Lanes){vextq_u8(x.all, x.all, 8)}; }
static inline void spread(uint64_t word, Lanes *out) { for (int k = 0; k < 8; k++) out[k] = splat((uint8_t)(word >> 8 * k)); }

typedef uint16x8_t Eight;
static inline Eight eight_at(const uint16_t *from) { return vld1q_u16(from); }
static inline Eight eight_splat(int value) { return vdupq_n_u16((uint16_t)value); }
static inline void eight_store(uint16_t *out, Eight x) { vst1q_u16(out, x); }
static inline Eight eight_plus(Eight sum, Lanes pairs, int factor) { return vmlaq_n_u16(sum, vreinterpretq_u16_u8(pairs.all), (uint16_t)factor); }

static inline uint16_t *eight_keep(uint16_t *out, Eight x, unsigned kept) {
    unsigned first = kept & 15, second = kept >> 4 & 15;
    Eight a = eight_at((const uint16_t *)CLOSING_MOVES[first]), b = eight_at((const uint16_t *)CLOSING_MOVES[second]);
    x = vbslq_u16(vcombine_u16(vget_low_u16(a), vget_low_u16(b)), vreinterpretq_u16_u64(vshrq_n_u64(vreinterpretq_u64_u16(x), 16)), x);
    x = vbslq_u16(vcombine_u16(vget_high_u16(a), vget_high_u16(b)), vreinterpretq_u16_u64(vshrq_n_u64(vreinterpretq_u64_u16(x), 32)), x);
    vst1_u16(out, vget_low_u16(x));
    out += KEPT_OF_FOUR[first];
    vst1_u16(out, vget_high_u16(x));
    return out + KEPT_OF_FOUR[second];
}

#elif defined(__wasm_simd128__) && !defined(PLAIN_LANES)
#include <wasm_simd128.h>

/* A browser turns interleaves and shuffles of whole 32-bit words into one instruction each. Other
 * shuffles cost it a table look-up, so shifts do their work here. */
typedef union { v128_t all; uint8_t at[16]; } Lanes;

#define LANES(name, sse, neon, wasm, scalar) \
    static inline Lanes name(Lanes x, Lanes y) { return (Lanes){wasm(x.all, y.all)}; }

static inline v128_t cleared(v128_t mask, v128_t x) { return wasm_v128_andnot(x, mask); }
static inline v128_t interleave_low(v128_t x, v128_t y) { return wasm_i8x16_shuffle(x, y, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23); }
static inline v128_t interleave_high(v128_t x, v128_t y) { return wasm_i8x16_shuffle(x, y, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31); }
static inline v128_t sums_of_four(v128_t bytes) { return wasm_i32x4_extadd_pairwise_i16x8(wasm_u16x8_extadd_pairwise_u8x16(bytes)); }

static inline Lanes splat(int value) { return (Lanes){wasm_u8x16_splat((uint8_t)value)}; }
static inline Lanes lanes_of(uint64_t bytes) { return (Lanes){wasm_u64x2_make(bytes, 0)}; }
static inline Lanes halved(Lanes x) { return (Lanes){wasm_u8x16_shr(x.all, 1)}; }
static inline Lanes divided_by_3(Lanes x) { return (Lanes){wasm_u8x16_shr(wasm_i16x8_mul(x.all, wasm_i16x8_splat(11)), 5)}; }
static inline int true_lanes(Lanes x) { return (int)wasm_i8x16_bitmask(x.all); }
static inline Lanes lanes_at(const uint8_t *bytes) { return (Lanes){wasm_v128_load(bytes)}; }
static inline uint64_t word_of(Lanes x) { return wasm_u64x2_extract_lane(x.all, 0); }
static inline Lanes swapped(Lanes x) { return (Lanes){wasm_i32x4_shuffle(x.all, x.all, 2, 3, 0, 1)}; }

static inline int lanes_sum(Lanes x) {
    Lanes fours = {sums_of_four(x.all)};
    uint64_t eights = word_of((Lanes){wasm_i32x4_add(fours.all, swapped(fours).all)});
    return (int)eights + (int)(eights >> 32);
}

static inline int lanes_top(Lanes x) {
    v128_t top = wasm_u8x16_max(x.all, swapped(x).all);
    for (int bits = 32; bits >= 8; bits /= 2) top = wasm_u8x16_max(top, wasm_u64x2_shr(top, bits));
    return wasm_u8x16_extract_lane(top, 0);
}

static inline Lanes shortfalls(const uint64_t *words, uint64_t held) {
    v128_t sums[8];
    for (int i = 0; i < 8; i++) sums[i] = sums_of_four(wasm_u8x16_sub_sat(wasm_v128_load(words + 2 * i), wasm_u64x2_splat(held)));
    for (int i = 0; i < 4; i++) sums[i] = wasm_i32x4_extadd_pairwise_i16x8(wasm_i16x8_narrow_i32x4(sums[2 * i], sums[2 * i + 1]));
    return (Lanes){wasm_u8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(sums[0], sums[1]), wasm_i16x8_narrow_i32x4(sums[2], sums[3]))};
}

/* Four perfect shuffles, as on x86. */
static inline void turn_words(const uint64_t *words, Lanes *out) {
    v128_t rows[8], next[8];
    for (int i = 0; i < 8; i++) rows[i] = wasm_v128_load(words + 2 * i);
    for (int pass = 0; pass < 4; pass++) {
        for (int i = 0; i < 4; i++) next[2 * i] = interleave_low(rows[i], rows[i + 4]), next[2 * i + 1] = interleave_high(rows[i], rows[i + 4]);
        memcpy(rows, next, sizeof rows);
    }
    memcpy(out, rows, sizeof rows);
}

/* WebAssembly multiplies no bytes, so the even and the odd ones are multiplied as 16-bit numbers. */
static inline v128_t products(v128_t x, v128_t y) {
    v128_t odd = wasm_i16x8_shl(wasm_i16x8_mul(wasm_u16x8_shr(x, 8), wasm_u16x8_shr(y, 8)), 8);
    return wasm_v128_or(wasm_v128_and(wasm_i16x8_mul(x, y), wasm_i16x8_splat(255)), odd);
}

static inline void spread(uint64_t word, Lanes *out) { for (int k = 0; k < 8; k++) out[k] = splat((uint8_t)(word >> 8 * k)); }

typedef v128_t Eight;
static inline Eight eight_at(const uint16_t *from) { return wasm_v128_load(from); }
static inline Eight eight_splat(int value) { return wasm_u16x8_splat((uint16_t)value); }
static inline void eight_store(uint16_t *out, Eight x) { wasm_v128_store(out, x); }
static inline Eight eight_plus(Eight sum, Lanes pairs, int factor) { return wasm_i16x8_add(sum, wasm_i16x8_mul(pairs.all, eight_splat(factor))); }

static inline uint16_t *eight_keep(uint16_t *out, Eight x, unsigned kept) {
    unsigned first = kept & 15, second = kept >> 4 & 15;
    Eight a = wasm_v128_load(CLOSING_MOVES[first]), b = wasm_v128_load(CLOSING_MOVES[second]);
    x = wasm_v128_bitselect(wasm_u64x2_shr(x, 16), x, wasm_i64x2_shuffle(a, b, 0, 2));
    x = wasm_v128_bitselect(wasm_u64x2_shr(x, 32), x, wasm_i64x2_shuffle(a, b, 1, 3));
    wasm_v128_store64_lane(out, x, 0);
    out += KEPT_OF_FOUR[first];
    wasm_v128_store64_lane(out, x, 1);
    return out + KEPT_OF_FOUR[second];
}

#else

typedef struct { uint8_t at[16]; } Lanes;

#define EACH for (int i = 0; i < 16; i++)
#define LANES(name, sse, neon, wasm, scalar) \
    static inline Lanes name(Lanes x, Lanes y) { Lanes z; EACH { uint8_t a = x.at[i], b = y.at[i]; (void)a, (void)b, z.at[i] = (uint8_t)(scalar); } return z; }

static inline Lanes splat(int value) { Lanes x; EACH x.at[i] = (uint8_t)value; return x; }
static inline Lanes lanes_of(uint64_t bytes) { Lanes x; EACH x.at[i] = i < 8 ? (uint8_t)(bytes >> 8 * i) : 0; return x; }
static inline Lanes halved(Lanes x) { EACH x.at[i] >>= 1; return x; }
static inline Lanes divided_by_3(Lanes x) { EACH x.at[i] /= 3; return x; }
static inline int true_lanes(Lanes x) { int bits = 0; EACH bits |= (x.at[i] >> 7) << i; return bits; }
static inline int lanes_sum(Lanes x) { int sum = 0; EACH sum += x.at[i]; return sum; }
static inline int lanes_top(Lanes x) { uint8_t top = 0; EACH top = x.at[i] > top ? x.at[i] : top; return top; }

static inline Lanes lanes_at(const uint8_t *bytes) { Lanes x; EACH x.at[i] = bytes[i]; return x; }

static inline Lanes shortfalls(const uint64_t *words, uint64_t held) {
    Lanes x;
    EACH {
        int sum = 0;
        for (int k = 0; k < 64; k += 8) {
            int gap = (int)(words[i] >> k & 255) - (int)(held >> k & 255);
            sum += gap > 0 ? gap : 0;
        }
        x.at[i] = (uint8_t)(sum < 255 ? sum : 255);
    }
    return x;
}

static inline void turn_words(const uint64_t *words, Lanes *out) {
    for (int k = 0; k < 8; k++) EACH out[k].at[i] = (uint8_t)(words[i] >> 8 * k);
}

static inline uint64_t word_of(Lanes x) { uint64_t word = 0; for (int k = 0; k < 8; k++) word |= (uint64_t)x.at[k] << 8 * k; return word; }
static inline Lanes swapped(Lanes x) { Lanes y; EACH y.at[i] = x.at[i ^ 8]; return y; }
static inline void spread(uint64_t word, Lanes *out) { for (int k = 0; k < 8; k++) out[k] = splat((uint8_t)(word >> 8 * k)); }

typedef struct { uint16_t at[8]; } Eight;

#define EIGHT for (int i = 0; i < 8; i++)
static inline Eight eight_at(const uint16_t *from) { Eight x; EIGHT x.at[i] = from[i]; return x; }
static inline Eight eight_splat(int value) { Eight x; EIGHT x.at[i] = (uint16_t)value; return x; }
static inline void eight_store(uint16_t *out, Eight x) { EIGHT out[i] = x.at[i]; }
static inline Eight eight_plus(Eight sum, Lanes pairs, int factor) { EIGHT sum.at[i] += (uint16_t)(pairs.at[2 * i] * factor); return sum; }
static inline uint16_t *eight_keep(uint16_t *out, Eight x, unsigned kept) { EIGHT *out = x.at[i], out += kept >> i & 1; return out; }

#endif

LANES(plus, _mm_add_epi8, vaddq_u8, wasm_i8x16_add, a + b)
LANES(beyond, _mm_subs_epu8, vqsubq_u8, wasm_u8x16_sub_sat, a > b ? a - b : 0)
LANES(larger, _mm_max_epu8, vmaxq_u8, wasm_u8x16_max, a > b ? a : b)
LANES(smaller, _mm_min_epu8, vminq_u8, wasm_u8x16_min, a < b ? a : b)
LANES(equal, _mm_cmpeq_epi8, vceqq_u8, wasm_i8x16_eq, -(a == b))
LANES(masked, _mm_and_si128, vandq_u8, wasm_v128_and, a & b)
LANES(unless, _mm_andnot_si128, cleared, cleared, ~a & b)
LANES(plus_to_255, _mm_adds_epu8, vqaddq_u8, wasm_u8x16_add_sat, a + b < 255 ? a + b : 255)
LANES(times, products, vmulq_u8, products, a * b)
LANES(zip_low, _mm_unpacklo_epi8, vzip1q_u8, interleave_low, (i & 1 ? y : x).at[i / 2])
LANES(zip_high, _mm_unpackhi_epi8, vzip2q_u8, interleave_high, (i & 1 ? y : x).at[8 + i / 2])

/* Reduces eight rows at once. Each pass interleaves pairs of rows and halves the lanes of each. */
#define FOLD(name, join) \
    static inline Lanes name##_of_two(Lanes x, Lanes y) { return join(zip_low(x, y), zip_high(x, y)); } \
    static inline Lanes name(const Lanes *rows) { \
        Lanes even = name##_of_two(name##_of_two(rows[0], rows[4]), name##_of_two(rows[2], rows[6])); \
        Lanes odd = name##_of_two(name##_of_two(rows[1], rows[5]), name##_of_two(rows[3], rows[7])); \
        Lanes halves = name##_of_two(even, odd); \
        return join(halves, swapped(halves)); \
    }
FOLD(row_tops, larger)
FOLD(row_leasts, smaller)
FOLD(row_sums, plus_to_255)

/* Three perfect shuffles undo turn_words(), where words are little-endian. */
static inline void turn_rows(const Lanes *rows, uint64_t *words) {
    Lanes x[8], next[8];
    for (int i = 0; i < 8; i++) x[i] = rows[i];
    for (int pass = 0; pass < 3; pass++) {
        for (int i = 0; i < 4; i++) next[2 * i] = zip_low(x[i], x[i + 4]), next[2 * i + 1] = zip_high(x[i], x[i + 4]);
        for (int i = 0; i < 8; i++) x[i] = next[i];
    }
    for (int i = 0; i < 8; i++) memcpy(words + 2 * i, &x[i], 16);
}

static inline Lanes counting(void) {
    static const uint8_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return lanes_at(numbers);
}

static inline Lanes lanes_where(int bits) {
    static const uint8_t own[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    Lanes x = lanes_of((uint16_t)bits);
    for (int i = 0; i < 3; i++) x = zip_low(x, x);
    return equal(masked(x, lanes_at(own)), lanes_at(own));
}

typedef struct { Eight low, high; } Wide;

static inline Wide wide_at(const uint16_t *from) { return (Wide){eight_at(from), eight_at(from + 8)}; }
static inline Wide wide_splat(int value) { return (Wide){eight_splat(value), eight_splat(value)}; }
static inline void wide_store(uint16_t *out, Wide x) { eight_store(out, x.low), eight_store(out + 8, x.high); }
static inline Wide wide_plus(Wide sum, Lanes x, int factor) { return (Wide){eight_plus(sum.low, zip_low(x, splat(0)), factor), eight_plus(sum.high, zip_high(x, splat(0)), factor)}; }
static inline uint16_t *keep_few(uint16_t *out, Wide x, int kept) { return eight_keep(out, x.low, (unsigned)kept); }
static inline uint16_t *keep(uint16_t *out, Wide x, int kept) { return eight_keep(keep_few(out, x, kept), x.high, (unsigned)kept >> 8); }

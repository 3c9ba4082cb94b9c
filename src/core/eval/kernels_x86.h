/* AVX2 and AVX-512 kernels, for GCC, Clang and MSVC. */
#include <immintrin.h>

#if defined(__GNUC__) || defined(__clang__)
/* Target attributes keep the wide instructions out of all other code. */
#define AVX2 __attribute__((target("avx2")))
#define AVX512 __attribute__((target("avx512bw,avx512vnni")))
#define INLINED inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 4")
#define IN_REGISTER(x) __asm__("" : "+v"(x))
/* Running sums have these types, since GCC copies and spills a __m256i on every addition. */
typedef uint16_t Shorts __attribute__((vector_size(32)));
typedef uint16_t WideShorts __attribute__((vector_size(64)));
typedef int32_t Ints __attribute__((vector_size(32)));
#define AS(type, x) ((type)(x))

static inline void cpu_leaf(int leaf, int *out) {
    __asm__("cpuid" : "=a"(out[0]), "=b"(out[1]), "=c"(out[2]), "=d"(out[3]) : "a"(leaf), "c"(0));
}

static inline uint32_t saved_registers(void) {
    uint32_t low;
    __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
}
#else
#include <intrin.h>
#define AVX2
#define AVX512
#define INLINED inline
#define UNROLLED
#define IN_REGISTER(x)
typedef __m256i Shorts, Ints;
typedef __m512i WideShorts;
#define AS(type, x) (x)

static inline void cpu_leaf(int leaf, int *out) { __cpuidex(out, leaf, 0); }
static inline uint32_t saved_registers(void) { return (uint32_t)_xgetbv(0); }
#endif

AVX2 static inline __m256i load256(const void *from) { return _mm256_loadu_si256(from); }

AVX2 static inline __m256i product256(__m256i a, __m256i b) {
    const __m256i zero = _mm256_setzero_si256(), ceiling = _mm256_set1_epi16(CEILING);
    a = _mm256_min_epi16(_mm256_max_epi16(a, zero), ceiling);
    b = _mm256_min_epi16(_mm256_max_epi16(b, zero), ceiling);
    return _mm256_mulhi_epu16(_mm256_slli_epi16(a, 3), b);
}

/* Pairs of bytes are summed as 16-bit words, without widening. The odd columns are also summed
 * alone, and subtracting those sums from the words' leaves the even columns' sums. */
AVX2 static inline void sum_block(const FeatureTransformer *table, const uint16_t *features, int count, int start, __m256i *sums) {
    Shorts both[4] = {0}, odd[4] = {0};
    UNROLLED
    for (int f = 0; f < count; f++) {
        const uint8_t *row = table->rows + (size_t)features[f] * table->width + start;
        for (int i = 0; i < 4; i++) {
            __m256i words = load256(row + 32 * i);
            IN_REGISTER(words); /* or it would be loaded twice */
            both[i] = AS(Shorts, _mm256_add_epi16(AS(__m256i, both[i]), words));
            odd[i] = AS(Shorts, _mm256_add_epi16(AS(__m256i, odd[i]), _mm256_srli_epi16(words, 8)));
        }
    }
    for (int i = 0; i < 4; i++) {
        __m256i excess = _mm256_set1_epi16((int16_t)row_bias(count)), odds = AS(__m256i, odd[i]);
        __m256i evens = _mm256_sub_epi16(AS(__m256i, both[i]), _mm256_slli_epi16(odds, 8));
        evens = _mm256_sub_epi16(evens, excess), odds = _mm256_sub_epi16(odds, excess);
        __m256i low = _mm256_unpacklo_epi16(evens, odds), high = _mm256_unpackhi_epi16(evens, odds);
        sums[2 * i] = _mm256_permute2x128_si256(low, high, 0x20);
        sums[2 * i + 1] = _mm256_permute2x128_si256(low, high, 0x31);
    }
}

AVX2 static void transform_avx2(const FeatureTransformer *table, const uint16_t *features, int count, uint8_t *out) {
    for (int start = 0; start < table->width; start += BLOCK, out += BLOCK / 2) {
        __m256i sums[8];
        sum_block(table, features, count, start, sums);
        for (int i = 0; i < 8; i++) {
            sums[i] = _mm256_mullo_epi16(sums[i], load256(table->gains + start + 16 * i));
            sums[i] = _mm256_add_epi16(sums[i], load256(table->offsets + start + 16 * i));
        }
        for (int i = 0; i < 4; i += 2) {
            __m256i bytes = _mm256_packus_epi16(product256(sums[i], sums[i + 4]), product256(sums[i + 1], sums[i + 5]));
            _mm256_storeu_si256((void *)(out + 16 * i), _mm256_permute4x64_epi64(bytes, 0xD8));
        }
    }
}

AVX2 static void affine_avx2(const int8_t *weights, const uint8_t *in, int inputs, int32_t *out) {
    Ints sums[8] = {0};
    for (int i = 0; i < inputs; i += 4, weights += 4 * UNITS) {
        __m256i four = _mm256_set1_epi32(four_bytes(in + i));
        for (int k = 0; k < 8; k++) {
            __m256i pairs = _mm256_maddubs_epi16(four, load256(weights + 32 * k));
            sums[k] = AS(Ints, _mm256_add_epi32(AS(__m256i, sums[k]), _mm256_madd_epi16(pairs, _mm256_set1_epi16(1))));
        }
    }
    memcpy(out, sums, sizeof sums);
}

AVX2 static void score_avx2(const int16_t *rows, const int16_t *units, const uint16_t *features, int count, int32_t *out) {
    for (int step = 0; step < count; step++, features += 3) {
        __m256i sum = _mm256_setzero_si256();
        for (int half = 0; half < HEAD; half += 16) {
            __m256i row = _mm256_setzero_si256();
            for (int k = 0; k < 3; k++) row = _mm256_add_epi16(row, load256(rows + features[k] * HEAD + half));
            sum = _mm256_add_epi32(sum, _mm256_madd_epi16(row, load256(units + half)));
        }
        __m128i rest = _mm_add_epi32(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
        rest = _mm_add_epi32(rest, _mm_shuffle_epi32(rest, 0x4E));
        out[step] = _mm_cvtsi128_si32(_mm_add_epi32(rest, _mm_shuffle_epi32(rest, 0xB1)));
    }
}

AVX512 static inline __m512i product512(__m512i a, __m512i b) {
    const __m512i zero = _mm512_setzero_si512(), ceiling = _mm512_set1_epi16(CEILING);
    a = _mm512_min_epi16(_mm512_max_epi16(a, zero), ceiling);
    b = _mm512_min_epi16(_mm512_max_epi16(b, zero), ceiling);
    return _mm512_mulhi_epu16(_mm512_slli_epi16(a, 3), b);
}

/* It adds bytes as sum_block() does. */
AVX512 static INLINED void transform_blocks(
    const FeatureTransformer *table, const uint16_t *features, int count, uint8_t *out, int start, int blocks
) {
    const __m512i orders[2] = {_mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15)};
    const __m512i excess = _mm512_set1_epi16((int16_t)row_bias(count));
    const uint8_t *rows = table->rows + start;
    const size_t width = table->width;
    WideShorts both[4] = {0}, odd[4] = {0};
    __m512i sums[8];
    UNROLLED
    for (int f = 0; f < count; f++)
        for (int i = 0; i < 2 * blocks; i++) {
            __m512i words = _mm512_loadu_si512(rows + features[f] * width + 64 * i);
            IN_REGISTER(words);
            both[i] = AS(WideShorts, _mm512_add_epi16(AS(__m512i, both[i]), words));
            odd[i] = AS(WideShorts, _mm512_add_epi16(AS(__m512i, odd[i]), _mm512_srli_epi16(words, 8)));
        }
    for (int i = 0; i < 4 * blocks; i++) {
        __m512i odds = AS(__m512i, odd[i / 2]);
        __m512i evens = _mm512_sub_epi16(AS(__m512i, both[i / 2]), _mm512_slli_epi16(odds, 8));
        sums[i] = _mm512_permutex2var_epi64(_mm512_unpacklo_epi16(evens, odds), orders[i % 2], _mm512_unpackhi_epi16(evens, odds));
        sums[i] = _mm512_mullo_epi16(_mm512_sub_epi16(sums[i], excess), _mm512_loadu_si512(table->gains + start + 32 * i));
        sums[i] = _mm512_add_epi16(sums[i], _mm512_loadu_si512(table->offsets + start + 32 * i));
    }
    for (int i = 0; i < 2 * blocks; i++) {
        __m512i products = product512(sums[i + (i & 2)], sums[i + (i & 2) + 2]);
        _mm256_storeu_si256((void *)(out + start / 2 + 32 * i), _mm512_cvtepi16_epi8(products));
    }
}

AVX512 static void transform_avx512(const FeatureTransformer *table, const uint16_t *features, int count, uint8_t *out) {
    int start = 0;
    for (; start + 2 * BLOCK <= table->width; start += 2 * BLOCK) transform_blocks(table, features, count, out, start, 2);
    if (start < table->width) transform_blocks(table, features, count, out, start, 1);
}

AVX512 static void affine_avx512(const int8_t *weights, const uint8_t *in, int inputs, int32_t *out) {
    __m512i sums[8] = {0}; /* two sets, to hide the multiply's latency */
    for (int i = 0; i < inputs; i += 8, weights += 8 * UNITS)
        for (int k = 0; k < 8; k++) {
            __m512i four = _mm512_set1_epi32(four_bytes(in + i + (k & 4)));
            sums[k] = _mm512_dpbusd_epi32(sums[k], four, _mm512_loadu_si512(weights + 64 * k));
        }
    for (int k = 0; k < 4; k++) _mm512_storeu_si512(out + 16 * k, _mm512_add_epi32(sums[k], sums[k + 4]));
}

static inline int has(uint32_t word, uint32_t bits) { return (word & bits) == bits; }

/* The processor must have the instructions, and the system must save their registers. */
static int vector_kernels(Kernel *out) {
    enum { EAX, EBX, ECX, OSXSAVE = 1 << 27, YMM = 0x06, ZMM = 0xE6 };
    enum { HAS_AVX2 = 1 << 5, HAS_512F = 1 << 16, HAS_512BW = 1 << 30, HAS_VNNI = 1 << 11 };
    int leaves[4], basic[4], wide[4];
    cpu_leaf(0, leaves), cpu_leaf(1, basic), cpu_leaf(7, wide);
    if (leaves[EAX] < 7 || !has(basic[ECX], OSXSAVE)) return 0;
    if (!has(saved_registers(), YMM) || !has(wide[EBX], HAS_AVX2)) return 0;
    out[0] = (Kernel){"avx2", transform_avx2, affine_avx2, score_avx2};
    if (!has(saved_registers(), ZMM) || !has(wide[EBX], HAS_512F | HAS_512BW) || !has(wide[ECX], HAS_VNNI)) return 1;
    /* A step's row is so short that wider vectors only lengthen the final sum. */
    out[1] = (Kernel){"avx512", transform_avx512, affine_avx512, score_avx2};
    return 2;
}

/* Compiles a hot function three times, for SSE2, AVX2 and AVX-512, and calls the version that this
 * processor runs fastest. All three give identical results.
 *
 * VERSIONS(name, (parameters), (arguments)) declares `int name(parameters)`, which Cython code then
 * defines under that C name, and defines name_fastest() to call it. Each version has all its callees
 * inlined, so that they too use its instructions. A module must call use_version() as it loads.
 * This needs GCC on x86-64. Elsewhere there is one version, and so there is on Windows, where GCC
 * does not align wide vectors on the stack. */
#pragma once
#include "lanes.h"

enum { WITH_SSE2, WITH_AVX2, WITH_AVX512 };

#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(_WIN32)
#include <immintrin.h>

#define FOR_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define FOR_AVX512 __attribute__((target("avx512bw,avx512vl,avx512vbmi2,bmi,bmi2")))

static int version_in_use;
static uint16_t keep_orders[256][8]; /* for each mask, a byte shuffle that moves the kept numbers first */

/* Uses the version `wanted`, or the best below it that the processor has. Returns that version. */
static inline int use_version(int wanted) {
    for (int kept = 0; kept < 256; kept++)
        for (int from = 0, to = 0; from < 8; from++)
            if (kept >> from & 1) keep_orders[kept][to++] = (uint16_t)(0x0100 + 0x0202 * from);
    int has_avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2");
    int has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    int best = !has_avx2 ? WITH_SSE2 : has_avx512 ? WITH_AVX512 : WITH_AVX2;
    return version_in_use = wanted < best ? wanted : best;
}

/* A version tells the compiler that it is the one in use, so the tests below cost it nothing. */
#define VERSION(name, parameters, arguments, version, target) \
    target __attribute__((flatten, noinline)) static int name##_##version parameters { \
        if (version_in_use != version) __builtin_unreachable(); \
        return name arguments; \
    }
#define VERSIONS(name, parameters, arguments) \
    static int name parameters; \
    VERSION(name, parameters, arguments, WITH_SSE2, ) \
    VERSION(name, parameters, arguments, WITH_AVX2, FOR_AVX2) \
    VERSION(name, parameters, arguments, WITH_AVX512, FOR_AVX512) \
    static inline int name##_fastest parameters { \
        if (version_in_use == WITH_AVX512) return name##_WITH_AVX512 arguments; \
        return version_in_use == WITH_AVX2 ? name##_WITH_AVX2 arguments : name##_WITH_SSE2 arguments; \
    }

/* With AVX, a Wide of lanes.h fits in one register. */
#pragma GCC diagnostic ignored "-Wpsabi" /* these vectors are passed only to inlined functions */
#define INLINE static inline __attribute__((always_inline))
typedef uint16_t Whole __attribute__((vector_size(32)));

FOR_AVX2 static inline void splat_avx2(Whole *out, int value) { *out = (Whole)_mm256_set1_epi16((short)value); }

FOR_AVX2 static inline void add_avx2(Whole *sum, Lanes x, int factor) {
    *sum += (Whole)_mm256_mullo_epi16(_mm256_cvtepu8_epi16(x.all), _mm256_set1_epi16((short)factor));
}

FOR_AVX2 static inline void keep_avx2(uint16_t *out, const Whole *x, int kept, int lanes) {
    eight_store(out, _mm_shuffle_epi8(_mm256_castsi256_si128((__m256i)*x), eight_at(keep_orders[kept & 255])));
    if (lanes > 8)
        eight_store(out + __builtin_popcount(kept & 255), _mm_shuffle_epi8(_mm256_extracti128_si256((__m256i)*x, 1), eight_at(keep_orders[kept >> 8])));
}

FOR_AVX512 static inline void keep_avx512(uint16_t *out, const Whole *x, int kept, int lanes) {
    if (lanes > 8) _mm256_storeu_si256((void *)out, _mm256_maskz_compress_epi16((__mmask16)kept, (__m256i)*x));
    else eight_store(out, _mm_maskz_compress_epi16((__mmask8)kept, _mm256_castsi256_si128((__m256i)*x)));
}

INLINE Whole whole_at(const uint16_t *from) { Whole x; memcpy(&x, from, sizeof x); return x; }
INLINE void whole_store(uint16_t *out, Whole x) { memcpy(out, &x, sizeof x); }

INLINE Whole whole_splat(int value) {
    Whole x;
    if (version_in_use == WITH_SSE2) wide_store((uint16_t *)&x, wide_splat(value));
    else splat_avx2(&x, value);
    return x;
}

INLINE Whole whole_plus(Whole sum, Lanes x, int factor) {
    if (version_in_use == WITH_SSE2) wide_store((uint16_t *)&sum, wide_plus(wide_at((uint16_t *)&sum), x, factor));
    else add_avx2(&sum, x, factor);
    return sum;
}

INLINE uint16_t *whole_keep(uint16_t *out, Whole x, int kept, int lanes) {
    if (version_in_use == WITH_SSE2) return (lanes > 8 ? keep : keep_few)(out, wide_at((uint16_t *)&x), kept);
    kept &= (1 << lanes) - 1;
    if (version_in_use == WITH_AVX2) keep_avx2(out, &x, kept, lanes);
    else keep_avx512(out, &x, kept, lanes);
    return out + __builtin_popcount(kept);
}

/* From here on, the names of lanes.h stand for these. */
#define Wide Whole
#define wide_at whole_at
#define wide_store whole_store
#define wide_splat whole_splat
#define wide_plus whole_plus
#define keep(out, x, kept) whole_keep(out, x, kept, 16)
#define keep_few(out, x, kept) whole_keep(out, x, kept, 8)

#else
static inline int use_version(int wanted) { return WITH_SSE2; }
#define VERSIONS(name, parameters, arguments) \
    static int name parameters; \
    static inline int name##_fastest parameters { return name arguments; }
#endif

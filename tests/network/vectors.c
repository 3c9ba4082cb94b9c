/* Runs every usable kernel, and every lane operation, on the same inputs, ordinary and extreme.
 * It prints a digest for each, which must not depend on the kernel or the processor. */
#include <inttypes.h>
#include <stdio.h>

#include "eval/kernels.h"
#include "lanes.h"

enum { ROWS = 64, WIDEST = 640, ACTIVE = 512, STEPS = 50, TRIALS = 120 };

static uint64_t seed, digest;

static uint32_t next(void) { return (seed = seed * 6364136223846793005u + 1442695040888963407u) >> 33; }

static int number(int least, int most, int extreme) {
    return extreme ? (next() & 1 ? least : most) : least + (int)(next() % (uint32_t)(most - least + 1));
}

static void absorb(const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) digest = (digest ^ ((const uint8_t *)data)[i]) * 1099511628211u;
}

static void try_kernel(const Kernel *kernel, int trial) {
    static uint8_t rows[ROWS * WIDEST];
    static int8_t weights[WIDEST / 2 * UNITS];
    static int16_t gains[WIDEST], offsets[WIDEST], policy[ROWS * HEAD], units[HEAD];
    uint16_t features[ACTIVE];
    uint8_t hidden[WIDEST / 2];
    int32_t sums[UNITS];
    int width = BLOCK * (1 + trial % 5), extreme = trial % 4 == 3, count = extreme ? ACTIVE : trial;
    FeatureTransformer table = {rows, gains, offsets, width};
    for (int i = 0; i < ROWS * width; i++) rows[i] = (uint8_t)number(0, 255, extreme);
    for (int i = 0; i < width; i++) gains[i] = (int16_t)number(1, extreme ? 32767 : 3, extreme);
    for (int i = 0; i < width; i++) offsets[i] = (int16_t)number(-200, 1200, extreme);
    for (int i = 0; i < width / 2 * UNITS; i++) weights[i] = (int8_t)number(-128, 127, extreme);
    for (int i = 0; i < ROWS * HEAD; i++) policy[i] = (int16_t)number(-32768, 32767, extreme);
    for (int i = 0; i < HEAD; i++) units[i] = (int16_t)number(0, 2047, extreme);
    for (int i = 0; i < ACTIVE; i++) features[i] = (uint16_t)number(0, ROWS - 1, 0);
    kernel->transform(&table, features, count, hidden);
    absorb(hidden, width / 2);
    if (trial % 8 == 7) memset(hidden, 127, sizeof hidden);
    /* One kernel skips inputs that are zero, and its sums are largest when all weights are the least. */
    if (trial % 8 == 5) for (int i = 0; i < width / 2; i++) hidden[i] = next() % 8 ? 0 : (uint8_t)number(1, 127, 1);
    if (trial % 16 == 15) memset(weights, -128, sizeof weights);
    kernel->affine(weights, hidden, width / 2, sums);
    absorb(sums, sizeof sums);
    kernel->score(policy, units, features, STEPS, sums);
    absorb(sums, STEPS * sizeof *sums);
}

static void try_lanes(int trial) {
    uint64_t words[16] = {0};
    Lanes in[8];
    for (int i = 0; i < 128; i++) words[i / 8] |= (uint64_t)number(0, 255, trial % 4 == 3) << i % 8 * 8;
    turn_words(words, in);
    Lanes a = in[trial % 8], b = in[(trial + 1) % 8];
    Lanes out[] = {
        plus(a, b), beyond(a, b), larger(a, b), smaller(a, b), equal(a, b), masked(a, b),
        unless(a, b), halved(a), splat(trial), lanes_of(words[0]), lanes_at(b.at),
        divided_by_3(smaller(masked(a, splat(31)), splat(23))),
        times(a, b), counting(), lanes_where(true_lanes(a)), row_tops(in), row_leasts(in), row_sums(in),
        shortfalls(words, words[1] | 0xC0C0C0C0C0C0C0C0u), shortfalls(words, words[2]),
    };
    int numbers[] = {true_lanes(a), lanes_sum(a), lanes_top(a)};
    absorb(in, sizeof in);
    absorb(out, sizeof out);
    absorb(numbers, sizeof numbers);
    for (int i = 0; i < 8; i++) in[i] = masked(in[i], splat(15));
    a = row_sums(in);
    absorb(&a, sizeof a);
    turn_rows(in, words);
    absorb(words, sizeof words);
    spread(word_of(b), in);
    absorb(in, sizeof in);
}

static void try_wide(int trial) {
    uint16_t numbers[16], out[48];
    uint8_t bytes[16];
    for (int i = 0; i < 16; i++) numbers[i] = (uint16_t)next(), bytes[i] = (uint8_t)next();
    Wide x = wide_plus(wide_at(numbers), lanes_at(bytes), number(0, 65535, 0));
    wide_store(out, x);
    uint16_t *end = keep(out + 16, x, number(0, 65535, trial % 4 == 3));
    end = keep_few(end, wide_plus(wide_splat(trial), lanes_at(bytes), 1), number(0, 255, 0));
    absorb(out, (size_t)(end - out) * sizeof *out);
}

int main(void) {
    Kernel kernels[MAX_KERNELS];
    for (int k = 0, count = usable_kernels(kernels); k < count; k++) {
        seed = digest = 1;
        for (int trial = 0; trial < TRIALS; trial++) try_kernel(&kernels[k], trial), try_lanes(trial), try_wide(trial);
        printf("%s %" PRIx64 "\n", kernels[k].name, digest);
    }
    return 0;
}

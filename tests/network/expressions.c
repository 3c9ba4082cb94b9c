/* Lane expressions like those of Splendor's features, for counting their instructions. */
#include "lanes.h"

static inline Lanes within(Lanes x, int most) { return equal(beyond(x, splat(most)), splat(0)); }

void collecting(const Lanes *in, Lanes *out) {
    Lanes thirds = divided_by_3(plus(smaller(beyond(in[0], in[1]), splat(21)), splat(2)));
    *out = larger(plus(thirds, in[1]), in[2]);
}

int demand(const Lanes *in) { return lanes_sum(unless(equal(in[0], splat(0)), in[1])); }
int best(const Lanes *in) { return lanes_top(masked(within(in[0], 3), halved(in[1]))); }
int near(const Lanes *in) { return true_lanes(within(in[0], 6)); }
void lacking(const uint64_t *words, uint64_t held, Lanes *out) { *out = shortfalls(words, held); }
void turning(const uint64_t *words, Lanes *out) { turn_words(words, out); }

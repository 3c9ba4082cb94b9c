"""Expectimax below the root.

Two seats use principal variation search on the first seat's share, with Star1 and Star2 pruning at
chance nodes. Other seat counts use max^n. The policy's priors order the steps and set their late
move reductions. docs/search.md gives the reasons.
"""

from libc.math cimport exp2f, log2f, logf
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from solver._core.bits cimport bit, mix
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport CHANCE, MAX_SEATS, MAX_STEPS, OVER, State, Step, state_hash
from solver._core.search.expectimax_table cimport (
    MAX_RANKED, Entry, Ranking, Table, entry_size, probe, replace_entry, search_shares,
    static_shares
)
from solver._core.search.expectimax_window cimport (
    LOWER_BOUND, UPPER_BOUND, Window, bound_of, clamp_bound, inverse, fails_high, allows_cutoff
)

cdef enum:
    CACHE_LINE = 64
    MAX_SURPRISE = 255
    # The selective search, in units of depth. Tune these and the weights below together.
    MOVE_COST = 10
    PRUNING_SLACK = 8  # a step is pruned when its reduction exceeds the depth by more than this
    ONE_DRAW_DEPTH = 16  # up to this depth, a chance node samples one outcome
    DOUBLING_DEPTH = 24  # the sample doubles with each such gain in depth
    DOUBLING_COST = 11  # the depth that each doubling of the sample costs

# Every step of a node costs this much of the likeliest step's surprise.
cdef float SURPRISE_COST = 0.75
cdef float LUCK_WEIGHT = 0.3  # how much of a sample's measured luck is subtracted
# Play needs only the best move. An analysis also needs its value, so it prunes and blends less.
cdef Selectivity FOR_PLAY = Selectivity(1.25, 0.125, 0.01, 0.03 / UNIT)
cdef Selectivity FOR_ANALYSIS = Selectivity(0.9, 0.05, 0.03, 0.08 / UNIT)
cdef float NULL_WINDOW = 1e-6


cdef class TreeSearch:
    def __cinit__(self, Evaluator evaluator not None, uint64_t seed, bint exact, bint thorough):
        self.evaluator, self.rules, self.exact = evaluator, evaluator.rules, exact
        self.rng, self.selectivity = mix(seed), FOR_ANALYSIS if thorough else FOR_PLAY

    def __dealloc__(self):
        free(self.memory)

    cdef int allocate_table(self, double entries, double memory) except -1:
        """Allocates the transposition table, as large as asked if `memory` and the system allow."""
        cdef size_t size = entry_size(self.rules.seats)
        cdef uint64_t pairs = <uint64_t>max(min(entries, memory / size, 4e9) / 2, 1)
        while self.memory == NULL:
            if pairs == 0:
                raise MemoryError
            self.memory = calloc(2 * pairs * size + CACHE_LINE, 1)
            self.table = Table(
                <char*>self.memory + -<size_t>self.memory % CACHE_LINE, pairs, self.rules.seats
            )
            pairs //= 2
        return 0

    cdef void search(
        self, const State* state, Path path, Window window, float* shares
    ) noexcept nogil:
        """Writes the state's value. Outside the window it is only a bound."""
        cdef int actor = self.rules.actor(state), best = 0
        cdef size_t size = self.rules.seats * sizeof(float)

        # Step 1. Check the limits, and score a finished game.
        if self.nodes >= self.limit or (self.nodes & 7 == 0 and self.budget.spent()):
            self.stopped = True
        if self.stopped:
            memset(shares, 0, size)
            return
        self.nodes += 1
        if actor == OVER:
            self.rules.result(state, shares)
            return

        # Step 2. Probe the table, evaluate, and try futility pruning. A move is never cut midway.
        cdef bint midway = self.rules.midway(state)
        cdef bint leaf = path.ply >= MAX_PLY or (path.depth <= 0 and not midway)
        cdef uint64_t key = self.key(state)
        cdef Entry* entry = self.evaluate(state, key, actor != CHANCE and not leaf)
        if entry.depth == path.depth or (entry.depth > path.depth and not self.exact):
            if allows_cutoff(entry.bound, search_shares(&self.table, entry)[0], window):
                memcpy(shares, search_shares(&self.table, entry), size)
                return
        memcpy(shares, static_shares(entry), size)
        if leaf:
            return
        if not (self.exact or midway) and is_futile(&self.selectivity, shares[0], path, window):
            return

        # Step 3. Search the outcomes or the steps.
        if actor == CHANCE:
            self.search_chance(state, path, window, shares)
        else:
            best = self.search_decision(state, entry, path, window, shares)
        if self.stopped:
            return

        # Step 4. Store the result. The search below may have replaced the entry.
        if entry.key != key:
            entry = self.evaluate(state, key, False)
        entry.depth, entry.bound = path.depth, bound_of(shares[0], window)
        memcpy(search_shares(&self.table, entry), shares, size)
        # After a fail low, the step with the highest bound is not reliably the best.
        if entry.bound != (UPPER_BOUND if actor == 0 else LOWER_BOUND):
            entry.best = best + 1

    cdef uint64_t key(self, const State* state) noexcept nogil:
        return state_hash(state, self.rules.size) | 1  # 0 marks a free entry

    cdef int list_steps(self, const State* state, Step* out) noexcept nogil:
        return self.rules.steps(state, out) if self.exact else self.rules.candidates(state, out)

    cdef Entry* evaluate(self, const State* state, uint64_t key, bint ranked) noexcept nogil:
        """Finds or makes the state's entry, with its static value and, if `ranked`, its priors."""
        cdef Step steps[MAX_STEPS]
        cdef float priors[MAX_STEPS]
        cdef Entry* entry = probe(&self.table, key)
        if entry == NULL:
            entry = replace_entry(&self.table, key)
        elif entry.ranking.count or not ranked:
            return entry
        cdef int count = self.list_steps(state, steps) if ranked else 0
        self.evaluator.evaluate(state, &self.rng, static_shares(entry), steps, count, priors)
        rank(priors, count, &entry.ranking)
        return entry

    cdef void order_steps(self, const State* state, Entry* entry, StepList* out) noexcept nogil:
        """Move ordering: the table's best step, then the others by prior."""
        cdef Step steps[MAX_STEPS]
        cdef uint8_t listed[MAX_STEPS]
        cdef const Ranking* ranking = &entry.ranking
        cdef int count = self.list_steps(state, steps), index, i
        memset(listed, 0, MAX_STEPS)
        out.count, out.min_surprise = 0, ranking.surprises[0]
        for i in range(-1, ranking.count + count):
            if i < 0:
                index = entry.best - 1
            else:
                index = ranking.indices[i] if i < ranking.count else i - ranking.count
            if 0 <= index < count and not listed[index]:
                listed[index] = True
                out.steps[out.count], out.indices[out.count] = steps[index], index
                out.surprises[out.count] = ranking.surprises[min(max(i, 0), ranking.count - 1)]
                out.count += 1

    cdef int search_decision(
        self, const State* state, Entry* entry, Path path, Window window, float* shares
    ) noexcept nogil:
        """Returns the best step's index. On entry, `shares` holds the static evaluation."""
        cdef StepList ordered
        cdef State after
        cdef Path below
        cdef float best[MAX_SEATS]
        cdef float value[MAX_SEATS]
        cdef int actor = self.rules.actor(state), seats = self.rules.seats, chosen = 0, i
        cdef int reduction = 0
        cdef float static_weight = 0 if self.exact else self.selectivity.static_weight
        cdef Window inner = inverse(window, 1 - static_weight, static_weight * shares[0])
        self.order_steps(state, entry, &ordered)
        for i in range(ordered.count):
            if not self.exact:
                reduction = <int>(
                    self.selectivity.reduction * (ordered.surprises[i] - ordered.min_surprise)
                )
                if i > 0 and reduction > max(path.depth, 0) + PRUNING_SLACK:
                    break
            after = state[0]
            self.rules.play(&after, ordered.steps[i])
            below = self.descend(&after, path, ordered.min_surprise)
            if i == 0:
                self.search(&after, below, inner, best)
            elif self.beats_best(&after, actor, below, reduction, inner, best, value):
                memcpy(best, value, seats * sizeof(float))
                chosen = i
            if self.stopped or (seats == 2 and fails_high(actor, best[0], inner)):
                break
        for i in range(seats):
            shares[i] = static_weight * shares[i] + (1 - static_weight) * best[i]
        shares[0] = clamp_bound(bound_of(best[0], inner), shares[0], window)
        return ordered.indices[chosen]

    cdef Path descend(self, const State* after, Path path, int min_surprise) noexcept nogil:
        path.ply += 1
        if not self.exact:
            path.depth -= <int>(SURPRISE_COST * min_surprise)
        if not self.rules.midway(after):
            path.depth -= UNIT if self.exact else MOVE_COST
            path.draw_seed = mix(path.draw_seed + 1)
        return path

    cdef bint beats_best(
        self, const State* after, int actor, Path path, int reduction, Window window,
        const float* best, float* shares,
    ) noexcept nogil:
        """Whether a step beats the actor's best so far.

        It is searched at reduced depth with a null window, and again in full only if that succeeds.
        """
        cdef Path reduced = Path(path.depth - reduction, path.ply, path.draw_seed)
        cdef bint again = reduction > 0 and path.depth > 0
        cdef Window null_window
        if self.rules.seats != 2:
            self.search(after, reduced, window, shares)
            if again and shares[actor] > best[actor]:
                self.search(after, path, window, shares)
            return shares[actor] > best[actor]
        if actor == 0:
            window.low = max(window.low, best[0])
            null_window = Window(window.low, min(window.low + NULL_WINDOW, window.high))
        else:
            window.high = min(window.high, best[0])
            null_window = Window(max(window.high - NULL_WINDOW, window.low), window.high)
        self.search(after, reduced, null_window, shares)
        if again and fails_high(actor, shares[0], null_window):
            self.search(after, path, null_window, shares)
        if fails_high(actor, shares[0], null_window) and not fails_high(actor, shares[0], window):
            self.search(after, path, window, shares)
        return shares[0] > best[0] if actor == 0 else shares[0] < best[0]

    cdef void list_draws(self, const State* state, Path* path, Draws* out) noexcept nogil:
        """Every outcome if the depth pays for them, or else an evenly spread sample."""
        cdef Step outcomes[MAX_STEPS]
        cdef uint32_t weights[MAX_STEPS]
        cdef int count = self.rules.outcomes(state, outcomes, weights), i, at
        cdef double total = 0, remaining
        cdef float doublings = <float>max(path.depth - ONE_DRAW_DEPTH, 0) / DOUBLING_DEPTH
        cdef float afforded = exp2f(min(doublings, 8))
        for i in range(count):
            total += weights[i]
        out.sampled = not self.exact and afforded < count
        out.count = <int>afforded if out.sampled else count
        for i in range(out.count):
            if out.sampled:
                remaining, at = total * sample_point(path.draw_seed, i), 0
                while at < count - 1 and remaining >= weights[at]:
                    remaining -= weights[at]
                    at += 1
                out.steps[i], out.weights[i] = outcomes[at], 1.0 / out.count
            else:
                out.steps[i], out.weights[i] = outcomes[i], weights[i] / total
        if not self.exact:
            path.depth -= <int>(DOUBLING_COST * log2f(min(afforded, count)))

    cdef void search_chance(
        self, const State* state, Path path, Window window, float* shares
    ) noexcept nogil:
        """Writes a chance node's value. On entry, `shares` holds the static evaluation."""
        cdef Draws draws
        cdef float value[MAX_SEATS]
        cdef int seats = self.rules.seats, seat, i
        cdef Window inner
        self.list_draws(state, &path, &draws)
        # The sample's luck is its mean evaluation minus the evaluation before the draw.
        self.evaluate_draws(state, &draws, value)
        for seat in range(seats):
            shares[seat] = LUCK_WEIGHT * (shares[seat] - value[seat]) if draws.sampled else 0
        if seats == 2:
            inner = inverse(window, 1, shares[0])
            value[0] = self.star(state, &draws, path, inner)
            shares[0] = clamp_bound(bound_of(value[0], inner), shares[0] + value[0], window)
            shares[1] = 1 - shares[0]
        else:
            for i in range(draws.count):
                self.search_draw(state, &draws, i, path, window, value)
                for seat in range(seats):
                    shares[seat] += draws.weights[i] * value[seat]
        clamp_shares(shares, seats)

    cdef void evaluate_draws(self, const State* state, Draws* draws, float* mean) noexcept nogil:
        """Writes the mean static evaluation of the outcomes, and each one's deviation from it."""
        cdef State after
        cdef float final[MAX_SEATS]
        cdef float* shares
        cdef int actor, seat, i
        memset(mean, 0, self.rules.seats * sizeof(float))
        for i in range(draws.count):
            after = state[0]
            self.rules.play(&after, draws.steps[i])
            actor = self.rules.actor(&after)
            if actor == OVER:
                shares = final
                self.rules.result(&after, shares)
            else:
                shares = static_shares(self.evaluate(&after, self.key(&after), actor != CHANCE))
            draws.deviations[i] = shares[0]
            for seat in range(self.rules.seats):
                mean[seat] += draws.weights[i] * shares[seat]
        for i in range(draws.count):
            draws.deviations[i] -= mean[0]

    cdef void search_draw(
        self, const State* state, const Draws* draws, int index, Path path, Window window,
        float* shares,
    ) noexcept nogil:
        cdef State after = state[0]
        self.rules.play(&after, draws.steps[index])
        path.ply += 1
        path.draw_seed += 2 * index
        if self.rules.actor(&after) == CHANCE:
            path.draw_seed = mix(~path.draw_seed)
        self.search(&after, path, window, shares)

    cdef float star(
        self, const State* state, const Draws* draws, Path path, Window window
    ) noexcept nogil:
        """The first seat's mean share over the draws, or a bound on it outside the window."""
        cdef float lows[MAX_STEPS]
        cdef float highs[MAX_STEPS]
        cdef float value[MAX_SEATS]
        cdef double low = 0, high = 1, weight
        cdef Window narrowed
        cdef int probing, i
        if draws.count == 1:
            self.search_draw(state, draws, 0, path, window, value)
            return value[0]
        for i in range(draws.count):
            lows[i], highs[i] = 0, 1
        # Star2 first probes each outcome with the node's window, shifted by the outcome's
        # deviation. If that gives no cutoff, Star1 searches each with the window in which it could
        # still matter.
        for probing in range(1, -1, -1):
            for i in range(draws.count):
                if lows[i] == highs[i]:
                    continue
                weight = draws.weights[i]
                if probing:
                    narrowed = inverse(window, 1, -draws.deviations[i])
                else:
                    narrowed.low = highs[i] + (window.low - high) / weight
                    narrowed.high = lows[i] + (window.high - low) / weight
                self.search_draw(state, draws, i, path, narrowed, value)
                if value[0] > narrowed.low:
                    low += weight * (value[0] - lows[i])
                    lows[i] = value[0]
                if value[0] < narrowed.high:
                    high += weight * (value[0] - highs[i])
                    highs[i] = value[0]
                if high <= window.low or (not probing and value[0] <= narrowed.low):
                    return min(high, window.low)
                if low >= window.high or (not probing and value[0] >= narrowed.high):
                    return max(low, window.high)
        return (low + high) / 2

    cdef int surprise(self, const State* state, Step step) noexcept nogil:
        """How much less likely a legal step is than the likeliest, in units of depth."""
        cdef Step steps[MAX_STEPS]
        cdef Ranking* ranking = &self.evaluate(state, self.key(state), True).ranking
        cdef int count = self.list_steps(state, steps), i
        for i in range(ranking.count):
            if ranking.indices[i] < count and steps[ranking.indices[i]] == step:
                return ranking.surprises[i] - ranking.surprises[0]
        for i in range(count):
            if steps[i] == step:
                return ranking.surprises[ranking.count - 1] - ranking.surprises[0]
        return 3 * UNIT  # legal, but not among the rules' candidate steps

    cdef int line(self, const State* start, Step* out) noexcept nogil:
        """Writes the table's best line, in whole moves, up to a chance event. Returns its length.
        """
        cdef Step steps[MAX_STEPS]
        cdef State state = start[0]
        cdef Entry* entry
        cdef int length = 0, ply
        for ply in range(MAX_PLY):
            entry = probe(&self.table, self.key(&state))
            if entry == NULL or self.rules.actor(&state) < 0:
                break
            if not 0 < entry.best <= self.list_steps(&state, steps):
                break
            out[ply] = steps[entry.best - 1]
            self.rules.play(&state, out[ply])
            if not self.rules.midway(&state):
                length = ply + 1
        return length


cdef inline bint is_futile(
    const Selectivity* selectivity, float share, Path path, Window window
) noexcept nogil:
    """Futility pruning: the evaluation is too far from a null window for a search to cross it."""
    cdef float margin = selectivity.futility_margin + selectivity.futility_per_depth * path.depth
    if window.high - window.low > 1000 * NULL_WINDOW:
        return False
    return share - margin >= window.high or share + margin <= window.low


cdef inline void clamp_shares(float* shares, int seats) noexcept nogil:
    """Clamps shares to 0..1, which Star pruning relies on."""
    cdef float total = 0
    cdef int seat
    for seat in range(seats):
        shares[seat] = min(max(shares[seat], 0), 1)
        total += shares[seat]
    if seats > 2 and total > 1:
        for seat in range(seats):
            shares[seat] /= total


cdef inline double sample_point(uint64_t draw_seed, int index) noexcept nogil:
    """A randomly shifted van der Corput sequence in [0, 1).

    The points are evenly spread, and a larger sample contains every smaller one.
    """
    cdef int digit
    draw_seed = mix(draw_seed)
    for digit in range(8):
        draw_seed += (index >> digit & 1) * bit(63 - digit)
    return (draw_seed >> 11) / 9007199254740992.0


cdef void rank(const float* priors, int count, Ranking* ranking) noexcept nogil:
    cdef int kept = 0, i, at
    for i in range(count):
        if kept == MAX_RANKED and not priors[i] > priors[ranking.indices[MAX_RANKED - 1]]:
            continue
        at = min(kept, MAX_RANKED - 1)
        kept = at + 1
        while at > 0 and priors[ranking.indices[at - 1]] < priors[i]:
            ranking.indices[at] = ranking.indices[at - 1]
            at -= 1
        ranking.indices[at] = i
    ranking.count = kept
    for i in range(kept):
        ranking.surprises[i] = <uint8_t>min(
            -UNIT * logf(max(priors[ranking.indices[i]], <float>1e-9)), MAX_SURPRISE
        )

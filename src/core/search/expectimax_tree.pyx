"""Expectimax below the root: principal-variation search with Star pruning, or max^n."""

from libc.math cimport exp2f, log2f, logf
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from solver._core.bits cimport bit, mix
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport CHANCE, MAX_SEATS, MAX_STEPS, OVER, State, Step, state_hash
from solver._core.search.expectimax_table cimport (
    AT_LEAST, AT_MOST, EXACT, RANKED, UNSEARCHED, Entry, Ranking, Table, admit, entry_size, find,
    judged, searched
)

cdef enum:
    CACHE_LINE = 64
    MOST_SURPRISE = 255

cdef float HAIR = 1e-6  # the width of a null window
TUNE = [6, 0.5, 1.0, 8, 48, 16, 8, 1.0, 0.0, 0, 1.0, 0, 0, 0, 8, 1.0] + [0] * 8


cdef class Lookahead:
    def __cinit__(self, Evaluator evaluator not None, uint64_t seed, bint exact):
        self.evaluator, self.rules, self.exact = evaluator, evaluator.rules, exact
        self.rng = mix(seed)
        self.P = TUNE

    def __dealloc__(self):
        free(self.memory)

    cdef int reserve(self, double entries, double memory) except -1:
        """Makes the table, as large as wanted or as the cap and the system allow."""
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
        cdef int actor = self.rules.actor(state), seats = self.rules.seats, best = 0, seat
        if self.nodes >= self.limit or (self.nodes & 7 == 0 and self.budget.spent()):
            self.halted = True
        if self.halted:
            memset(shares, 0, seats * sizeof(float))
            return
        self.nodes += 1
        if actor == OVER:
            self.rules.result(state, shares)
            return

        # A move that has begun is always finished, so leaves are comparable.
        cdef bint leaf = path.ply >= MAX_PLY or (path.depth <= 0 and not self.rules.midway(state))
        cdef uint64_t key = state_hash(state, self.rules.size) | 1
        cdef Entry* entry = self.judge(state, key, actor != CHANCE and not leaf)
        if entry.depth == path.depth or (entry.depth > path.depth and not self.exact):
            if settles(entry.bound, searched(&self.table, entry)[0], window):
                memcpy(shares, searched(&self.table, entry), seats * sizeof(float))
                return
        cdef float first_look[MAX_SEATS]
        memcpy(shares, judged(entry), seats * sizeof(float))
        if leaf:
            return
        memcpy(first_look, shares, seats * sizeof(float))

        cdef float own = 0 if self.exact or actor == CHANCE else self.P[8]
        cdef Window inner = Window(
            (window.low - own * first_look[0]) / (1 - own),
            (window.high - own * first_look[0]) / (1 - own),
        )
        if self.P[9] and not self.exact and window.high - window.low < 0.001 and not self.rules.midway(state):
            own = self.P[9] * path.depth / UNIT + self.P[11]
            if first_look[0] - own >= window.high or first_look[0] + own <= window.low:
                return
            own = 0 if self.exact or actor == CHANCE else self.P[8]
        if actor == CHANCE:
            self.average(state, entry, path, window, shares)
        else:
            best = self.decide(state, entry, path, inner, shares)
        if self.halted:
            return
        cdef int bound = EXACT
        if seats == 2:
            bound = AT_MOST if shares[0] <= inner.low else AT_LEAST if shares[0] >= inner.high else EXACT
        for seat in range(seats):
            shares[seat] += own * (first_look[seat] - shares[seat])
        if bound == AT_MOST:
            shares[0] = min(shares[0], window.low)
        if bound == AT_LEAST:
            shares[0] = max(shares[0], window.high)

        if entry.key != key:
            entry = self.judge(state, key, False)
        # When every step fell short, the highest bound says little about which is best.
        if bound != (AT_MOST if actor == 0 else AT_LEAST):
            entry.best = best + 1
        entry.depth, entry.bound = path.depth, bound
        memcpy(searched(&self.table, entry), shares, seats * sizeof(float))

    cdef int list_steps(self, const State* state, Step* out) noexcept nogil:
        return self.rules.steps(state, out) if self.exact else self.rules.candidates(state, out)

    cdef Entry* judge(self, const State* state, uint64_t key, bint ranked) noexcept nogil:
        """The state's entry, holding the evaluator's shares and, if wanted, its priors."""
        cdef Step steps[MAX_STEPS]
        cdef float priors[MAX_STEPS]
        cdef Entry* entry = find(&self.table, key)
        if entry == NULL:
            entry = admit(&self.table, key)
        elif entry.ranking.count or not ranked:
            return entry
        cdef int count = self.list_steps(state, steps) if ranked else 0
        self.evaluator.evaluate(state, &self.rng, judged(entry), steps, count, priors)
        rank(priors, count, &entry.ranking)
        return entry

    cdef void list_choices(self, const State* state, Entry* entry, Choices* out) noexcept nogil:
        """The table's best step, then the others by prior."""
        cdef Step steps[MAX_STEPS]
        cdef uint8_t listed[MAX_STEPS]
        cdef const Ranking* ranking = &entry.ranking
        cdef int count = self.list_steps(state, steps), place, i
        memset(listed, 0, MAX_STEPS)
        out.count, out.least = 0, ranking.surprises[0]
        for i in range(-1, ranking.count + count):
            if i < 0:
                place = entry.best - 1
            else:
                place = ranking.places[i] if i < ranking.count else i - ranking.count
            if 0 <= place < count and not listed[place]:
                listed[place] = True
                out.steps[out.count], out.places[out.count] = steps[place], place
                out.surprises[out.count] = ranking.surprises[min(max(i, 0), ranking.count - 1)]
                out.count += 1

    cdef int decide(
        self, const State* state, Entry* entry, Path path, Window window, float* shares
    ) noexcept nogil:
        """Writes the value of the actor's best step, and returns that step's place."""
        cdef Choices choices
        cdef State after
        cdef Path below
        cdef float value[MAX_SEATS]
        cdef int actor = self.rules.actor(state), seats = self.rules.seats, best = 0, i
        cdef int reduction = 0
        self.list_choices(state, entry, &choices)
        for i in range(choices.count):
            if not self.exact:
                reduction = <int>(self.P[2] * (choices.surprises[i] - choices.least) + self.P[12] * logf(i + 1))
                if i > 0 and reduction > max(path.depth, 0) * self.P[10] + self.P[3]:
                    break
            after, below = state[0], path
            below.ply += 1
            self.rules.play(&after, choices.steps[i])
            if not self.exact:
                below.depth -= <int>(self.P[1] * choices.least)
            if not self.rules.midway(&after):
                below.depth -= UNIT if self.exact else <int>self.P[0]
                below.luck = mix(path.luck + 1)
            if i == 0:
                self.search(&after, below, window, shares)
            elif self.challenge(&after, actor, below, reduction, window, shares, value):
                memcpy(shares, value, seats * sizeof(float))
                best = i
            if self.halted or (seats == 2 and refutes(actor, shares[0], window)):
                break
        return choices.places[best]

    cdef bint challenge(
        self, const State* after, int actor, Path path, int reduction, Window window,
        const float* best, float* shares,
    ) noexcept nogil:
        """Whether a step beats the actor's best so far. It must earn its full depth first."""
        cdef Window trial = window
        cdef Path reduced = path
        cdef bint duel = self.rules.seats == 2
        if duel and actor == 0:
            window.low = max(window.low, best[0])
            trial = Window(window.low, min(window.low + HAIR, window.high))
        elif duel:
            window.high = min(window.high, best[0])
            trial = Window(max(window.high - HAIR, window.low), window.high)
        reduced.depth -= reduction
        while True:
            self.search(after, reduced, trial, shares)
            if not (refutes(actor, shares[0], trial) if duel else shares[actor] > best[actor]):
                break
            if reduced.depth < path.depth and path.depth > 0:
                reduced.depth = min(max(reduced.depth, 0) + <int>self.P[13], path.depth) if self.P[13] else path.depth
                continue
            if duel and not refutes(actor, shares[0], window):
                self.search(after, path, window, shares)
            break
        if duel:
            return shares[0] > best[0] if actor == 0 else shares[0] < best[0]
        return shares[actor] > best[actor]

    cdef void list_draws(self, const State* state, Path* path, Draws* out) noexcept nogil:
        """Every outcome if the depth pays for them, or else an evenly spread sample."""
        cdef Step outcomes[MAX_STEPS]
        cdef uint32_t weights[MAX_STEPS]
        cdef int count = self.rules.outcomes(state, outcomes, weights), i, at
        cdef double whole = 0, ticket
        cdef float afforded = exp2f(min(max(path.depth - self.P[4], 0) / self.P[5], 8))
        for i in range(count):
            whole += weights[i]
        out.sampled = not self.exact and afforded < count
        out.count = <int>afforded if out.sampled else count
        for i in range(out.count):
            if out.sampled:
                ticket, at = whole * spread(path.luck, i), 0
                while at < count - 1 and ticket >= weights[at]:
                    ticket -= weights[at]
                    at += 1
                out.steps[i], out.weights[i] = outcomes[at], 1.0 / out.count
            else:
                out.steps[i], out.weights[i] = outcomes[i], weights[i] / whole
        if not self.exact:
            path.depth -= <int>(self.P[6] * log2f(min(afforded, count)))

    cdef void average(
        self, const State* state, Entry* entry, Path path, Window window, float* shares
    ) noexcept nogil:
        """The value of a chance node. `shares` arrives holding the evaluator's."""
        cdef Draws draws
        cdef State after
        cdef float leanings[MAX_STEPS]
        cdef float value[MAX_SEATS]
        cdef float mean[MAX_SEATS]
        cdef int seats = self.rules.seats, seat, i
        self.list_draws(state, &path, &draws)

        # Step 1. The evaluator's view of each draw, against its view before the draw, measures
        # how lucky a sample is. Taking that off leaves far less noise than the draws bring.
        memset(mean, 0, sizeof(mean))
        for i in range(draws.count):
            after = state[0]
            self.rules.play(&after, draws.steps[i])
            if self.rules.actor(&after) == OVER:
                self.rules.result(&after, value)
            else:
                entry = self.judge(
                    &after, state_hash(&after, self.rules.size) | 1, self.rules.actor(&after) >= 0
                )
                memcpy(value, judged(entry), seats * sizeof(float))
            leanings[i] = value[0]
            for seat in range(seats):
                mean[seat] += draws.weights[i] * value[seat]
        for seat in range(seats):
            shares[seat] = self.P[7] * (shares[seat] - mean[seat]) if draws.sampled else 0

        # Step 2. Search the draws.
        if seats == 2:
            for i in range(draws.count):
                leanings[i] -= mean[0]
            mean[0] = shares[0]
            mean[1] = self.star(
                state, &draws, leanings, path, Window(window.low - mean[0], window.high - mean[0])
            )
            shares[0] += mean[1]
            if mean[1] <= window.low - mean[0]:
                shares[0] = min(shares[0], window.low)
            if mean[1] >= window.high - mean[0]:
                shares[0] = max(shares[0], window.high)
            shares[1] = 1 - shares[0]
        else:
            for i in range(draws.count):
                self.search_draw(state, &draws, i, path, window, value)
                for seat in range(seats):
                    shares[seat] += draws.weights[i] * value[seat]
        for seat in range(seats):
            shares[seat] = min(max(shares[seat], 0), 1)

    cdef void search_draw(
        self, const State* state, const Draws* draws, int index, Path path, Window window,
        float* shares,
    ) noexcept nogil:
        cdef State after = state[0]
        self.rules.play(&after, draws.steps[index])
        path.ply += 1
        path.luck += 2 * index
        if self.rules.actor(&after) == CHANCE:
            path.luck = mix(~path.luck)
        self.search(&after, path, window, shares)

    cdef float star(
        self, const State* state, const Draws* draws, const float* leanings, Path path,
        Window window,
    ) noexcept nogil:
        """The first seat's mean share over the draws, or a bound on it outside the window."""
        cdef float lows[MAX_STEPS]
        cdef float highs[MAX_STEPS]
        cdef float value[MAX_SEATS]
        cdef double low = 0, high = 1, weight
        cdef Window own
        cdef int probing, i
        if draws.count == 1:
            self.search_draw(state, draws, 0, path, window, value)
            return value[0]
        for i in range(draws.count):
            lows[i], highs[i] = 0, 1
        # Star2 first probes each draw cheaply, asking only whether it does its fair part. If
        # that settles nothing, Star1 gives each the window in which it could still matter.
        for probing in range(1, -1, -1):
            for i in range(draws.count):
                if lows[i] == highs[i]:
                    continue
                weight = draws.weights[i]
                if probing:
                    own = Window(window.low + leanings[i], window.high + leanings[i])
                else:
                    own.low = highs[i] + (window.low - high) / weight
                    own.high = lows[i] + (window.high - low) / weight
                self.search_draw(state, draws, i, path, own, value)
                if value[0] > own.low:
                    low += weight * (value[0] - lows[i])
                    lows[i] = value[0]
                if value[0] < own.high:
                    high += weight * (value[0] - highs[i])
                    highs[i] = value[0]
                if high <= window.low or (not probing and value[0] <= own.low):
                    return min(high, window.low)
                if low >= window.high or (not probing and value[0] >= own.high):
                    return max(low, window.high)
        return (low + high) / 2

    cdef int surprise(self, const State* state, Step step) noexcept nogil:
        """How much less likely a legal step is than the likeliest, in units of depth."""
        cdef Step steps[MAX_STEPS]
        cdef Ranking* ranking = &self.judge(
            state, state_hash(state, self.rules.size) | 1, True
        ).ranking
        cdef int count = self.list_steps(state, steps), i
        for i in range(ranking.count):
            if ranking.places[i] < count and steps[ranking.places[i]] == step:
                return ranking.surprises[i] - ranking.surprises[0]
        for i in range(count):
            if steps[i] == step:
                return ranking.surprises[ranking.count - 1] - ranking.surprises[0]
        return 3 * UNIT  # the rules think it hardly worth a search

    cdef int line(self, const State* start, Step* out) noexcept nogil:
        """Writes the table's best whole moves, up to the first chance event. Returns the steps."""
        cdef Step steps[MAX_STEPS]
        cdef State state = start[0]
        cdef Entry* entry
        cdef int length = 0, ply
        for ply in range(MAX_PLY):
            entry = find(&self.table, state_hash(&state, self.rules.size) | 1)
            if entry == NULL or self.rules.actor(&state) < 0:
                break
            if not 0 < entry.best <= self.list_steps(&state, steps):
                break
            out[ply] = steps[entry.best - 1]
            self.rules.play(&state, out[ply])
            if not self.rules.midway(&state):
                length = ply + 1
        return length


cdef inline bint settles(int bound, float value, Window window) noexcept nogil:
    if bound == AT_LEAST:
        return value >= window.high
    return value <= window.low if bound == AT_MOST else bound != UNSEARCHED


cdef inline bint refutes(int actor, float value, Window window) noexcept nogil:
    """Whether the first seat's share is so good for the actor that its rival avoids it."""
    return value >= window.high if actor == 0 else value <= window.low


cdef inline double spread(uint64_t luck, int index) noexcept nogil:
    """Points in [0, 1) that each halve a largest gap, so a deeper search keeps earlier draws."""
    cdef int place
    luck = mix(luck)
    for place in range(8):
        luck += (index >> place & 1) * bit(63 - place)
    return (luck >> 11) / 9007199254740992.0


cdef void rank(const float* priors, int count, Ranking* ranking) noexcept nogil:
    cdef int kept = 0, i, at
    for i in range(count):
        if kept == RANKED and not priors[i] > priors[ranking.places[RANKED - 1]]:
            continue
        at = min(kept, RANKED - 1)
        kept = at + 1
        while at > 0 and priors[ranking.places[at - 1]] < priors[i]:
            ranking.places[at] = ranking.places[at - 1]
            at -= 1
        ranking.places[at] = i
    ranking.count = kept
    for i in range(kept):
        ranking.surprises[i] = <uint8_t>min(
            -UNIT * logf(max(priors[ranking.places[i]], <float>1e-9)), MOST_SURPRISE
        )

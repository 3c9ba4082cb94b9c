"""Expectimax below the root: principal-variation search with Star pruning, or max^n."""

from libc.math cimport exp2f, log2f, logf
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from solver._core.bits cimport bit, mix
from solver._core.eval.evaluator cimport Evaluator
from solver._core.rules cimport CHANCE, MAX_SEATS, MAX_STEPS, OVER, State, Step, state_hash
from solver._core.search.expectimax_table cimport (
    RANKED, Entry, Ranking, Table, admit, entry_size, find, judged, searched
)
from solver._core.search.expectimax_window cimport (
    AT_LEAST, AT_MOST, Window, bound_of, held_to, inverse, refutes, settles
)

cdef enum:
    CACHE_LINE = 64
    MOST_SURPRISE = 255
    # The selective search, in units of depth. Tune these and the weights below together.
    MOVE_COST = 10
    REACH = 8  # a step is skipped when its reduction passes the depth by more than this
    ONE_DRAW = 16  # up to this depth, chance has one sampled outcome
    DRAWS_DOUBLE = 24  # and the sample doubles with each such gain in depth
    DOUBLING_COST = 11

cdef float DOUBT_COST = 0.75  # of the likeliest step's surprise, paid by every step of the node
cdef float REDUCTION = 1.25  # for each unit by which a step is more surprising than that
cdef float OWN_WEIGHT = 0.125  # of a state's own evaluation; it damps the noise that max seeks out
cdef float LUCK_WEIGHT = 0.3  # how much of a sample's measured luck is taken off
cdef float MARGIN = 0.01, MARGIN_A_UNIT = 0.03 / UNIT  # how far a search may move an evaluation
cdef float HAIR = 1e-6  # the width of a null window


cdef class Lookahead:
    def __cinit__(self, Evaluator evaluator not None, uint64_t seed, bint exact):
        self.evaluator, self.rules, self.exact = evaluator, evaluator.rules, exact
        self.rng = mix(seed)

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
        cdef int actor = self.rules.actor(state), best = 0
        cdef size_t size = self.rules.seats * sizeof(float)

        # Step 1. Keep to the limits, and score a finished game.
        if self.nodes >= self.limit or (self.nodes & 7 == 0 and self.budget.spent()):
            self.halted = True
        if self.halted:
            memset(shares, 0, size)
            return
        self.nodes += 1
        if actor == OVER:
            self.rules.result(state, shares)
            return

        # Step 2. Ask the table and the evaluator. A move that has begun is always finished.
        cdef bint midway = self.rules.midway(state)
        cdef bint leaf = path.ply >= MAX_PLY or (path.depth <= 0 and not midway)
        cdef uint64_t key = self.key(state)
        cdef Entry* entry = self.judge(state, key, actor != CHANCE and not leaf)
        if entry.depth == path.depth or (entry.depth > path.depth and not self.exact):
            if settles(entry.bound, searched(&self.table, entry)[0], window):
                memcpy(shares, searched(&self.table, entry), size)
                return
        memcpy(shares, judged(entry), size)
        if leaf or (not (self.exact or midway) and is_futile(shares[0], path.depth, window)):
            return

        # Step 3. Search the outcomes or the steps.
        if actor == CHANCE:
            self.average(state, path, window, shares)
        else:
            best = self.decide(state, entry, path, window, shares)
        if self.halted:
            return

        # Step 4. Store the result. The search below may have taken the entry.
        if entry.key != key:
            entry = self.judge(state, key, False)
        entry.depth, entry.bound = path.depth, bound_of(shares[0], window)
        memcpy(searched(&self.table, entry), shares, size)
        # When every step fell short, the highest bound says little about which is best.
        if entry.bound != (AT_MOST if actor == 0 else AT_LEAST):
            entry.best = best + 1

    cdef uint64_t key(self, const State* state) noexcept nogil:
        return state_hash(state, self.rules.size) | 1  # 0 marks a free entry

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
        """Returns the best step's place. `shares` arrives holding the evaluator's."""
        cdef Choices choices
        cdef State after
        cdef Path below
        cdef float best[MAX_SEATS]
        cdef float value[MAX_SEATS]
        cdef int actor = self.rules.actor(state), seats = self.rules.seats, chosen = 0, i
        cdef int reduction = 0
        cdef float own = 0 if self.exact else OWN_WEIGHT
        cdef Window inner = inverse(window, 1 - own, own * shares[0])
        self.list_choices(state, entry, &choices)
        for i in range(choices.count):
            if not self.exact:
                reduction = <int>(REDUCTION * (choices.surprises[i] - choices.least))
                if i > 0 and reduction > max(path.depth, 0) + REACH:
                    break
            after = state[0]
            self.rules.play(&after, choices.steps[i])
            below = self.descend(&after, path, choices.least)
            if i == 0:
                self.search(&after, below, inner, best)
            elif self.challenge(&after, actor, below, reduction, inner, best, value):
                memcpy(best, value, seats * sizeof(float))
                chosen = i
            if self.halted or (seats == 2 and refutes(actor, best[0], inner)):
                break
        for i in range(seats):
            shares[i] = own * shares[i] + (1 - own) * best[i]
        shares[0] = held_to(bound_of(best[0], inner), shares[0], window)
        return choices.places[chosen]

    cdef Path descend(self, const State* after, Path path, int doubt) noexcept nogil:
        path.ply += 1
        if not self.exact:
            path.depth -= <int>(DOUBT_COST * doubt)
        if not self.rules.midway(after):
            path.depth -= UNIT if self.exact else MOVE_COST
            path.luck = mix(path.luck + 1)
        return path

    cdef bint challenge(
        self, const State* after, int actor, Path path, int reduction, Window window,
        const float* best, float* shares,
    ) noexcept nogil:
        """Whether a step beats the actor's best so far. It must earn its full depth first."""
        cdef Path reduced = Path(path.depth - reduction, path.ply, path.luck)
        cdef bint again = reduction > 0 and path.depth > 0
        cdef Window trial
        if self.rules.seats != 2:
            self.search(after, reduced, window, shares)
            if again and shares[actor] > best[actor]:
                self.search(after, path, window, shares)
            return shares[actor] > best[actor]
        if actor == 0:
            window.low = max(window.low, best[0])
            trial = Window(window.low, min(window.low + HAIR, window.high))
        else:
            window.high = min(window.high, best[0])
            trial = Window(max(window.high - HAIR, window.low), window.high)
        self.search(after, reduced, trial, shares)
        if again and refutes(actor, shares[0], trial):
            self.search(after, path, trial, shares)
        if refutes(actor, shares[0], trial) and not refutes(actor, shares[0], window):
            self.search(after, path, window, shares)
        return shares[0] > best[0] if actor == 0 else shares[0] < best[0]

    cdef void list_draws(self, const State* state, Path* path, Draws* out) noexcept nogil:
        """Every outcome if the depth pays for them, or else an evenly spread sample."""
        cdef Step outcomes[MAX_STEPS]
        cdef uint32_t weights[MAX_STEPS]
        cdef int count = self.rules.outcomes(state, outcomes, weights), i, at
        cdef double whole = 0, ticket
        cdef float afforded = exp2f(min(<float>max(path.depth - ONE_DRAW, 0) / DRAWS_DOUBLE, 8))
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
            path.depth -= <int>(DOUBLING_COST * log2f(min(afforded, count)))

    cdef void average(
        self, const State* state, Path path, Window window, float* shares
    ) noexcept nogil:
        """The value of a chance node. `shares` arrives holding the evaluator's."""
        cdef Draws draws
        cdef float value[MAX_SEATS]
        cdef int seats = self.rules.seats, seat, i
        cdef Window inner
        self.list_draws(state, &path, &draws)
        # The evaluator's view of the draws, against its view before them, measures how lucky
        # a sample is.
        self.preview(state, &draws, value)
        for seat in range(seats):
            shares[seat] = LUCK_WEIGHT * (shares[seat] - value[seat]) if draws.sampled else 0
        if seats == 2:
            inner = inverse(window, 1, shares[0])
            value[0] = self.star(state, &draws, path, inner)
            shares[0] = held_to(bound_of(value[0], inner), shares[0] + value[0], window)
            shares[1] = 1 - shares[0]
        else:
            for i in range(draws.count):
                self.search_draw(state, &draws, i, path, window, value)
                for seat in range(seats):
                    shares[seat] += draws.weights[i] * value[seat]
        keep_shares(shares, seats)

    cdef void preview(self, const State* state, Draws* draws, float* mean) noexcept nogil:
        """Writes the evaluator's mean shares over the draws, and how each draw leans."""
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
                shares = judged(self.judge(&after, self.key(&after), actor != CHANCE))
            draws.leanings[i] = shares[0]
            for seat in range(self.rules.seats):
                mean[seat] += draws.weights[i] * shares[seat]
        for i in range(draws.count):
            draws.leanings[i] -= mean[0]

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
        self, const State* state, const Draws* draws, Path path, Window window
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
                    own = inverse(window, 1, -draws.leanings[i])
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
        cdef Ranking* ranking = &self.judge(state, self.key(state), True).ranking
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
            entry = find(&self.table, self.key(&state))
            if entry == NULL or self.rules.actor(&state) < 0:
                break
            if not 0 < entry.best <= self.list_steps(&state, steps):
                break
            out[ply] = steps[entry.best - 1]
            self.rules.play(&state, out[ply])
            if not self.rules.midway(&state):
                length = ply + 1
        return length


cdef inline bint is_futile(float share, int depth, Window window) noexcept nogil:
    """Whether the share is so far from a null window that a search would hardly cross it."""
    cdef float margin = MARGIN + MARGIN_A_UNIT * depth
    if window.high - window.low > 1000 * HAIR:
        return False
    return share - margin >= window.high or share + margin <= window.low


cdef inline void keep_shares(float* shares, int seats) noexcept nogil:
    """Brings shares back between 0 and 1, where Star needs them."""
    cdef float whole = 0
    cdef int seat
    for seat in range(seats):
        shares[seat] = min(max(shares[seat], 0), 1)
        whole += shares[seat]
    if seats > 2 and whole > 1:
        for seat in range(seats):
            shares[seat] /= whole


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

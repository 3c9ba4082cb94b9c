# The built-in players' moves that need no search. Each is chosen from the mover's view, by the
# rules of solver/_engine/levels.py.
from libc.math cimport fabs, log

from solver._core.bits cimport Rng, random_below, random_unit
from solver._core.env.encoder cimport Encoder
from solver._core.rules cimport MAX_MOVE, MAX_SEATS, MAX_STEPS, OVER, Rules, State, Step

# How an opponent mixes its ways to choose a move.
cdef struct Style:
    double random_share  # of its moves, those that it picks at random
    double greedy_share  # of the other moves, those that it picks without a search
    double greedy_tolerance  # it picks those among moves this close to the greedy one, in log-odds

cdef struct Move:
    int length
    Step steps[MAX_MOVE]

# A move, and what the hand-written formula makes of the state after it.
cdef struct ValuedMove:
    Move move
    double win
    State after


cdef inline bint choose_move(
    Encoder encoder, const Style* style, const State* view, Rng* rng, Move* out
) noexcept nogil:
    """Writes the opponent's move. Returns False if it leaves this move to a search."""
    cdef Move begun
    begun.length = 0
    if random_unit(rng) < style.random_share:
        pick_random_move(encoder.rules, view, &begun, 0, rng, out)
    elif random_unit(rng) >= style.greedy_share:
        return False
    elif style.greedy_tolerance:
        nearly_greedy_move(encoder, view, style.greedy_tolerance, rng, out)
    else:
        greedy_move(encoder.rules, view, rng, out)
    return True


cdef inline int pick_random_move(
    Rules rules, const State* state, Move* begun, int counted, Rng* rng, Move* out
) noexcept nogil:
    """Reservoir sampling over the whole moves that start with `begun`. Returns the new count."""
    cdef Step steps[MAX_STEPS]
    cdef State after
    cdef int i
    begun.length += 1
    for i in range(rules.steps(state, steps)):
        after, begun.steps[begun.length - 1] = state[0], steps[i]
        rules.play(&after, steps[i])
        if rules.midway(&after):
            counted = pick_random_move(rules, &after, begun, counted, rng, out)
        else:
            counted += 1
            if random_below(rng, counted) == 0:
                out[0] = begun[0]
    begun.length -= 1
    return counted


cdef inline State greedy_move(Rules rules, const State* view, Rng* rng, Move* out) noexcept nogil:
    """Writes the move, and returns the state after it."""
    cdef State state = view[0]
    out.length = 0
    while out.length == 0 or rules.midway(&state):
        out.steps[out.length] = rules.greedy(&state, rng)
        rules.play(&state, out.steps[out.length])
        out.length += 1
    return state


cdef inline void nearly_greedy_move(
    Encoder encoder, const State* view, double tolerance, Rng* rng, Move* out
) noexcept nogil:
    """A random move of the greedy move's kind and points, and within `tolerance` of its value."""
    cdef Step steps[MAX_STEPS]
    cdef State after = greedy_move(encoder.rules, view, rng, out)
    cdef int seat = encoder.rules.actor(view), kind = encoder.kind(out.steps[0])
    cdef double value = log_odds(formula_win(encoder.rules, &after, seat))
    cdef int points = encoder.seat_score(&after, seat), counted = 0, i
    cdef ValuedMove best
    cdef Move begun
    begun.length = 0
    for i in range(encoder.rules.steps(view, steps)):
        if encoder.kind(steps[i]) != kind:
            continue
        best.win = -1
        complete_best(encoder.rules, view, steps[i], seat, &begun, &best)
        if fabs(log_odds(best.win) - value) < tolerance:
            if encoder.seat_score(&best.after, seat) == points:
                counted += 1
                if random_below(rng, counted) == 0:
                    out[0] = best.move


cdef inline void complete_best(
    Rules rules, const State* state, Step step, int seat, Move* begun, ValuedMove* best
) noexcept nogil:
    """Tries each way to complete `begun` with `step`, and keeps in `best` the formula's choice."""
    cdef Step steps[MAX_STEPS]
    cdef State after = state[0]
    cdef double win
    cdef int i
    rules.play(&after, step)
    begun.steps[begun.length] = step
    begun.length += 1
    if rules.midway(&after):
        for i in range(rules.steps(&after, steps)):
            complete_best(rules, &after, steps[i], seat, begun, best)
    else:
        win = formula_win(rules, &after, seat)
        if win >= best.win:
            best.move, best.win, best.after = begun[0], win, after
    begun.length -= 1


cdef inline double formula_win(Rules rules, State* state, int seat) noexcept nogil:
    cdef float shares[MAX_SEATS]
    rules.defer_secrets(state)
    if rules.actor(state) == OVER:
        rules.result(state, shares)
    else:
        rules.shares(state, shares)
    return shares[seat]


cdef inline double log_odds(double win) noexcept nogil:
    return log((win + 1e-12) / (1 - win + 1e-12))

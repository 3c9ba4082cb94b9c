"""Counts move sequences: a check of the rules that other engines can repeat."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint32_t

from solver._core.rules cimport CHANCE, MAX_STEPS, OVER, Rules, State, Step

cdef enum:
    DEPTH_LIMIT = 32  # keeps the recursion within any thread's stack

MAX_DEPTH = DEPTH_LIMIT


def count_sequences(Rules rules not None, bytes packed, int depth, draw_secrets):
    """The sequences of `depth` moves, where chance always gives its first outcome.

    The core leaves a face-down draw undecided until it matters, and by then another draw may have
    taken its card. So after each move, `draw_secrets(state, first_step)` is called to decide it.
    """
    cdef State state
    if not 0 <= depth <= DEPTH_LIMIT:
        raise ValueError(f"the depth goes from 0 to {DEPTH_LIMIT}")
    rules.load(packed, &state)
    return from_start(rules, &state, depth, draw_secrets) if depth else 1


cdef int64_t from_start(Rules rules, State* state, int depth, draw_secrets) except -1:
    cdef Step outcomes[MAX_STEPS]
    cdef uint32_t weights[MAX_STEPS]
    rules.defer_secrets(state)
    while rules.actor(state) == CHANCE:
        rules.outcomes(state, outcomes, weights)
        rules.play(state, outcomes[0])
        rules.defer_secrets(state)
    if rules.actor(state) == OVER:
        return 0
    if depth == 1:
        return count_moves(rules, state)
    PyErr_CheckSignals()
    return from_midway(rules, state, -1, depth, draw_secrets)


cdef int64_t from_midway(
    Rules rules, const State* state, int first, int depth, draw_secrets
) except -1:
    """`first` is the move's first step, or -1 before it."""
    cdef Step steps[MAX_STEPS]
    cdef State after
    cdef int64_t found = 0
    cdef int i, begun
    for i in range(rules.steps(state, steps)):
        after, begun = state[0], steps[i] if first < 0 else first
        rules.play(&after, steps[i])
        if rules.midway(&after):
            found += from_midway(rules, &after, begun, depth, draw_secrets)
            continue
        # A hidden card cannot affect the last move of a sequence if another seat makes that move.
        if depth > 2 or rules.mover(&after) == rules.mover(state):
            rules.load(draw_secrets(rules.dump(&after), begun), &after)
        found += from_start(rules, &after, depth - 1, draw_secrets)
    return found


cdef int64_t count_moves(Rules rules, const State* state) noexcept nogil:
    cdef Step steps[MAX_STEPS]
    cdef State after
    cdef int64_t found = 0
    cdef int i
    for i in range(rules.steps(state, steps)):
        after = state[0]
        rules.play(&after, steps[i])
        found += count_moves(rules, &after) if rules.midway(&after) else 1
    return found

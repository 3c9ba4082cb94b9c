"""The base class of each game's encoder: its defaults, and the checked methods for Python."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from solver._core.bits cimport Rng
from solver._core.rules cimport MAX_STEPS, Rules, State, Step

from math import prod

import numpy as np

from solver._core.rules import block_starts


cdef class Encoder:
    def __cinit__(self, Rules rules not None, game):
        self.rules, self.game = rules, game

    cdef void number(
        self, const State* state, const Step* steps, int length, Action* out
    ) noexcept nogil:
        pass

    cdef void describe(self, const State* state, int seat, uint8_t* out) noexcept nogil:
        pass

    cdef int seat_score(self, const State* state, int seat) noexcept nogil:
        return 0

    cdef int kind(self, Step step) noexcept nogil:
        return step >> 12

    cdef void draw_secrets(self, State* state, int seat, Step first, Rng* rng) noexcept nogil:
        pass

    cdef bint stalled(self, const State* state) noexcept nogil:
        return False

    cdef void observe(self, const State* state, int seat, uint8_t* out) noexcept nogil:
        cdef State seen
        memcpy(&seen, state, self.rules.size)
        self.rules.view(&seen, seat)
        self.rules.defer_secrets(&seen)
        memset(out, 0, self.size)
        self.describe(&seen, seat, out)

    cdef void list_legal(self, const State* state, uint8_t* mask, Step* by_action) noexcept nogil:
        cdef Step steps[MAX_STEPS]
        cdef Action actions[MAX_STEPS]
        cdef int length = self.rules.steps(state, steps), i
        self.number(state, steps, length, actions)
        memset(mask, 0, self.actions)
        memset(by_action, 0, self.actions * sizeof(Step))
        for i in range(length):
            mask[actions[i]], by_action[actions[i]] = 1, 1 + steps[i]

    cdef int copy_box(self, void* box, size_t size) except -1:
        cdef bytes packed = self.rules.box_bytes()
        if <size_t>len(packed) != size:
            raise ValueError("the rules belong to another game")
        memcpy(box, <const char*>packed, size)
        return 0

    cdef dict lay_out(self, tuple blocks):
        self.blocks, self.size = blocks, sum([prod(shape) for _, shape in blocks])
        return block_starts(blocks)

    def observation(self, bytes packed, int seat):
        cdef State state
        cdef uint8_t[::1] out = np.empty(self.size, np.uint8)
        self.rules.load(packed, &state)
        if not (self.size and 0 <= seat < self.rules.seats):
            raise ValueError("no such seat")
        self.observe(&state, seat, &out[0])
        return out.base

    def legal(self, bytes packed):
        """A dict from each legal action to its step. It is empty unless a seat is to act."""
        cdef State state
        cdef Step steps[MAX_STEPS]
        cdef Action actions[MAX_STEPS]
        cdef int length = 0
        self.rules.load(packed, &state)
        if self.actions and self.rules.actor(&state) >= 0:
            length = self.rules.steps(&state, steps)
            self.number(&state, steps, length, actions)
        return {actions[i]: steps[i] for i in range(length)}

    def midway(self, bytes packed):
        """Whether the move needs another step."""
        cdef State state
        self.rules.load(packed, &state)
        return self.rules.midway(&state)

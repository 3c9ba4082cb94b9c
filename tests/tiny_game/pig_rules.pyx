"""The compiled rules of Pig. src/core/rules.pxd is the contract that this class meets.

Search calls these methods millions of times, without the GIL, and knows nothing else of the game.
A game without a network can leave out `deal`, `features` and `step_features`.
"""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from solver._core.rules cimport CHANCE, OVER, Rules, State, Step

# A step is a small number. Here 1 to 6 are the faces of the die, and the decisions come after them.
cpdef enum:
    THROW = 7
    HOLD = 8
    TARGET = 20  # points

# The packed state. It is hashed as bytes, so its size is a multiple of 8 and its padding is zero.
cdef struct Table:
    uint8_t mover  # a seat, from 0
    uint8_t rolling  # the mover has thrown the die, so chance is to act
    uint8_t pot  # the points at stake in this turn
    uint8_t points[3]  # by seat
    uint8_t padding[2]


cdef class PigRules(Rules):
    def __cinit__(self, int seats):
        if not 2 <= seats <= 3:
            raise ValueError("Pig is for two or three seats")
        self.seats, self.size = seats, sizeof(Table)

    cdef int actor(self, const State* state) noexcept nogil:
        cdef const Table* table = <const Table*>state
        if table.points[table.mover] >= TARGET:
            return OVER
        if table.rolling:
            return CHANCE
        return table.mover

    cdef int mover(self, const State* state) noexcept nogil:
        return (<const Table*>state).mover

    cdef int steps(self, const State* state, Step* out) noexcept nogil:
        out[0], out[1] = THROW, HOLD
        return 2 if (<const Table*>state).pot else 1

    cdef int outcomes(self, const State* state, Step* out, uint32_t* weights) noexcept nogil:
        cdef int face
        for face in range(1, 7):
            out[face - 1], weights[face - 1] = face, 1
        return 6

    cdef void play(self, State* state, Step step) noexcept nogil:
        cdef Table* table = <Table*>state
        table.rolling = step == THROW
        if step == HOLD:
            table.points[table.mover] += table.pot
        elif 2 <= step <= 6:
            table.pot = min(table.pot + step, TARGET)
        if step == HOLD or step == 1:
            table.pot = 0
            if table.points[table.mover] < TARGET:  # a winner stays the mover
                table.mover = (table.mover + 1) % self.seats

    cdef void result(self, const State* state, float* shares) noexcept nogil:
        """The leaders share the win. A game that is cut short is scored in this way too."""
        cdef const Table* table = <const Table*>state
        cdef int seat, leaders = 0
        cdef int most = max(table.points[0], table.points[1], table.points[2])
        for seat in range(self.seats):
            leaders += table.points[seat] == most
        for seat in range(self.seats):
            shares[seat] = 1.0 / leaders if table.points[seat] == most else 0

    cdef void estimate(self, const State* state, float* logits) noexcept nogil:
        """The hand formula, which search uses at its leaves and the low levels play by."""
        cdef const Table* table = <const Table*>state
        cdef int seat
        for seat in range(self.seats):
            logits[seat] = 0.1 * table.points[seat]
        # Having the turn is worth a few points. A throw adds about 3, and risks a sixth of the pot.
        logits[table.mover] += 0.1 * (table.pot + 3 + table.rolling * (2 - table.pot / 4.0))

    # Python sees a state only as bytes. These two methods convert it.

    def pack(self, int mover, bint rolling, int pot, points):
        cdef State state
        cdef Table* table = <Table*>&state
        memset(&state, 0, sizeof(State))
        table.mover, table.rolling, table.pot = mover, rolling, pot
        for seat in range(self.seats):
            table.points[seat] = points[seat]
        return self.dump(&state)

    def unpack(self, bytes packed):
        """The arguments that `pack` takes."""
        cdef State state
        cdef Table* table = <Table*>&state
        self.load(packed, &state)
        points = [table.points[seat] for seat in range(self.seats)]
        return table.mover, bool(table.rolling), table.pot, points

# Alpha-beta windows on the first seat's share. Only a game of two seats ever narrows one.
cdef struct Window:
    float low, high

cdef enum Bound:
    UNSEARCHED = 0
    AT_LEAST = 1
    AT_MOST = 2
    EXACT = 3


cdef inline Window open_window() noexcept nogil:
    return Window(-9, 9)


cdef inline Bound bound_of(float value, Window window) noexcept nogil:
    return AT_MOST if value <= window.low else AT_LEAST if value >= window.high else EXACT


cdef inline bint settles(int bound, float value, Window window) noexcept nogil:
    """Whether a stored result answers what the window asks."""
    return bound == EXACT or bound == bound_of(value, window)


cdef inline bint refutes(int actor, float value, Window window) noexcept nogil:
    """Whether the value is so good for the actor that its rival avoids it."""
    return value >= window.high if actor == 0 else value <= window.low


cdef inline Window inverse(Window window, float scale, float offset) noexcept nogil:
    """The window for x, given the one for scale * x + offset."""
    return Window((window.low - offset) / scale, (window.high - offset) / scale)


cdef inline float held_to(Bound bound, float value, Window window) noexcept nogil:
    """Keeps a bound outside the window, where rounding might pass it off as exact."""
    if bound == AT_MOST:
        return min(value, window.low)
    return max(value, window.high) if bound == AT_LEAST else value

# Alpha-beta windows on the first seat's share. Only a game of two seats ever narrows one.
cdef struct Window:
    float low, high

cdef enum Bound:
    UNSEARCHED = 0
    LOWER_BOUND = 1
    UPPER_BOUND = 2
    EXACT = 3


cdef inline Window full_window() noexcept nogil:
    return Window(-9, 9)


cdef inline Bound bound_of(float value, Window window) noexcept nogil:
    return UPPER_BOUND if value <= window.low else LOWER_BOUND if value >= window.high else EXACT


cdef inline bint allows_cutoff(int bound, float value, Window window) noexcept nogil:
    """Whether a stored result is enough for a cutoff in this window."""
    return bound == EXACT or bound == bound_of(value, window)


cdef inline bint fails_high(int actor, float value, Window window) noexcept nogil:
    """Whether the value fails high for the actor, so that its rival avoids this node."""
    return value >= window.high if actor == 0 else value <= window.low


cdef inline Window inverse(Window window, float scale, float offset) noexcept nogil:
    """The window for x, given the one for scale * x + offset."""
    return Window((window.low - offset) / scale, (window.high - offset) / scale)


cdef inline float clamp_bound(Bound bound, float value, Window window) noexcept nogil:
    """Clamps a bound to outside the window, so that rounding cannot make it look exact."""
    if bound == UPPER_BOUND:
        return min(value, window.low)
    return max(value, window.high) if bound == LOWER_BOUND else value

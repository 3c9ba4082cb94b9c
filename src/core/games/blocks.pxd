# How every game numbers its network features. They come in named blocks, each a grid of one-hot
# features with up to five axes. A game declares a block's shape once, with add_block(), and then
# gets a feature's number from its indices: cell2(block, seat, colour).
from libc.stdio cimport fputs, stderr
from libc.stdlib cimport abort

from solver._core.lanes cimport Lanes, Wide, wide_at, wide_plus, wide_splat
from solver._core.rules cimport Feature

cdef extern from *:
    """
    #ifndef SOLVER_CHECKED
    #define SOLVER_CHECKED 0
    #endif
    """
    const bint SOLVER_CHECKED

cdef enum:
    AXES = 5
    # In a checked build, the feature returned for indices that are out of range. That is not an
    # error yet, since branch-free code writes features that it then discards. check_features()
    # aborts if one is kept.
    OUTSIDE = 0xFFFF

cdef struct Block:
    int start  # the number of the block's first feature
    int strides[AXES - 1]  # that of the last axis is 1
    int lengths[AXES]  # 0 beyond the last axis


cdef inline Block add_block(list blocks, str name, tuple shape) except *:
    """Numbers the block after those in the list, and appends its name and shape."""
    cdef Block block
    cdef int axis, size
    block.start = 0
    for _, earlier in blocks:
        size = 1
        for axis in earlier:
            size *= axis
        block.start += size
    size = 1
    for axis in reversed(range(AXES)):
        block.lengths[axis] = shape[axis] if axis < len(shape) else 0
        if axis < AXES - 1:
            block.strides[axis] = size
        size *= max(block.lengths[axis], 1)
    blocks.append((name, shape))
    return block


cdef inline Block part(Block block, int index) noexcept nogil:
    """block[index]: the sub-block that is left when the first axis is fixed."""
    cdef Block rest
    cdef int axis
    rest.start = block.start + index * block.strides[0]
    # Written without a loop, so that the C compiler judges the function small and inlines it.
    rest.strides[0], rest.strides[1] = block.strides[1], block.strides[2]
    rest.strides[2], rest.strides[3] = block.strides[3], 1
    if SOLVER_CHECKED:
        for axis in range(AXES):
            rest.lengths[axis] = block.lengths[axis + 1] if axis + 1 < AXES else 0
        rest.lengths[0] *= 0 <= index < block.lengths[0]
    return rest


# The number of the feature at the given indices, in a block of one to four axes.
cdef inline Feature cell1(Block block, int a) noexcept nogil:
    if SOLVER_CHECKED and (block.lengths[1] or not 0 <= a < block.lengths[0]):
        return OUTSIDE
    return block.start + a


cdef inline Feature cell2(Block block, int a, int b) noexcept nogil:
    if SOLVER_CHECKED:
        return cell1(part(block, a), b)
    return block.start + a * block.strides[0] + b


cdef inline Feature cell3(Block block, int a, int b, int c) noexcept nogil:
    if SOLVER_CHECKED:
        return cell2(part(block, a), b, c)
    return block.start + a * block.strides[0] + b * block.strides[1] + c


cdef inline Feature cell4(Block block, int a, int b, int c, int d) noexcept nogil:
    if SOLVER_CHECKED:
        return cell3(part(block, a), b, c, d)
    return block.start + a * block.strides[0] + b * block.strides[1] + c * block.strides[2] + d


# The same for sixteen features at once. Each SIMD lane holds the indices of one.
cdef inline Wide cells2(Block block, Lanes a, Lanes b) noexcept nogil:
    if SOLVER_CHECKED:
        return cells_one_by_one(block, [a, b], 2)
    return wide_plus(wide_plus(wide_splat(block.start), a, block.strides[0]), b, 1)


cdef inline Wide cells3(Block block, Lanes a, Lanes b, Lanes c) noexcept nogil:
    if SOLVER_CHECKED:
        return cells_one_by_one(block, [a, b, c], 3)
    return wide_plus(cells2(part(block, 0), b, c), a, block.strides[0])


cdef inline Wide cells4(Block block, Lanes a, Lanes b, Lanes c, Lanes d) noexcept nogil:
    if SOLVER_CHECKED:
        return cells_one_by_one(block, [a, b, c, d], 4)
    return wide_plus(cells3(part(block, 0), b, c, d), a, block.strides[0])


cdef inline Wide cells_one_by_one(Block block, const Lanes* places, int axes) noexcept nogil:
    """For a checked build: the same result by way of cell1(), which checks the indices."""
    cdef Feature found[16]
    cdef Block rest
    cdef int lane, axis
    for lane in range(16):
        rest = block
        for axis in range(axes - 1):
            rest = part(rest, places[axis].at[lane])
        found[lane] = cell1(rest, places[axes - 1].at[lane])
    return wide_at(found)


cdef inline int check_features(const Feature* features, int count) noexcept nogil:
    """Returns the count. A checked build aborts if a feature's indices were out of range."""
    cdef int i
    for i in range(count if SOLVER_CHECKED else 0):
        if features[i] == OUTSIDE:
            fputs("a feature lies outside its block\n", stderr)
            abort()
    return count

"""A quantised value-and-policy network with sparse inputs, like NNUE without incremental updates.

docs/training.md describes its layers, and kernels.h holds the SIMD code.
"""

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from solver._core.bits cimport Rng
from solver._core.eval.evaluator cimport Evaluation, Evaluator, PolicyInput
from solver._core.rules cimport (
    MAX_FEATURES, MAX_SEATS, MAX_STEPS, STEP_FEATURES, Feature, Rules, State, Step
)

from math import prod

cdef extern from "eval/kernels.h" nogil:
    enum:
        BLOCK, UNITS, HEAD, MAX_KERNELS

    ctypedef struct FeatureTransformer:
        const uint8_t* rows
        const int16_t* gains
        const int16_t* offsets
        int width

    ctypedef struct Kernel:
        const char* name
        void (*transform)(const FeatureTransformer*, const uint16_t*, int, uint8_t*) noexcept nogil
        void (*affine)(const int8_t*, const uint8_t*, int, int32_t*) noexcept nogil
        void (*score)(const int16_t*, const int16_t*, const uint16_t*, int, int32_t*) noexcept nogil

    int usable_kernels(Kernel* out)

cdef extern from "machine.h" nogil:
    void* allocate_large(size_t size)

cdef enum:
    MAX_WIDTH = 2048
    HUGE_PAGE = 2 << 20
    LARGE = 8 << 20  # from this size on, allocate_large() asks for huge pages
    ROW_ONE = 1024  # 1.0 in the rows of the heads
    UNIT_ONE = 256  # 1.0 in the second layer's output
    UNIT_CEILING = 8 * UNIT_ONE - 1

cdef str WRONG_SHAPES = "its layers have the wrong shapes"
cdef Kernel usable[MAX_KERNELS]
KERNELS = tuple([usable[i].name.decode() for i in range(usable_kernels(usable))])


@cython.final
cdef class Parameters:
    """A network's layers, checked and copied into one aligned block that evaluators share."""

    cdef char* memory
    cdef char* unused  # the first free byte of `memory`
    cdef FeatureTransformer transformer
    cdef const int8_t* weights
    cdef const int16_t* value_rows
    cdef const int16_t* step_rows
    cdef int features, step_features
    cdef float scales[UNITS]
    cdef float biases[UNITS]

    def __cinit__(
        self, const int8_t[:, ::1] rows not None,
        const int16_t[::1] gains not None, const int16_t[::1] offsets not None,
        const int8_t[:, :, ::1] weights not None,
        const float[::1] scales not None, const float[::1] biases not None,
        const int16_t[:, ::1] value not None, const int16_t[:, ::1] policy not None,
        int added_features,
    ):
        """`added_features` came into the game after the network was trained, and get zero rows."""
        cdef int width = rows.shape[1], unit
        if not (
            0 < width <= MAX_WIDTH and width % BLOCK == 0
            and gains.shape[0] == offsets.shape[0] == width
            and 0 <= added_features < rows.shape[0] + added_features <= 0xFFFF
            and (weights.shape[0], weights.shape[1], weights.shape[2]) == (width // 8, UNITS, 4)
            and scales.shape[0] == biases.shape[0] == UNITS
            and value.shape[0] == MAX_SEATS and value.shape[1] == policy.shape[1] == HEAD
            and 0 < policy.shape[0] <= 0xFFFF
        ):
            raise ValueError(WRONG_SHAPES)
        self.features, self.step_features = rows.shape[0] + added_features, policy.shape[0]
        cdef size_t size = (self.features + 4) * width + width // 2 * UNITS, i
        size += 2 * HEAD * (MAX_SEATS + self.step_features)
        self.memory = <char*>allocate_large(max(size + 2 * HUGE_PAGE, LARGE))
        if self.memory == NULL:
            raise MemoryError
        self.unused = self.memory + (HUGE_PAGE - <size_t>self.memory % HUGE_PAGE)

        self.weights = <int8_t*>self.copy(&weights[0, 0, 0], width // 2 * UNITS)
        self.value_rows = <int16_t*>self.copy(&value[0, 0], 2 * HEAD * MAX_SEATS)
        self.step_rows = <int16_t*>self.copy(&policy[0, 0], 2 * HEAD * self.step_features)
        self.transformer.gains = <int16_t*>self.copy(&gains[0], 2 * width)
        self.transformer.offsets = <int16_t*>self.copy(&offsets[0], 2 * width)
        cdef uint8_t* table = <uint8_t*>self.copy(&rows[0, 0], rows.shape[0] * width)
        memset(self.unused, 0, added_features * width)
        for i in range(<size_t>self.features * width):
            table[i] ^= 128  # the kernels take each weight plus 128
        self.transformer.rows, self.transformer.width = table, width
        for unit in range(UNITS):
            self.scales[unit], self.biases[unit] = scales[unit] * UNIT_ONE, biases[unit] * UNIT_ONE

    def __dealloc__(self):
        free(self.memory)

    cdef void* copy(self, const void* source, size_t size) noexcept:
        """Every layer's size is a whole number of cache lines, so each copy is aligned."""
        self.unused += size
        return memcpy(self.unused - size, source, size)


cdef class Network(Evaluator):
    cdef readonly dict search_constants
    cdef Kernel kernel
    cdef Parameters layers
    cdef float ceiling

    def __cinit__(
        self, Rules rules not None, Parameters layers not None, str kernel not None,
        dict search_constants not None,
    ):
        if (layers.features, layers.step_features) != (
            size_of(rules.feature_blocks), size_of(rules.step_blocks)
        ):
            raise ValueError(WRONG_SHAPES)
        self.layers, self.search_constants = layers, search_constants
        self.ceiling = UNIT_CEILING
        self.kernel = usable[<int>KERNELS.index(kernel)]

    cdef void value(self, const State* state, Rng* rng, Evaluation* out) noexcept nogil:
        cdef Feature features[MAX_FEATURES]
        cdef uint8_t hidden[MAX_WIDTH]
        cdef int32_t sums[UNITS]
        cdef int16_t units[UNITS]
        cdef float by_order[MAX_SEATS]
        cdef float activations[UNITS]
        cdef float activation
        cdef const int16_t* row
        cdef int seats = self.rules.seats, mover = self.rules.mover(state), i, k, dot
        cdef int active = self.rules.features(state, features)

        self.kernel.transform(&self.layers.transformer, features, active, hidden)
        self.kernel.affine(self.layers.weights, hidden, self.layers.transformer.width // 2, sums)
        for i in range(UNITS):  # separate loops, because in one GCC would clip with slower masks
            activation = sums[i] * self.layers.scales[i] + self.layers.biases[i] + <float>0.5
            activations[i] = activation if activation > 0 else 0
        for i in range(UNITS):
            activations[i] = activations[i] if activations[i] < self.ceiling else self.ceiling
        for i in range(UNITS):
            units[i] = <int32_t>activations[i]
        memcpy(&out.policy_input, units + HEAD, sizeof(PolicyInput))

        # In a solo game, the second output is the chance of losing.
        for k in range(max(seats, 2)):
            row, dot = self.layers.value_rows + k * HEAD, 0
            for i in range(HEAD):
                dot += row[i] * units[i]
            sums[k] = dot
        if seats <= 2:  # the compiler unrolls this call, whose count it knows
            softmax(sums, 2, by_order)
        else:
            softmax(sums, seats, by_order)
        for k in range(seats):
            out.shares[mover + k - seats * (mover + k >= seats)] = by_order[k]

    cdef void policy(
        self, const State* state, const PolicyInput* policy_input,
        const Step* steps, int count, float* priors,
    ) noexcept nogil:
        cdef Feature features[MAX_STEPS * STEP_FEATURES]
        cdef int32_t sums[MAX_STEPS]
        self.rules.step_features(state, steps, count, features)
        self.kernel.score(self.layers.step_rows, policy_input.units, features, count, sums)
        softmax(sums, count, priors)


cdef int size_of(tuple blocks) except -1:
    return sum([prod(shape) for _, shape in blocks])


cdef inline float exp2_negative(float x) noexcept nogil:
    """2 to the power of -x, for x from 0 to 100, within 0.02%, and the same on every system."""
    cdef int32_t total = <int32_t>x, exponent = (127 - total) << 23
    cdef float part = x - total, scale
    memcpy(&scale, &exponent, 4)
    return scale * (1 + part * (<float>-0.69183 + part * (<float>0.23191 - <float>0.04008 * part)))


cdef inline void softmax(const int32_t* logits, int count, float* out) noexcept nogil:
    cdef int32_t top = logits[0]
    cdef float total = 0, gap
    cdef int i
    for i in range(count):
        top = max(top, logits[i])
    for i in range(count):
        gap = (<float>top - <float>logits[i]) * <float>(1.442695 / (ROW_ONE * UNIT_ONE))
        out[i] = exp2_negative(gap if gap < <float>100 else <float>100)
    for i in range(count):
        total += out[i]
    total = 1 / total
    for i in range(count):
        out[i] *= total

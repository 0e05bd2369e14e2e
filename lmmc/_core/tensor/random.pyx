"""PCG64, O'Neill's XSL RR 128/64 generator, and the basic distributions."""
from libc.float cimport DBL_EPSILON, FLT_EPSILON
from libc.math cimport M_SQRT2
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t
from libc.string cimport memcpy, memset

from lmmc._core.api cimport lmmc_binary_number_into, lmmc_unary_into
from lmmc._core.tensor.dtypes cimport real_dtype
from lmmc._core.tensor.shape cimport numel, set_header
from lmmc._core.types cimport *


cdef extern from *:
    ctypedef unsigned long long uint128_t "unsigned __int128"


# A generator while it is in use. No store can change a local copy, so that stays in registers.
ctypedef struct Bits:
    uint128_t state, increment


cdef enum:
    WORDS = 64
    BLOCK = 2 * WORDS  # floats. Converting a constant number of them vectorises.
    POOL_WORDS = 4


cdef inline uint128_t joined(uint64_t high, uint64_t low) noexcept nogil:
    return <uint128_t>high << 64 | low


cdef inline Bits bits_of(const lmmc_generator_t *generator) noexcept nogil:
    cdef const uint64_t *words = &generator.opaque[0]
    return Bits(joined(words[1], words[0]), joined(words[3], words[2]) | 1)


cdef inline uint64_t next_word(Bits *bits) noexcept nogil:
    bits.state = bits.state * joined(0x2360ed051fc65da4ULL, 0x4385df649fccf645ULL) + bits.increment
    cdef uint64_t folded = <uint64_t>(bits.state >> 64) ^ <uint64_t>bits.state
    cdef int turn = bits.state >> 122
    return folded >> turn | folded << (-turn & 63)


cdef uint32_t hashed(uint32_t value, uint32_t *key, uint32_t multiplier) noexcept nogil:
    value ^= key[0]
    key[0] *= multiplier
    value *= key[0]
    return value ^ value >> 16


cdef extern lmmc_generator_t lmmc_generator(uint64_t seed) noexcept nogil:
    """The seed is spread by O'Neill's seed_seq_fe, so that near seeds give unrelated streams."""
    cdef uint32_t pool[POOL_WORDS]
    cdef uint64_t words[4]
    cdef uint32_t mixed, key = 0x43b0d7e5U
    cdef int i, j
    for i in range(POOL_WORDS):
        pool[i] = hashed(seed >> 32 * i if i < 2 else 0, &key, 0x931e8875U)
    for i in range(POOL_WORDS):
        for j in range(POOL_WORDS):
            if i != j:
                mixed = 0xca01f9ddU * pool[j] - 0x4973f715U * hashed(pool[i], &key, 0x931e8875U)
                pool[j] = mixed ^ mixed >> 16
    key = 0x8b51f9ddU
    for i in range(2 * POOL_WORDS):
        (<uint32_t *>words)[i] = hashed(pool[i % POOL_WORDS], &key, 0x58f38dedU)
    cdef Bits bits = Bits(joined(words[0], words[1]), joined(words[2], words[3]) << 1 | 1)
    cdef lmmc_generator_t generator
    bits.state += bits.increment
    next_word(&bits)
    memcpy(&generator, &bits, sizeof(generator))
    return generator


cdef inline uint64_t below(Bits *bits, uint64_t bound) noexcept nogil:
    """The high word of a random multiple of `bound`, drawn again where it would be favoured."""
    cdef uint128_t scaled = <uint128_t>next_word(bits) * bound
    while <uint64_t>scaled < bound and <uint64_t>scaled < -bound % bound:
        scaled = <uint128_t>next_word(bits) * bound
    return <uint64_t>(scaled >> 64)


cdef inline void fill_below(Bits *bits, uint64_t *out, int64_t count, uint64_t first,
                            uint32_t bound) noexcept nogil:
    """As `below`, with half a word for each."""
    cdef uint32_t favoured = -bound % bound
    cdef uint64_t word, low, high
    cdef int64_t done = 0
    while done < count:
        word = next_word(bits)
        low, high = (word & UINT32_MAX) * bound, (word >> 32) * bound
        out[done] = first + (low >> 32)
        done += <uint32_t>low >= favoured
        if done < count:
            out[done] = first + (high >> 32)
            done += <uint32_t>high >= favoured


cdef inline void fill_floats(Bits *bits, float *out, int64_t count, float start, float span,
                             float end) noexcept nogil:
    cdef uint64_t words[WORDS]
    cdef float values[BLOCK]
    cdef float value
    cdef int64_t i, size
    memset(words, 0, sizeof(words))
    while count > 0:
        size = min(count, BLOCK)
        for i in range((size + 1) // 2):
            words[i] = next_word(bits)
        for i in range(BLOCK):
            value = start + span * (<int>((<uint32_t *>words)[i] >> 8) * <float>(FLT_EPSILON / 2))
            values[i] = value if value < end else start
        memcpy(out, values, size * sizeof(float))
        out, count = out + size, count - size


cdef inline void fill_doubles(Bits *bits, double *out, int64_t count, double start, double span,
                              double end) noexcept nogil:
    cdef int64_t i
    cdef double value
    for i in range(count):
        value = start + span * (<int64_t>(next_word(bits) >> 11) * (DBL_EPSILON / 2))
        out[i] = value if value < end else start


cdef inline int64_t count_reals(const lmmc_tensor_t *tensor) noexcept nogil:
    return numel(tensor) * (1 + (real_dtype(tensor.dtype) != tensor.dtype))


cdef void draw_uniform(lmmc_generator_t *generator, const lmmc_tensor_t *out, double start,
                       double span, double end) noexcept nogil:
    cdef Bits bits = bits_of(generator)
    if real_dtype(out.dtype) == LMMC_FLOAT32:
        fill_floats(&bits, <float *>out.data, count_reals(out), start, span, end)
    else:
        fill_doubles(&bits, <double *>out.data, count_reals(out), start, span, end)
    memcpy(generator, &bits.state, sizeof(bits.state))


cdef void draw_normal(lmmc_generator_t *generator, const lmmc_tensor_t *out,
                      double deviation) noexcept nogil:
    """By inverting the distribution, on the vector kernels."""
    cdef lmmc_tensor_t reals
    set_header(&reals, out.data, NULL, real_dtype(out.dtype), 1, 0)
    reals.dims[0], reals.strides[0] = count_reals(out), 1
    cdef double step = FLT_EPSILON if reals.dtype == LMMC_FLOAT32 else DBL_EPSILON
    draw_uniform(generator, out, step / 2 - 1, 2, 1)  # symmetric about 0, and short of both ends
    lmmc_unary_into(LMMC_OP_ERFINV, &reals, &reals)
    lmmc_binary_number_into(LMMC_OP_MUL, &reals,
                            deviation * (M_SQRT2 if reals.dtype == out.dtype else 1), &reals)


cdef void draw_integers(lmmc_generator_t *generator, const lmmc_tensor_t *out, uint64_t first,
                        uint64_t bound) noexcept nogil:
    cdef Bits bits = bits_of(generator)
    cdef uint64_t *numbers = <uint64_t *>out.data
    cdef int64_t i
    if 0 < bound <= UINT32_MAX:
        fill_below(&bits, numbers, numel(out), first, bound)
    else:
        for i in range(numel(out)):
            numbers[i] = first + (below(&bits, bound) if bound else next_word(&bits))
    memcpy(generator, &bits.state, sizeof(bits.state))


cdef void draw_permutation(lmmc_generator_t *generator, const lmmc_tensor_t *out) noexcept nogil:
    cdef Bits bits = bits_of(generator)
    cdef int64_t *numbers = <int64_t *>out.data
    cdef int64_t i, place
    for i in range(numel(out)):
        place, numbers[i] = below(&bits, i + 1), i
        numbers[i], numbers[place] = numbers[place], i
    memcpy(generator, &bits.state, sizeof(bits.state))

"""Fills a vector with evenly spaced numbers."""
from libc.stdint cimport uint64_t

from lmmc._core.tensor.dtypes cimport convert, size_of
from lmmc._core.tensor.shape cimport ceil_div
from lmmc._core.types cimport LMMC_COMPLEX128, LMMC_FLOAT64


cdef enum:
    BLOCK = 512  # elements of a sequence worked out in 64 bits, then converted together
    GROUP = 16  # a loop of constant length, which the compiler vectorises


cdef inline void fill_reals(double *out, double origin, double steps, double step) noexcept nogil:
    cdef int i
    for i in range(GROUP):
        out[i] = origin + (steps + i) * step


cdef inline void fill_integers(uint64_t *out, uint64_t first, uint64_t step,
                               int64_t groups) noexcept nogil:
    cdef uint64_t ramp[GROUP]
    cdef int64_t group
    cdef int i
    for i in range(GROUP):
        ramp[i] = first + i * step
    for group in range(groups):
        for i in range(GROUP):
            out[group * GROUP + i] = ramp[i] + group * GROUP * step


cdef void fill_sequence(const Sequence *sequence, const lmmc_tensor_t *out) noexcept nogil:
    cdef Scalar block[BLOCK]
    cdef char *place
    cdef Scalar *values
    cdef const Scalar *origin
    cdef int64_t i, steps, count, done = 0, total = out.dims[0]
    while done < total:
        count = min(BLOCK, (sequence.turn if done < sequence.turn else total) - done)
        origin = &sequence.start if done < sequence.turn else &sequence.end
        steps = done if done < sequence.turn else done - (total - 1)
        place, values = <char *>out.data + done * size_of(out.dtype), &block[0]
        if out.dtype == sequence.source and count == BLOCK:
            values = <Scalar *>place
        if sequence.source == LMMC_FLOAT64:
            for i in range(ceil_div(count, GROUP)):
                fill_reals(<double *>values + i * GROUP, origin.real, steps + i * GROUP,
                           sequence.step.real)
        elif sequence.source == LMMC_COMPLEX128:
            for i in range(count):
                values[i].pair.real = origin.pair.real + (steps + i) * sequence.step.pair.real
                values[i].pair.imag = origin.pair.imag + (steps + i) * sequence.step.pair.imag
        else:
            fill_integers(<uint64_t *>values,
                          origin.unsigned_integer + steps * sequence.step.unsigned_integer,
                          sequence.step.unsigned_integer, ceil_div(count, GROUP))
        if <char *>values != place:
            convert(place, out.dtype, values, sequence.source, count)
        done += count

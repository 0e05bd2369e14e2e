"""The C functions that make ranges and identities."""
from libc.math cimport ceil, isfinite
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from lmmc._core.tensor.dtypes cimport (
    KIND_FLOAT, KIND_INTEGER, Scalar, check_fits, convert, is_dtype, kind_of, name_of, size_of,
)
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.sequence cimport Sequence, fill_sequence
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail, refuse_null


cdef lmmc_status_t check_target(const char *op, lmmc_dtype_t dtype, int least_kind,
                                const lmmc_tensor_t *out) noexcept nogil:
    if not is_dtype(dtype):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: %d is not a dtype", op, dtype)
    if kind_of(dtype) < least_kind:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s", op, name_of(dtype))
    return LMMC_STATUS_OK if out != NULL else refuse_null(op)


cdef lmmc_status_t make_sequence(const char *op, lmmc_dtype_t dtype, Sequence *sequence,
                                 int64_t count, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = (check_fits(op, &sequence.start, LMMC_FLOAT64, dtype)
                                 or check_fits(op, &sequence.end, LMMC_FLOAT64, dtype)
                                 or allocate(op, dtype, lmmc_dims(&count, 1), False, out))
    if not status:
        sequence.source = LMMC_FLOAT64
        fill_sequence(sequence, out)
    return status


cdef extern lmmc_status_t lmmc_arange(lmmc_dtype_t dtype, double start, double stop, double step,
                                      lmmc_tensor_t *out) noexcept nogil:
    cdef Sequence sequence
    cdef double count = (stop - start) / step
    if not (isfinite(step) and 0 <= count < 2.0 ** 62):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "arange: steps of %g do not lead from %g to %g",
                    step, start, stop)
    sequence.turn, sequence.start.real, sequence.step.real = <int64_t>ceil(count), start, step
    sequence.end.real = start + max(sequence.turn - 1, 0) * step
    return (check_target("arange", dtype, KIND_INTEGER, out)
            or make_sequence("arange", dtype, &sequence, sequence.turn, out))


cdef extern lmmc_status_t lmmc_linspace(lmmc_dtype_t dtype, double start, double end, int64_t count,
                                        lmmc_tensor_t *out) noexcept nogil:
    cdef Sequence sequence
    if not (isfinite(start) and isfinite(end)):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "linspace: the ends must be finite")
    sequence.turn, sequence.start.real, sequence.end.real = count - count // 2, start, end
    # Halves first, since the whole distance may overflow.
    sequence.step.real = (end / 2 - start / 2) / (count - 1) * 2 if count > 2 else 0
    return (check_target("linspace", dtype, KIND_FLOAT, out)
            or make_sequence("linspace", dtype, &sequence, count, out))


cdef extern lmmc_status_t lmmc_eye(lmmc_dtype_t dtype, int64_t rows, int64_t columns,
                                   lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = (check_target("eye", dtype, 0, out)
                                 or allocate("eye", dtype, LMMC_DIMS(rows, columns), True, out))
    cdef Scalar one
    cdef char is_on = True
    cdef int64_t i
    if status:
        return status
    convert(&one, dtype, &is_on, LMMC_BOOL, 1)
    for i in range(min(rows, columns)):
        memcpy(<char *>out.data + (i * columns + i) * size_of(dtype), &one, size_of(dtype))
    return LMMC_STATUS_OK

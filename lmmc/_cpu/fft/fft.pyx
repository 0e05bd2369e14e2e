"""Fourier transforms of real and complex signals along an axis, and their C functions."""
from libc.math cimport ilogb, ldexp

from lmmc._core.api cimport *
from lmmc._core.tensor.device cimport check_on_host
from lmmc._core.tensor.dtypes cimport name_of, promote, real_dtype
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.scope cimport Scope, enter, leave
from lmmc._core.tensor.shape cimport (
    check_arguments, check_not_owning_input, is_contiguous, itemsize, move_descriptor, numel,
    size_from_end, wrap_axis,
)
from lmmc._cpu.fft.long_signals cimport (
    first_columns, list_roots_of, new_rows, resized, transform_complex,
)
from lmmc._cpu.fft.short_signals cimport Transform, fft_table_t, fft_tables, transform_short
from lmmc._runtime.error cimport fail
from lmmc._runtime.pool cimport share_out


cdef enum:
    UNTANGLING_COST = 4


ctypedef struct Untangling:
    const lmmc_tensor_t *spectra
    const void *roots
    bint is_inverse


cdef void untangle_rows(void *context, int64_t begin, int64_t end, int _slot) noexcept nogil:
    cdef const Untangling *job = <const Untangling *>context
    cdef const fft_table_t *table = fft_tables[<int>real_dtype(job.spectra.dtype)]
    cdef int64_t row, bins = size_from_end(job.spectra, 0)
    for row in range(begin, end):
        table.untangle_row(<char *>job.spectra.data + row * bins * itemsize(job.spectra), bins - 1,
                           job.roots, job.is_inverse)


cdef lmmc_status_t untangle(const lmmc_tensor_t *spectra, bint is_inverse) noexcept nogil:
    cdef int64_t bins = size_from_end(spectra, 0)
    cdef lmmc_tensor_t roots
    cdef lmmc_status_t status = list_roots_of(spectra.dtype, 2 * (bins - 1), (bins + 1) // 2,
                                              &roots)
    if status:
        return status
    cdef Untangling job = Untangling(spectra, roots.data, is_inverse)
    share_out(untangle_rows, &job, numel(spectra) // bins, numel(spectra) * UNTANGLING_COST)
    lmmc_tensor_destroy(&roots)
    return LMMC_STATUS_OK


cdef lmmc_status_t by_pairs(const lmmc_tensor_t *input, const lmmc_tensor_t *out,
                            Transform transform) noexcept nogil:
    """Pairs of real samples pass for half as many complex ones."""
    cdef int64_t length = transform.length, half = length // 2
    cdef lmmc_dtype_t paired = promote(out.dtype, LMMC_COMPLEX64)
    cdef Scope scope
    cdef lmmc_tensor_t *source = enter(&scope, 2)
    cdef lmmc_tensor_t *target = source + 1
    cdef lmmc_tensor_t view
    cdef lmmc_status_t status = (lmmc_tensor_alias(out, target) if is_contiguous(out) else
                                 new_rows(out, out.dtype, size_from_end(out, 0), False, target))
    transform.length = half
    if transform.is_inverse:
        status = (status or resized(input, paired, half + 1, source) or untangle(source, True)
                  or lmmc_tensor_reinterpret(target, paired, &view)
                  or transform_complex(source, &view, transform))
    else:
        transform.scale /= 2
        status = (status or (lmmc_tensor_alias(input, source)
                             if size_from_end(input, 0) == length and is_contiguous(input)
                             else resized(input, input.dtype, length, source))
                  or lmmc_tensor_reinterpret(source, paired, source)
                  or transform_complex(source, first_columns(target, half, &view), transform)
                  or untangle(target, False))
    return leave(&scope, status or lmmc_tensor_copy(target, out))


cdef lmmc_status_t as_complex(const lmmc_tensor_t *input, const lmmc_tensor_t *out,
                              Transform transform) noexcept nogil:
    """For real signals, at twice the work. An infinity meets no other, which would give NaN."""
    cdef int64_t length = transform.length, bins = length // 2 + 1
    cdef Scope scope
    cdef lmmc_tensor_t *whole = enter(&scope, 1)
    cdef lmmc_tensor_t half, mirror
    cdef lmmc_status_t status = resized(first_columns(input, bins if transform.is_inverse
                                                      else length,
                                                      &half), promote(out.dtype, LMMC_COMPLEX64),
                                        length, whole)
    if transform.is_inverse:
        status = (status or lmmc_tensor_slice(whole, -1, 1, length - bins + 1, 1, &half)
                  or lmmc_tensor_slice(whole, -1, length - 1, bins - 1, -1, &mirror)
                  or lmmc_unary_into(LMMC_OP_CONJ, &half, &mirror)
                  or drop_imaginary(whole, 0)
                  or drop_imaginary(whole, 0 if length % 2 else bins - 1))
    return leave(&scope, status or transform_complex(whole, whole, transform)
                 or lmmc_tensor_copy(first_columns(whole, size_from_end(out, 0), &half), out))


cdef lmmc_status_t drop_imaginary(const lmmc_tensor_t *spectra, int64_t frequency) noexcept nogil:
    cdef lmmc_tensor_t part
    return (lmmc_tensor_reinterpret(spectra, real_dtype(spectra.dtype), &part)
            or lmmc_tensor_select(&part, -1, 2 * frequency + 1, &part)
            or lmmc_tensor_fill(&part, 0))


cdef lmmc_status_t transform_rows(const lmmc_tensor_t *input, const lmmc_tensor_t *out,
                                  Transform transform) noexcept nogil:
    if input.dtype == out.dtype:
        return transform_complex(input, out, transform)
    cdef lmmc_status_t status = transform_short(input, out, transform)
    if status != LMMC_STATUS_NOT_IMPLEMENTED:
        return status
    return as_complex(input, out, transform) if transform.length % 2 else by_pairs(input, out,
                                                                                   transform)


cdef lmmc_status_t mend(const lmmc_tensor_t *input, const lmmc_tensor_t *out,
                        Transform transform) noexcept nogil:
    """Takes again each result that is not finite, with room for the sums on the way to it."""
    cdef double room = ldexp(1, 2 * ilogb(transform.length) + 4)
    cdef Scope scope
    cdef lmmc_tensor_t *shrunk = enter(&scope, 3)
    cdef lmmc_tensor_t *again = shrunk + 1
    cdef lmmc_tensor_t *is_kept = shrunk + 2
    cdef lmmc_tensor_t parts  # since a complex product would turn an infinity to NaN
    transform.scale *= room
    return leave(&scope, (
        resized(input, input.dtype, min(size_from_end(input, 0), transform.length), shrunk)
        or lmmc_tensor_reinterpret(shrunk, real_dtype(input.dtype), &parts)
        or lmmc_binary_number_into(LMMC_OP_DIV, &parts, room, &parts)
        or new_rows(out, out.dtype, size_from_end(out, 0), False, again)
        or (transform_complex(shrunk, again, transform) if input.dtype == out.dtype
            else as_complex(shrunk, again, transform))
        or lmmc_unary(LMMC_OP_ISFINITE, out, is_kept)
        or lmmc_ternary_into(LMMC_OP_WHERE, is_kept, out, again, out)))


cdef lmmc_status_t check_signals(const char *op, const lmmc_tensor_t *input, int64_t *axis,
                                 bint are_real, const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = (check_arguments(op, input, out) or check_on_host(op, input)
                                 or check_not_owning_input(op, input, out)
                                 or wrap_axis(op, axis, input.ndim, input.ndim))
    if status or (input.dtype if are_real else real_dtype(input.dtype)) in (LMMC_FLOAT32,
                                                                            LMMC_FLOAT64):
        return status
    return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s", op, name_of(input.dtype))


cdef lmmc_status_t fourier_transform(const char *op, const lmmc_tensor_t *input, int64_t axis,
                                     int64_t length, bint is_real, bint is_inverse, double scale,
                                     lmmc_tensor_t *out) noexcept nogil:
    cdef bint is_finite = True, from_real = is_real and not is_inverse
    cdef lmmc_status_t status = check_signals(op, input, &axis, from_real, out)
    if status or length < 1:
        return status or fail(LMMC_STATUS_INVALID_ARGUMENT,
                              "%s: cannot transform %ld points along axis %ld", op, length, axis)
    cdef Transform transform = Transform(length, is_inverse, scale, &is_finite)
    cdef lmmc_dtype_t paired = promote(input.dtype, LMMC_COMPLEX64)
    cdef Scope scope
    cdef lmmc_tensor_t *source = enter(&scope, 2)
    cdef lmmc_tensor_t *result = source + 1
    cdef lmmc_tensor_t rows = input[0]
    rows.dims[axis] = length // 2 + 1 if from_real else length
    status = allocate(op, real_dtype(paired) if is_real and is_inverse else paired,
                      lmmc_tensor_shape(&rows), numel(input) == 0, result)
    if not status and numel(input):
        status = ((lmmc_tensor_alias(input, source) if from_real or input.dtype == paired
                   else lmmc_tensor_cast(input, paired, source))
                  or lmmc_tensor_transpose(source, axis, -1, source)
                  or lmmc_tensor_transpose(result, axis, -1, &rows)
                  or transform_rows(source, &rows, transform)
                  or (LMMC_STATUS_OK if is_finite else mend(source, &rows, transform)))
    if not status:
        move_descriptor(out, result)
        result.flags = 0
    return leave(&scope, status)


cdef lmmc_status_t from_c(const char *op, const lmmc_tensor_t *x, int64_t length, int64_t axis,
                          bint is_real, bint is_inverse, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = check_signals(op, x, &axis, False, out)
    if not status and length == 0:
        length = 2 * (x.dims[axis] - 1) if is_real and is_inverse else x.dims[axis]
    return status or fourier_transform(op, x, axis, length, is_real, is_inverse,
                                       1.0 / length if is_inverse else 1, out)


cdef extern lmmc_status_t lmmc_fft(const lmmc_tensor_t *x, int64_t length, int64_t axis,
                                   lmmc_tensor_t *out) noexcept nogil:
    return from_c("fft", x, length, axis, False, False, out)


cdef extern lmmc_status_t lmmc_ifft(const lmmc_tensor_t *x, int64_t length, int64_t axis,
                                    lmmc_tensor_t *out) noexcept nogil:
    return from_c("ifft", x, length, axis, False, True, out)


cdef extern lmmc_status_t lmmc_rfft(const lmmc_tensor_t *x, int64_t length, int64_t axis,
                                    lmmc_tensor_t *out) noexcept nogil:
    return from_c("rfft", x, length, axis, True, False, out)


cdef extern lmmc_status_t lmmc_irfft(const lmmc_tensor_t *x, int64_t length, int64_t axis,
                                     lmmc_tensor_t *out) noexcept nogil:
    return from_c("irfft", x, length, axis, True, True, out)

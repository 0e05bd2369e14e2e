"""Complex transforms of any length, as batches of short ones."""
from libc.math cimport ilogb, sqrt

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport real_dtype
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.scope cimport Scope, enter, leave
from lmmc._core.tensor.shape cimport size_from_end
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._cpu.fft.short_signals cimport (
    GREATEST_PRIME, fft_tables, is_smooth, powers_t, transform_short,
)


cdef enum:
    LONGEST_FIRST_STEP = 1024


cdef lmmc_status_t list_powers(lmmc_dtype_t dtype, powers_t powers,
                               lmmc_tensor_t *out) noexcept nogil:
    powers.shift = (ilogb(powers.order) + 1) // 2
    cdef int64_t roots = (1LL << powers.shift) + (powers.order >> powers.shift) + 1
    cdef Storage *scratch = storage_new("fft", roots * sizeof(lmmc_complex_t), False)
    if scratch == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    cdef lmmc_status_t status = allocate("fft", dtype, LMMC_DIMS(powers.rows, powers.columns),
                                         False,
                                         out)
    if not status:
        powers.to, powers.scratch = out.data, scratch.begin
        fft_tables[<int>real_dtype(dtype)].list_powers(&powers)
    storage_release(scratch)
    return status


cdef lmmc_status_t list_roots_of(lmmc_dtype_t dtype, int64_t order, int64_t count,
                                 lmmc_tensor_t *out) noexcept nogil:
    return list_powers(dtype, powers_t(NULL, order, 1, count, False, False, 0, NULL), out)


cdef lmmc_status_t new_rows(const lmmc_tensor_t *like, lmmc_dtype_t dtype, int64_t length,
                            bint zeroed, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t layout = like[0]
    layout.dims[layout.ndim - 1] = length
    return allocate("fft", dtype, lmmc_dims(layout.dims, layout.ndim), zeroed, out)


cdef const lmmc_tensor_t *first_columns(const lmmc_tensor_t *rows, int64_t count,
                                        lmmc_tensor_t *out) noexcept nogil:
    lmmc_tensor_slice(rows, -1, 0, count, 1, out)
    return out


cdef lmmc_status_t resized(const lmmc_tensor_t *input, lmmc_dtype_t dtype, int64_t length,
                           lmmc_tensor_t *out) noexcept nogil:
    cdef int64_t given = size_from_end(input, 0)
    cdef lmmc_tensor_t source, target
    return (new_rows(input, dtype, length, given < length, out)
            or lmmc_tensor_copy(first_columns(input, length, &source),
                                first_columns(out, given, &target)))


cdef const lmmc_tensor_t *interleaved(const lmmc_tensor_t *rows, int64_t count, int64_t length,
                                      lmmc_tensor_t *out) noexcept nogil:
    """Each row as `count` signals, of which the first has every `count`-th element."""
    cdef int last = rows.ndim - 1
    lmmc_tensor_alias(rows, out)
    out.ndim, out.dims[last], out.dims[last + 1] = last + 2, count, length
    out.strides[last + 1] = out.strides[last] * count
    return out


cdef lmmc_status_t in_four_steps(const lmmc_tensor_t *input, const lmmc_tensor_t *out,
                                 Transform whole) noexcept nogil:
    """Cooley and Tukey's: transform a matrix's columns, twiddle it, and transform its rows."""
    cdef Transform first = whole, second = whole
    first.length, first.scale = min(<int64_t>sqrt(whole.length), LONGEST_FIRST_STEP), 1
    while whole.length % first.length:
        first.length -= 1
    second.length = whole.length // first.length
    cdef Scope scope
    cdef lmmc_tensor_t *padded = enter(&scope, 3)
    cdef lmmc_tensor_t *matrix = padded + 1
    cdef lmmc_tensor_t *twiddles = padded + 2
    cdef lmmc_tensor_t signals, view
    cdef lmmc_status_t status = (lmmc_tensor_alias(input, padded)
                                 if size_from_end(input, 0) >= whole.length
                                 else resized(input, input.dtype, whole.length, padded))
    if status:
        return leave(&scope, status)
    interleaved(padded, second.length, first.length, &signals)
    return leave(&scope, (
        new_rows(&signals, out.dtype, first.length, False, matrix)
        or list_powers(out.dtype, powers_t(NULL, whole.length, second.length - 1, first.length,
                                           False, whole.is_inverse, 0, NULL), twiddles)
        or transform_complex(&signals, matrix, first)
        or lmmc_tensor_slice(matrix, -2, 1, second.length, 1, &view)  # the first row's are all 1
        or lmmc_binary_into(LMMC_OP_MUL, &view, twiddles, &view)
        or lmmc_tensor_transpose(matrix, -2, -1, matrix)
        or transform_complex(matrix, interleaved(out, first.length, second.length, &view), second)))


cdef lmmc_status_t filter_of(const lmmc_tensor_t *chirp, Transform padded,
                             lmmc_tensor_t *out) noexcept nogil:
    """The spectrum of the chirp's conjugate, which runs both ways from 0 around a circle."""
    cdef lmmc_tensor_t forward, backward
    cdef int64_t length = chirp.dims[0]
    padded.scale = 1.0 / padded.length
    return (new_rows(chirp, chirp.dtype, padded.length, True, out)
            or lmmc_unary_into(LMMC_OP_CONJ, chirp, first_columns(out, length, &forward))
            or lmmc_tensor_slice(out, 0, 1, length, 1, &forward)
            or lmmc_tensor_slice(out, 0, -1, -length, -1, &backward)
            or lmmc_tensor_copy(&forward, &backward) or transform_complex(out, out, padded))


cdef lmmc_status_t by_convolution(const lmmc_tensor_t *input, const lmmc_tensor_t *out,
                                  Transform whole) noexcept nogil:
    """Bluestein's: times a chirp, convolved with its conjugate, and times the chirp again."""
    cdef Transform there = Transform(2 * whole.length - 1, False, 1, whole.is_finite)
    while not is_smooth(there.length, 5):
        there.length += 1
    cdef Transform back = Transform(there.length, True, whole.scale, whole.is_finite)
    cdef int64_t given = min(size_from_end(input, 0), whole.length)
    cdef Scope scope
    cdef lmmc_tensor_t *chirp = enter(&scope, 3)
    cdef lmmc_tensor_t *filter = chirp + 1
    cdef lmmc_tensor_t *work = chirp + 2
    cdef lmmc_tensor_t a, b, c
    return leave(&scope, (
        list_powers(out.dtype, powers_t(NULL, 2 * whole.length, 1, whole.length, True,
                                        whole.is_inverse, 0, NULL), chirp)
        or lmmc_tensor_select(chirp, 0, 0, chirp) or filter_of(chirp, there, filter)
        or new_rows(out, out.dtype, there.length, True, work)
        or lmmc_binary_into(LMMC_OP_MUL, first_columns(input, given, &a),
                            first_columns(chirp, given, &b), first_columns(work, given, &c))
        or transform_complex(work, work, there) or lmmc_binary_into(LMMC_OP_MUL, work, filter, work)
        or transform_complex(work, work, back)
        or lmmc_binary_into(LMMC_OP_MUL, first_columns(work, whole.length, &a), chirp, out)))


cdef lmmc_status_t transform_complex(const lmmc_tensor_t *input, const lmmc_tensor_t *out,
                                     Transform transform) noexcept nogil:
    cdef lmmc_status_t status = transform_short(input, out, transform)
    cdef lmmc_tensor_t source, target
    cdef int64_t i
    if status != LMMC_STATUS_NOT_IMPLEMENTED:
        return status
    if not is_smooth(transform.length, GREATEST_PRIME):
        return by_convolution(input, out, transform)
    if out.ndim < LMMC_MAX_RANK:
        return in_four_steps(input, out, transform)
    status = LMMC_STATUS_OK
    for i in range(out.dims[0]):  # to make room for another axis
        status = (status or lmmc_tensor_select(input, 0, i, &source)
                  or lmmc_tensor_select(out, 0, i, &target)
                  or transform_complex(&source, &target, transform))
    return status

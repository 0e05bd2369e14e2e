"""Filling the elements under a mask or on one side of a diagonal, and listing the latter."""
from libc.stdint cimport INT32_MAX, INT64_MAX, int64_t
from libc.string cimport memset

from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.device cimport DEVICE_META
from lmmc._core.tensor.shape cimport numel
from lmmc._core.types cimport *
from lmmc._ops.indexing.gather cimport renamed
from lmmc._tensor.arguments cimport parse_device, parse_int
from lmmc._tensor.dispatch.calls cimport allocate, allocate_on, copy, dispatch, on_device, start
from lmmc._tensor.dtypes cimport dtype_object, parse_dtype
from lmmc._tensor.indexing cimport parse_fill
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import Error, invalid, mismatch, unsupported
from lmmc._ops._framework.outputs import write_back
from lmmc._ops._framework.registry import function, function_and_method, method


cdef Tensor filled(const char *op, Tensor input, Tensor mask, value, Tensor out):
    cdef Tensor fill = parse_fill(op, value, live(op, input).dtype)
    cdef Call call
    start(&call, LMMC_OP_WHERE)
    call.inputs[0], call.inputs[1] = &mask.descriptor, &fill.descriptor
    call.inputs[2] = &input.descriptor
    call.keeps_order = False
    if out is input and numel(&input.descriptor) == 0:  # which `dispatch` would resize to fit
        return write_back(op.decode(), input, filled(op, input, mask, fill, None))
    try:
        return dispatch(&call, input, out)
    except Error as fault:
        raise renamed(op.decode(), fault) from None


@function_and_method
def masked_fill(Tensor input not None, Tensor mask not None, value: Number | Tensor) -> Tensor:
    """The input with a value wherever the mask holds. The two broadcast."""
    return filled("masked_fill", input, mask, value, None)


@method
def masked_fill_(Tensor input not None, Tensor mask not None, value: Number | Tensor) -> Tensor:
    """`masked_fill`, in place."""
    return filled("masked_fill_", input, mask, value, input)


cdef Tensor beyond_diagonal(const char *op, int64_t rows, int64_t columns, int64_t diagonal,
                            bint above, lmmc_device_t device):
    """A mask whose rows are windows onto one vector, each a step before the last."""
    cdef int64_t length = rows + columns
    cdef Tensor mask = allocate(op, LMMC_BOOL, lmmc_dims(&length, 1), False)
    cdef char *flags = <char *>mask.descriptor.data  # diagonal d is at rows + d
    cdef int64_t edge = min(rows + min(max(diagonal, -rows), columns) + above, length)
    memset(flags, not above, edge)
    memset(flags + edge, above, length - edge)
    return on_device(mask, device).as_strided((rows, columns), (-1, 1), rows)


cdef Tensor triangle(const char *op, Tensor input, diagonal, bint is_lower, Tensor out):
    cdef int64_t offset = parse_int(op, diagonal)
    cdef const lmmc_tensor_t *tensor = live(op, input)
    if tensor.ndim < 2:
        raise mismatch(f"{op.decode()}: needs at least 2 axes, not shape {tuple(input.shape)}")
    cdef int64_t rows = tensor.dims[tensor.ndim - 2], columns = tensor.dims[tensor.ndim - 1]
    if numel(tensor) == 0:
        rows = columns = 1
    mask = beyond_diagonal(op, rows, columns, offset, is_lower, input.descriptor.device)
    return filled(op, input, mask, False, out)


@function_and_method
def tril(Tensor input not None, diagonal: int = 0, *, Tensor out: Tensor | None = None) -> Tensor:
    """The matrices on the last two axes, with zeros above a diagonal."""
    return triangle("tril", input, diagonal, True, out)


@method
def tril_(Tensor input not None, diagonal: int = 0) -> Tensor:
    """`tril`, in place."""
    return triangle("tril_", input, diagonal, True, input)


@function_and_method
def triu(Tensor input not None, diagonal: int = 0, *, Tensor out: Tensor | None = None) -> Tensor:
    """The matrices on the last two axes, with zeros below a diagonal."""
    return triangle("triu", input, diagonal, False, out)


@method
def triu_(Tensor input not None, diagonal: int = 0) -> Tensor:
    """`triu`, in place."""
    return triangle("triu_", input, diagonal, False, input)


ctypedef struct Triangle:
    int64_t first, end  # of the rows that are not empty
    int64_t columns, diagonal
    bint is_lower


cdef void list_triangle(Triangle shape, int64_t *rows, int64_t *columns) noexcept nogil:
    cdef int64_t i, row, left, width
    for row in range(shape.first, shape.end):
        left = 0 if shape.is_lower else max(row + shape.diagonal, 0)
        width = (min(row + shape.diagonal + 1, shape.columns) if shape.is_lower
                 else shape.columns - left)
        for i in range(width):
            rows[i], columns[i] = row, left + i
        rows, columns = rows + width, columns + width


cdef object count_lower(rows, columns, diagonal):
    """A whole triangle, less the corners that stick out. Python's ints do not overflow."""
    sides = rows + diagonal, diagonal, rows + diagonal - columns, diagonal - columns
    whole, top, right, both = [max(side, 0) * (side + 1) // 2 for side in sides]
    return whole - top - right + both


cdef Tensor triangle_indices(const char *op, row, col, offset, dtype, device, bint is_lower):
    cdef int64_t rows = parse_int(op, row), columns = parse_int(op, col)
    cdef int64_t diagonal = parse_int(op, offset)
    cdef lmmc_dtype_t wanted = parse_dtype(dtype, LMMC_INT64)
    cdef int64_t dims[2]
    cdef lmmc_device_t place = parse_device(device, LMMC_DEVICE_CPU)
    if rows < 0 or columns < 0:
        raise invalid(f"{op.decode()}: shape {(rows, columns)} has a negative size")
    if wanted != LMMC_INT64 and wanted != LMMC_INT32:
        raise unsupported(op.decode(), dtype_object(wanted))
    if max(rows, columns) > (INT32_MAX if wanted == LMMC_INT32 else INT64_MAX // 2):
        raise invalid(f"{op.decode()}: shape {(rows, columns)} is too large")
    diagonal = min(max(diagonal, -rows), columns)
    count = (count_lower(rows, columns, diagonal) if is_lower
             else count_lower(columns, rows, -diagonal))
    dims[0], dims[1] = 2, min(count, INT64_MAX)
    if place == DEVICE_META:
        return allocate_on(op, place, wanted, lmmc_dims(dims, 2), False)
    cdef Tensor result = allocate(op, LMMC_INT64, lmmc_dims(dims, 2), False)
    cdef int64_t *listed = <int64_t *>result.descriptor.data
    cdef Triangle shape = Triangle(max(-diagonal, 0) if is_lower else 0,
                                   rows if is_lower else min(columns - diagonal, rows),
                                   columns, diagonal, is_lower)
    if count:
        with nogil:
            list_triangle(shape, listed, listed + dims[1])
    return on_device(result if wanted == LMMC_INT64 else copy(result, wanted, False), place)


@function
def tril_indices(row: int, col: int, offset: int = 0, *, dtype: DType | None = None,
                 device: Device | None = None) -> Tensor:
    """The row and the column, as two rows, of each element that `tril` keeps."""
    return triangle_indices("tril_indices", row, col, offset, dtype, device, True)


@function
def triu_indices(row: int, col: int, offset: int = 0, *, dtype: DType | None = None,
                 device: Device | None = None) -> Tensor:
    """The row and the column, as two rows, of each element that `triu` keeps."""
    return triangle_indices("triu_indices", row, col, offset, dtype, device, False)

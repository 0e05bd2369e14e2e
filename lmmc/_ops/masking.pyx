"""Replacing the elements under a mask, or on one side of a diagonal, by a single value."""
from libc.stdint cimport int64_t
from libc.string cimport memset

from lmmc._core.api cimport *
from lmmc._core.call cimport Call
from lmmc._core.shape cimport numel
from lmmc._ops.gathering cimport renamed
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch cimport allocate, dispatch, start
from lmmc._tensor.indexing cimport parse_fill
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import Error, mismatch
from lmmc._ops.outputs import write_back
from lmmc._ops.registry import function_and_method, method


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
                            bint above):
    """A mask whose rows are windows onto one vector, each a step before the last."""
    cdef int64_t length = rows + columns
    cdef Tensor mask = allocate(op, LMMC_BOOL, lmmc_dims(&length, 1), False)
    cdef char *flags = <char *>mask.descriptor.data  # diagonal d is at rows + d
    cdef int64_t edge = min(rows + min(max(diagonal, -rows), columns) + above, length)
    memset(flags, not above, edge)
    memset(flags + edge, above, length - edge)
    return mask.as_strided((rows, columns), (-1, 1), rows)


cdef Tensor triangle(const char *op, Tensor input, diagonal, bint is_lower, Tensor out):
    cdef int64_t offset = parse_int(op, diagonal)
    cdef const lmmc_tensor_t *tensor = live(op, input)
    if tensor.ndim < 2:
        raise mismatch(f"{op.decode()}: needs at least 2 axes, not shape {tuple(input.shape)}")
    cdef int64_t rows = tensor.dims[tensor.ndim - 2], columns = tensor.dims[tensor.ndim - 1]
    if numel(tensor) == 0:
        rows = columns = 1
    return filled(op, input, beyond_diagonal(op, rows, columns, offset, is_lower), False, out)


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

"""Whether two tensors are equal, or nearly."""
from libc.stdint cimport int64_t

from lmmc._core.tensor.shape cimport has_shape, magnitude, numel
from lmmc._core.types cimport *
from lmmc._tensor.dispatch.calls cimport binary, dispatch_mixed, fetched, reduce
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import invalid, wrong_type
from lmmc._ops._framework.checks import as_number
from lmmc._ops._framework.registry import function_and_method


cdef enum:
    FIRST_SLAB = 1024  # elements
    SLAB_GROWTH = 32


cdef Tensor close(str op, input, other, rtol, atol, bint equal_nan):
    rtol, atol = as_number(op, rtol), as_number(op, atol)
    for tolerance in (rtol, atol):
        if isinstance(tolerance, complex):
            raise wrong_type(op, "a real number as tolerance", tolerance)
        if not tolerance >= 0:
            raise invalid(f"{op}: a tolerance must be at least 0, not {tolerance}")
    return dispatch_mixed(LMMC_OP_ISCLOSE_OR_NAN if equal_nan else LMMC_OP_ISCLOSE,
                          [input, other, rtol, atol], None)


cdef bint all_hold(Tensor mask) except -1:
    if numel(&mask.descriptor) == 0:
        return True
    cdef Tensor least = reduce(LMMC_OP_AMIN, mask, None, False, LMMC_DTYPE_NONE, None)
    least = fetched("all", least)
    return (<const char *>least.descriptor.data)[0] != 0


cdef int outermost_axis(const lmmc_tensor_t *tensor) noexcept:
    cdef int axis, outermost = 0
    for axis in range(1, tensor.ndim):
        if tensor.dims[outermost] == 1 or (tensor.dims[axis] > 1 and magnitude(
                tensor.strides[axis]) > magnitude(tensor.strides[outermost])):
            outermost = axis
    return outermost


@function_and_method
def isclose(input: Operand, other: Operand, rtol: float = 1e-05, atol: float = 1e-08,
            equal_nan: bool = False) -> Tensor:
    """Whether each pair is equal, or finitely apart by at most atol + rtol * abs(other)."""
    return close("isclose", input, other, rtol, atol, equal_nan)


@function_and_method
def allclose(input: Operand, other: Operand, rtol: float = 1e-05, atol: float = 1e-08,
             equal_nan: bool = False) -> bool:
    """Whether `isclose` holds everywhere."""
    return all_hold(close("allclose", input, other, rtol, atol, equal_nan))


@function_and_method
def equal(Tensor input not None, Tensor other not None) -> bool:
    """Whether the shapes and all the values are equal. NaN equals nothing."""
    cdef const lmmc_tensor_t *tensor = live("equal", input)
    if not has_shape(live("equal", other), tensor.ndim, tensor.dims):
        return False
    if numel(tensor) <= FIRST_SLAB:
        return all_hold(binary(LMMC_OP_EQ, input, other, None))

    # Tensors that differ usually do so early, so the slabs start small.
    cdef int axis = outermost_axis(tensor)
    cdef int64_t start = 0, size = tensor.dims[axis]
    cdef int64_t length = max(FIRST_SLAB // (numel(tensor) // size), 1)
    while start < size:
        slab = (slice(None),) * axis + (slice(start, start + length),)
        if not all_hold(binary(LMMC_OP_EQ, input[slab], other[slab], None)):
            return False
        start, length = start + length, length * SLAB_GROWTH
    return True

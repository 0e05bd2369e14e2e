"""Complex tensors as their real and imaginary parts, and back, over the same memory."""
from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, kind_of, real_dtype
from lmmc._core.tensor.shape cimport itemsize
from lmmc._tensor.dispatch.calls cimport finish_view
from lmmc._tensor.indexing cimport set_item
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor

from lmmc._errors import error, mismatch, unsupported
from lmmc._ops._framework.registry import attribute, function


cdef lmmc_tensor_t *complex_only(const char *op, Tensor input) except NULL:
    if kind_of(live(op, input).dtype) != KIND_COMPLEX:
        raise unsupported(op.decode(), input.dtype)
    return &input.descriptor


cdef Tensor part(const char *op, Tensor input, bint imaginary):
    cdef Tensor result = new_tensor(input)
    cdef lmmc_tensor_t *view = &result.descriptor
    cdef int axis
    lmmc_tensor_alias(complex_only(op, input), view)
    view.dtype = real_dtype(view.dtype)
    view.data = <char *>view.data + imaginary * itemsize(view)
    for axis in range(view.ndim):
        view.strides[axis] *= 2
    return finish_view(result, input, LMMC_STATUS_OK)


cdef Tensor real_part(Tensor input):
    is_complex = kind_of(live("real", input).dtype) == KIND_COMPLEX
    return part("real", input, False) if is_complex else input


@function.named("real")
def real_of(Tensor input not None) -> Tensor:
    """A view of the real parts. A real tensor is its own."""
    return real_part(input)


@function.named("imag")
def imag_of(Tensor input not None) -> Tensor:
    """A view of a complex tensor's imaginary parts."""
    return part("imag", input, True)


@attribute
def real(Tensor input not None) -> Tensor:
    """`lmmc.real`. Assigning to it writes the real parts."""
    return real_part(input)


@attribute
def imag(Tensor input not None) -> Tensor:
    """`lmmc.imag`. Assigning to it writes the imaginary parts."""
    return part("imag", input, True)


def set_real(Tensor input not None, value):
    set_item(real_part(input), Ellipsis, value)


def set_imag(Tensor input not None, value):
    set_item(part("imag", input, True), Ellipsis, value)


setattr(Tensor, "real", property(real, set_real))
setattr(Tensor, "imag", property(imag, set_imag))


@function
def view_as_real(Tensor input not None) -> Tensor:
    """A complex tensor as pairs of real and imaginary parts, along a new last axis."""
    cdef Tensor result = new_tensor(input)
    cdef lmmc_tensor_t *view = &result.descriptor
    check(lmmc_tensor_unsqueeze(complex_only("view_as_real", input), -1, view))
    return finish_view(result, input, lmmc_tensor_reinterpret(view, real_dtype(view.dtype), view))


@function
def view_as_complex(Tensor input not None) -> Tensor:
    """Adjacent float32 or float64 pairs along the last axis, as complex numbers."""
    cdef Tensor result = new_tensor(input)
    cdef lmmc_tensor_t *pairs = live("view_as_complex", input)
    cdef lmmc_tensor_t *view = &result.descriptor
    if pairs.dtype != LMMC_FLOAT32 and pairs.dtype != LMMC_FLOAT64:
        raise unsupported("view_as_complex", input.dtype)
    if pairs.ndim == 0 or pairs.dims[pairs.ndim - 1] != 2:
        raise mismatch(f"view_as_complex: shape {tuple(input.shape)} does not end in 2")
    if lmmc_tensor_reinterpret(
            pairs, LMMC_COMPLEX64 if pairs.dtype == LMMC_FLOAT32 else LMMC_COMPLEX128, view):
        raise error(LMMC_STATUS_NEEDS_COPY, "view_as_complex: needs a last stride of 1 and even "
                                            f"ones before it, not {input.stride()}")
    return finish_view(result, input, lmmc_tensor_select(view, -1, 0, view))

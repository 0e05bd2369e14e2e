"""Sharing memory with NumPy and other libraries."""
from lmmc._core.types cimport *
from lmmc._tensor.buffers cimport import_buffer
from lmmc._tensor.dispatch cimport alias
from lmmc._tensor.numbers cimport is_ndarray
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import error, wrong_type
from lmmc._ops.registry import function, method


@function
def from_numpy(ndarray: Array) -> Tensor:
    """A tensor over the array's memory, read-only if the array is. It keeps the array alive."""
    if not is_ndarray(ndarray):
        raise wrong_type("from_numpy", "a NumPy array", ndarray)
    return import_buffer(ndarray, False)


@method.named("numpy")
def to_numpy(Tensor input not None, *, force: bool = False) -> Array:
    """A NumPy array over the tensor's memory, which it keeps alive. bfloat16 needs ml_dtypes."""
    import numpy
    if input.descriptor.dtype != LMMC_BFLOAT16:
        return numpy.asarray(memoryview(input))
    try:
        import ml_dtypes
    except ImportError:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE, "numpy: NumPy has no bfloat16; install "
                                                   "ml_dtypes, or call float() first") from None
    cdef Tensor bits = alias(input)
    bits.descriptor.dtype = LMMC_UINT16
    return numpy.asarray(memoryview(bits)).view(ml_dtypes.bfloat16)

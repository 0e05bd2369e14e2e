"""The engine's Fourier transform along one axis, from which the others are made."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._cpu.fft.fft cimport fourier_transform
from lmmc._tensor.dispatch.watching cimport readable
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, new_tensor

from lmmc._ops._framework.through_host import count_host_op
from lmmc._ops.interop.numpy_dtypes import COMPLEX_OF, REAL_OF


cdef Tensor elsewhere(str name, Tensor input, axis, length, scale):
    if not input.is_meta:
        count_host_op(f"fft.{name}", input)
        return transform(name, input.cpu(), axis, length, scale).to(input.device)
    shape = list(input.shape)
    shape[axis] = length // 2 + 1 if name == "rfft" else length
    return input.new_empty(shape, dtype=(REAL_OF if name == "irfft" else COMPLEX_OF)[input.dtype])


def transform(name: str, Tensor input not None, axis: int, length: int, scale: float) -> Tensor:
    """Of "fft", "ifft", "rfft" or "irfft": `scale` times the sums over `length` points."""
    if input.descriptor.device != LMMC_DEVICE_CPU:
        return elsewhere(name, input, axis, length, scale)
    cdef int64_t along = axis, points = length
    cdef bint is_real = "r" in name, is_inverse = "i" in name
    cdef double factor = scale
    cdef Tensor result = new_tensor(None)
    cdef lmmc_tensor_t held
    cdef lmmc_status_t status
    lmmc_tensor_alias(readable("fft", input), &held)
    lmmc_tensor_retain(&held)
    with nogil:
        status = fourier_transform("fft", &held, along, points, is_real, is_inverse, factor,
                                   &result.descriptor)
    lmmc_tensor_destroy(&held)
    check(status)
    return result

"""The native Fourier transform, which takes only batches of short signals."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport real_dtype
from lmmc._core.tensor.shape cimport has_shape
from lmmc._cpu.fft.fft cimport transform_rows
from lmmc._tensor.dispatch.watching cimport readable
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live


cdef bint fit_together(const lmmc_tensor_t *input, const lmmc_tensor_t *out, int64_t length,
                       bint is_inverse) noexcept:
    """The caller has seen to it, unless another thread has since reshaped the input."""
    cdef lmmc_dtype_t real = real_dtype(out.dtype)
    cdef lmmc_tensor_t batch = input[0]
    batch.ndim -= 1
    return (has_shape(&batch, out.ndim - 1, out.dims) and real_dtype(input.dtype) == real
            and (input.dtype if is_inverse else out.dtype) != real  # a spectrum is complex
            and out.dims[out.ndim - 1] == (length // 2 + 1 if input.dtype == real else length))


def try_transform(Tensor input not None, Tensor out not None, length: int, is_inverse: bool,
                  scale: float) -> bool | None:
    """Fills the new tensor with the transform of each row, and says whether all is finite.

    It gives None if the kernels do not suit the rows.
    """
    cdef int64_t points = length
    cdef bint inverts = is_inverse, is_finite = True
    cdef double factor = scale
    cdef lmmc_tensor_t held
    cdef lmmc_status_t status
    lmmc_tensor_alias(readable("fft", input), &held)
    if not fit_together(&held, live("fft", out), points, inverts):
        return None
    lmmc_tensor_retain(&held)
    with nogil:
        status = transform_rows(&held, &out.descriptor, points, inverts, factor, &is_finite)
    lmmc_tensor_destroy(&held)
    if status == LMMC_STATUS_NOT_IMPLEMENTED:
        return None
    check(status)
    return is_finite

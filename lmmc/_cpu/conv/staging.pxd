from libc.stdint cimport int64_t

from lmmc._core.ops.conv_options cimport Slide
from lmmc._core.tensor.dtypes cimport Scalar
from lmmc._core.types cimport lmmc_dtype_t
from lmmc._cpu.conv.images cimport Region
from lmmc._cpu.conv.kernels cimport images_t


# Along one axis, taps `period` apart read the same inputs, `shift` windows later.
ctypedef struct Phases:
    int64_t period, shift


ctypedef struct Staging:
    Slide slides[2]
    Phases phases[2]
    Scalar padding  # its value, at first zero
    images_t layout  # of one subimage, without an address
    int64_t subimage_bytes, bytes


cdef extern nogil:
    Phases phases_of(Slide slide) noexcept
    # For regions of windows no larger than `extents`.
    Staging plan_staging(const Slide *slides, lmmc_dtype_t dtype, const int64_t *extents) noexcept
    # The offset of each tap of the first few channels, in the order of a dense weight.
    void list_taps(const Staging *staging, int64_t channels, int64_t *offsets) noexcept
    void stage_input(const Staging *staging, char *buffer, const images_t *input,
                     const Region *windows) noexcept

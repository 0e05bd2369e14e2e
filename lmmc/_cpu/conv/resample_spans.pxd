from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._cpu.conv.kernels cimport span_t


cdef extern nogil:
    # For one axis (`side` 0 or 1) of a resampling call that reads `inputs` and writes `outputs`.
    int64_t spans_bytes(const Call *call, int64_t inputs, int64_t outputs) noexcept
    # A span for each output, in that much memory. Neither end of a span ever moves backwards.
    const span_t *list_spans(const Call *call, int side, int64_t inputs, int64_t outputs,
                             char *memory) noexcept

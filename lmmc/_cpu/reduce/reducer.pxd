# The kernels that reduce. Their header documents them.
from libc.stdint cimport int64_t

from lmmc._core.ops.facts cimport OP_COUNT
from lmmc._core.tensor.dtypes cimport DTYPE_COUNT
from lmmc._core.types cimport lmmc_dtype_t


cdef extern from "_cpu/kernels.h" nogil:
    enum:
        MOST_PLANES

    ctypedef struct totals_t:
        char *value
        int64_t plane_bytes, count
        double parameter

    ctypedef struct batch_t:
        const char *data
        int64_t stride, outputs, length, first_index
        const void *weights

    ctypedef struct reducer_t:
        lmmc_dtype_t value_dtype
        int planes, entry_size
        void (*start)(totals_t totals, int64_t outputs) noexcept nogil
        void (*add_rows)(totals_t totals, const batch_t *batch) noexcept nogil
        void (*add_columns)(totals_t totals, const batch_t *batch) noexcept nogil
        void (*merge)(totals_t totals, totals_t later, int64_t outputs) noexcept nogil
        void (*finish)(totals_t totals, int64_t outputs) noexcept nogil

    const reducer_t *reducers "active_kernels->reducers"[OP_COUNT][DTYPE_COUNT]

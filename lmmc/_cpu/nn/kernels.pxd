# What the files of this family share. The kernels' header documents its part.
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.dtypes cimport kind_of, name_of
from lmmc._cpu.kernels cimport DTYPE_COUNT, KIND_FLOAT, OPS, fail, tile_t
from lmmc._core.types cimport *


cdef extern from "_cpu/kernels.h" nogil:
    ctypedef struct norm_rows_t:
        tile_t input "in"
        tile_t out
        const void *weight
        const void *bias
        int64_t rows, length
        double eps
        bint centres

    ctypedef struct attention_step_t:
        const void *queries
        const void *mask
        void *scores
        void *peaks
        void *totals
        void *sums
        tile_t keys, values
        int64_t count, depth, width, horizon
        double scale
        bint mask_selects

    ctypedef struct attender_t:
        void (*attend_one)(const attention_step_t *step) noexcept nogil
        void (*attend_several)(const attention_step_t *step) noexcept nogil
        void (*finish)(const attention_step_t *step, int64_t queries) noexcept nogil

    ctypedef void (*normalizer_t)(const norm_rows_t *rows) noexcept nogil

    normalizer_t normalizers "active_kernels->layer->normalize"[DTYPE_COUNT]
    const attender_t *attenders "active_kernels->layer->attenders"[DTYPE_COUNT]


cdef extern nogil:
    # Each sets the result's dtype and shape, and the work.
    lmmc_status_t infer_norm(Call *call) noexcept
    lmmc_status_t infer_attention(Call *call) noexcept
    lmmc_status_t infer_embedding(Call *call) noexcept
    lmmc_status_t infer_nll(Call *call) noexcept

    lmmc_status_t run_norm(const Call *call, const lmmc_tensor_t *out) noexcept
    lmmc_status_t run_attention(const Call *call, const lmmc_tensor_t *out) noexcept
    lmmc_status_t run_embedding(const Call *call, const lmmc_tensor_t *out) noexcept
    lmmc_status_t run_nll(const Call *call, const lmmc_tensor_t *out) noexcept


cdef inline lmmc_status_t check_floating(const Call *call, int position,
                                         const char *role) noexcept nogil:
    """Refuses an operand that is neither absent nor floating."""
    if call.numbers >> position & 1 or kind_of(call.inputs[position].dtype) == KIND_FLOAT:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: the %s must be floating, not %s",
                OPS[<int>call.op].name, role, name_of(call.inputs[position].dtype))

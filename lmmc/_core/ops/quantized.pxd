from libc.stdint cimport int64_t, uint16_t

from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport op_facts_t
from lmmc._core.tensor.shape cimport ceil_div
from lmmc._core.types cimport LMMC_QUANTIZED_FP4, LMMC_QUANTIZED_INT4, lmmc_status_t


cdef extern from "_core/ops/quantized.h" nogil:
    enum:
        STRIP_ROWS, WORD_BYTES


ctypedef struct Matrix:
    char *codes
    uint16_t *scales
    int format
    int64_t rows, columns, group_size
    int64_t per_word, words, groups  # the last two in each row


cdef extern nogil:
    lmmc_status_t infer_quantized(Call *call, const op_facts_t *facts) noexcept


cdef inline Matrix matrix_of(const Call *call, void *codes, void *scales) noexcept nogil:
    cdef int format = call.attrs.quantized.format
    cdef int64_t columns = call.attrs.quantized.columns
    cdef int64_t group_size = min(call.attrs.quantized.group_size, max(columns, 1))
    cdef int64_t per_word = 8 if format in (LMMC_QUANTIZED_INT4, LMMC_QUANTIZED_FP4) else 4
    return Matrix(<char *>codes, <uint16_t *>scales, format, call.attrs.quantized.rows, columns,
                  group_size, per_word, ceil_div(columns, per_word), ceil_div(columns, group_size))

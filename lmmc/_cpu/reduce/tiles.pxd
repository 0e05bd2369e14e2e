from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport KIND_INTEGER, kind_of, size_of
from lmmc._core.tensor.iterator cimport Iter
from lmmc._core.types cimport LMMC_OP_MEAN, lmmc_dtype_t, lmmc_op_t, lmmc_status_t
from lmmc._cpu.kernels cimport loop_t
from lmmc._cpu.reduce.reducer cimport reducer_t, totals_t


cdef enum:
    UNSTAGED_TILE = 16384  # elements


# The operands of both plans. Only a sum of products has the last.
cdef enum:
    OUTPUT, INPUT, WEIGHTS


ctypedef struct Reduction:
    lmmc_op_t op
    lmmc_dtype_t compute
    lmmc_dtype_t dtypes[3]  # as stored
    Iter kept  # leads to each output, and to the first of its inputs
    Iter reduced  # leads from there over the rest; its data pointers need not be set


# Computes elements of a dense input that has no memory: `count`, from the one at `place`.
ctypedef struct Source:
    void (*compute)(const Source *source, char *to, const char *place, int64_t count) noexcept nogil
    int64_t cost


ctypedef struct Method:
    const reducer_t *reducer
    lmmc_dtype_t compute  # in which the elements are read
    loop_t magnitudes  # if not null, the reducer gets |x|
    double parameter
    bint is_sum  # its column kernel also suits a few outputs whose elements alternate
    int64_t repeats  # of each term of a sum, along axes that the iterator leaves out
    const Source *source  # if not null, of the input


cdef extern nogil:
    lmmc_status_t reduce_by_method(Reduction *reduction, Method method) noexcept
    lmmc_status_t reduce_by_iter(Reduction *reduction) noexcept  # by the op's own reducer


cdef inline void finish_totals(lmmc_op_t op, const Method *method, totals_t totals,
                               int64_t outputs) noexcept nogil:
    cdef lmmc_dtype_t dtype = method.reducer.value_dtype
    cdef int64_t i, values = outputs * size_of(dtype) // 8
    method.reducer.finish(totals, outputs)
    if op == LMMC_OP_MEAN:
        for i in range(values):
            (<double *>totals.value)[i] /= totals.count
    elif method.repeats > 1:
        for i in range(values):
            if kind_of(dtype) == KIND_INTEGER:
                (<int64_t *>totals.value)[i] *= method.repeats
            else:
                (<double *>totals.value)[i] *= method.repeats

from lmmc.capi cimport *


cdef void smooth_lines(lmmc_iter_t *starts, int64_t length, int64_t stride,
                       double weight) noexcept nogil:
    cdef int64_t i
    cdef double *line
    while lmmc_iter_next(starts):
        for i in range(starts.count):
            line = <double *>(starts.data[0] + i * starts.strides[0])
            for _ in range(1, length):
                line[stride] = weight * line[stride] + (1 - weight) * line[0]
                line += stride


def moving_average(values, double weight, int dim=-1):
    """The exponential moving average along `dim`, which is not empty, as a float64 Tensor.

    `values` is a Tensor, an ndarray, or any buffer or DLPack exporter. Each result is `weight`
    parts of its own value and `1 - weight` parts of the result before it.
    """
    cdef lmmc_tensor_t source, result, first
    cdef const lmmc_tensor_t *operand = &first
    cdef lmmc_iter_t starts
    lmmc_from_object(values, &source)
    try:
        with nogil:
            lmmc_check(lmmc_tensor_cast(&source, LMMC_FLOAT64, &result))
    finally:
        lmmc_tensor_destroy(&source)
    try:
        with nogil:
            lmmc_check(lmmc_tensor_select(&result, dim, 0, &first))  # this checks `dim`
            lmmc_check(lmmc_iter_init(&operand, 1, LMMC_ORDER_MEMORY, &starts))
            if dim < 0:
                dim += result.ndim
            smooth_lines(&starts, result.dims[dim], result.strides[dim], weight)
        return lmmc_to_object(&result)
    finally:
        lmmc_tensor_destroy(&result)  # does nothing once the Tensor has taken it

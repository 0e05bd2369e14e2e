"""A user of `lmmc.typed`, for test_typed.py and test_kernels.py."""
from cython.parallel cimport prange

from lmmc.typed cimport *

ctypedef fused number:
    int32_t
    float
    double


def add_rows(a, b, target):
    x, y, z = ConstFloat32(a, 2), ConstInt16(b, 1), Float32(target, 2)
    cdef int64_t i, j
    with nogil:
        for i in range(x.tensor.dims[0]):
            for j in range(x.tensor.dims[1]):
                z.row(i)[j] = x.row(i)[j] + y.row()[j]


def element(source, int64_t i, int64_t j, int64_t k, int64_t last):
    x = ConstUInt8(source, 4)
    return x.row(i, j, k)[last], x.row(i, j)[last]


def held(*arguments, **options):
    return Owner(*arguments, **options).to_object()


def product(a, b):
    x, y, z = Owner(a), Owner(b, dtype=LMMC_FLOAT64), Owner()
    with nogil:
        lmmc_check(lmmc_matmul(&x.tensor, &y.tensor, &z.tensor))
    return z.to_object()


def zero_first(source, bint declares):
    x = Owner(source)
    (<char *>x.tensor.data)[3] = 0
    if declares:
        lmmc_tensor_mark_written(&x.tensor)


def fill_rows(target):
    """Each row gets its number, from the second column on."""
    x = Float32(target, 2)
    cdef lmmc_tensor_t line, tail
    cdef int64_t i
    for i in prange(x.tensor.dims[0], nogil=True, num_threads=4):
        line = lmmc_tensor_selected(&x.tensor, 0, i)
        tail = lmmc_tensor_sliced(&line, 0, 1, line.dims[0], 1)
        lmmc_check(lmmc_tensor_fill(&tail, i))


cdef lmmc_status_t invert(void *context, int64_t begin, int64_t end) noexcept nogil:
    values = <double *>context
    for i in range(begin, end):
        if values[i] == 0:
            return lmmc_set_error(LMMC_STATUS_DIVISION_BY_ZERO, "invert: 100% zero")
        values[i] = 1 / values[i]
    return LMMC_STATUS_OK


def invert_all(target):
    x = Float64(target, contiguous=True)
    with nogil:
        lmmc_check(lmmc_parallel_for(lmmc_tensor_numel(&x.tensor), 100, invert, x.row()))


cdef lmmc_status_t weighted_sum(number **operands, const int64_t *sizes) noexcept nogil:
    """It writes before it reads, which would show if the result shared an input's memory."""
    for i in range(sizes[0]):
        operands[2][i] = 0
        operands[2][i] += operands[0][i] + 2 * operands[1][i]
    return LMMC_STATUS_OK


cdef lmmc_status_t running_sum(number **operands, const int64_t *sizes) noexcept nogil:
    cdef number total = 0
    for i in range(sizes[0]):
        operands[2][i] = total = total + operands[0][i] * operands[1][0]
    return LMMC_STATUS_OK


cdef lmmc_status_t dot(number **operands, const int64_t *sizes) noexcept nogil:
    operands[2][0] = 0
    for i in range(sizes[0]):
        operands[2][0] += operands[0][i] * operands[1][i]
    return LMMC_STATUS_OK


cdef lmmc_status_t matmul(number **operands, const int64_t *sizes) noexcept nogil:
    cdef int64_t i, j, k, depth = sizes[1], width = sizes[2]
    a, b, c = operands[0], operands[1], operands[2]
    for i in range(sizes[0]):
        for j in range(width):
            c[i * width + j] = 0
            for k in range(depth):
                c[i * width + j] += a[i * depth + k] * b[k * width + j]
    return LMMC_STATUS_OK


cdef lmmc_status_t gather_four(float **operands, const int64_t *_sizes) noexcept nogil:
    for i in range(4):
        operands[4][i] = operands[i][0]
    return LMMC_STATUS_OK


cdef lmmc_status_t positive(float **operands, const int64_t *sizes) noexcept nogil:
    for i in range(sizes[0]):
        if operands[0][i] < 0:
            return lmmc_set_error(LMMC_STATUS_OUT_OF_RANGE, "an element is negative")
        if operands[0][i] == 0:
            return LMMC_STATUS_NUMERICAL_FAILURE
        operands[1][i] = operands[0][i]
    return LMMC_STATUS_OK


LOOPS = {
    "weighted_sum": (loop(weighted_sum[int32_t]), loop(weighted_sum[float]),
                     loop(weighted_sum[double])),
    "running_sum": (loop(running_sum[int32_t]), loop(running_sum[float]),
                    loop(running_sum[double])),
    "dot": (loop(dot[int32_t]), loop(dot[float]), loop(dot[double])),
    "matmul": (loop(matmul[int32_t]), loop(matmul[float]), loop(matmul[double])),
    "gather_four": (loop(gather_four),),
    "positive": (loop(positive),),
}

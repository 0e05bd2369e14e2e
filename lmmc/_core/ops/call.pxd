from libc.stdint cimport INT64_MAX, int64_t, uint32_t

from lmmc._cpu.kernels cimport multiply_overflows
from lmmc._core.types cimport LMMC_DTYPE_NONE, LMMC_MAX_RANK, lmmc_dtype_t, lmmc_op_t, lmmc_tensor_t


cdef enum:
    MAX_INPUTS = 4
    MAX_OPTIONS = 8


# Elementwise ops that a graph folds into a product or a convolution, whose result they overwrite.
# That result is then dense. A runner that takes them up sets `is_applied`, and applies them once to
# every element, while it is in the cache: `rows` runs of `count` adjacent ones at a time.
ctypedef struct Epilogue:
    void (*apply)(const Epilogue *epilogue, char *data, int64_t rows, int64_t row_stride,
                  int64_t count) noexcept nogil
    bint is_applied


# One use of a primitive. Every op, from every door, is described by one of these.
ctypedef struct Call:
    lmmc_op_t op
    const lmmc_tensor_t *inputs[MAX_INPUTS]
    uint32_t numbers  # a bit for each input that is a bare number, 0-d in a Scalar
    uint32_t axes  # a bit for each axis to reduce
    bint keepdim
    # Only the ops that take these set them.
    int64_t axis  # to work along; inference makes it non-negative
    int64_t count  # such as top-k's k, or the options of a gather
    double parameter  # such as a norm's order
    int64_t options[MAX_OPTIONS]  # such as a convolution's strides
    Epilogue *epilogue
    lmmc_dtype_t requested  # the result's dtype, if a copy or a sum is given one
    bint keeps_order  # lay the result out like the inputs, not row-major

    # What `infer` works out.
    lmmc_dtype_t input_dtypes[MAX_INPUTS]  # in which the kernel reads them
    lmmc_dtype_t kernel_dtype  # in which it writes
    lmmc_dtype_t result_dtype
    bint is_flat  # every input is contiguous, and has the result's shape
    int64_t work  # elements times cost, saturating
    int ndim
    int64_t dims[LMMC_MAX_RANK]


cdef inline void start_call(Call *call, lmmc_op_t op) noexcept nogil:
    cdef int i
    call.op = op
    call.axis, call.count, call.parameter = 0, 0, 0
    for i in range(MAX_OPTIONS):
        call.options[i] = 0
    call.numbers = call.axes = 0
    call.keepdim = call.keeps_order = False
    call.requested, call.epilogue = LMMC_DTYPE_NONE, NULL


cdef inline int64_t saturating_product(int64_t a, int64_t b) noexcept nogil:
    return INT64_MAX if multiply_overflows(a, b, &a) else a


cdef inline void set_shape(Call *call, int ndim, const int64_t *dims) noexcept nogil:
    cdef int axis
    call.ndim = ndim
    for axis in range(ndim):
        call.dims[axis] = dims[axis]

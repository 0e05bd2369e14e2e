from libc.stdint cimport INT64_MAX, int64_t, uint32_t
from libc.string cimport memset

from lmmc._core.ops.attributes cimport attributes_t
from lmmc._core.ops.facts cimport FAMILY_COPY, FAMILY_ELEMENTWISE, OPS
from lmmc._core.tensor.dtypes cimport Scalar
from lmmc._core.tensor.shape cimport set_header
from lmmc._core.types cimport *
from lmmc._runtime.builtins cimport multiply_overflows
from lmmc._runtime.error cimport fail


cdef enum:
    MAX_INPUTS = 4
    MAX_RESULTS = 2
    # Work of more bits would take years, and its counts would overflow as they are rounded to
    # tiles. Only an expanded tensor can ask for it.
    WORK_BITS = 56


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
    attributes_t attrs
    int result_count  # how many of the op's results are wanted
    Epilogue *epilogue
    lmmc_dtype_t requested  # the result's dtype, if a copy or a sum is given one
    bint keeps_order  # lay the result out like the inputs, not row-major

    # What `infer` works out.
    lmmc_device_t device  # of the inputs, and so of the results
    lmmc_dtype_t input_dtypes[MAX_INPUTS]  # in which the kernel reads them
    lmmc_dtype_t kernel_dtype  # in which it writes
    lmmc_dtype_t result_dtype  # of the first result, as the shape below is
    bint is_flat  # every input is contiguous, and has the result's shape
    int64_t work  # elements times cost, saturating
    int ndim
    int64_t dims[LMMC_MAX_RANK]


# Room for a bare number.
ctypedef struct Number:
    Scalar value
    lmmc_tensor_t descriptor


# Room for the bare number that stands for an absent operand.
ctypedef struct Absent:
    int64_t zero
    lmmc_tensor_t descriptor


cdef inline void start_call(Call *call, lmmc_op_t op) noexcept nogil:
    call.op, call.numbers, call.result_count, call.keeps_order = op, 0, 1, False
    call.requested, call.epilogue = LMMC_DTYPE_NONE, NULL
    if OPS[<int>op].family != FAMILY_ELEMENTWISE:
        memset(&call.attrs, 0, sizeof(call.attrs))


cdef inline void set_optional(Call *call, int position, const lmmc_tensor_t *tensor,
                              Absent *absent) noexcept nogil:
    call.inputs[position] = tensor
    if tensor == NULL:
        absent.zero = 0
        set_header(&absent.descriptor, &absent.zero, NULL, LMMC_BOOL, 0, LMMC_READONLY)
        call.inputs[position] = &absent.descriptor
        call.numbers |= 1u << position


cdef inline const lmmc_tensor_t *optional(const Call *call, int position) noexcept nogil:
    if call.numbers >> position & 1:
        return NULL
    return call.inputs[position]


cdef inline lmmc_status_t refuse_endless(const char *op) noexcept nogil:
    return fail(LMMC_STATUS_INVALID_ARGUMENT,
                "%s: too many elements ever to finish; the limit is 2^%d steps", op, WORK_BITS)


cdef inline int64_t saturating_product(int64_t a, int64_t b) noexcept nogil:
    return INT64_MAX if multiply_overflows(a, b, &a) else a


cdef inline void set_shape(Call *call, int ndim, const int64_t *dims) noexcept nogil:
    cdef int axis
    call.ndim = ndim
    for axis in range(ndim):
        call.dims[axis] = dims[axis]


cdef inline bint is_elementwise(lmmc_op_t op) noexcept nogil:
    return OPS[<int>op].family in (FAMILY_ELEMENTWISE, FAMILY_COPY)

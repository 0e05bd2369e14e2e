# Written by tools/generate. Do not edit.
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t


cdef extern from "lmmc/lmmc.h" nogil:
    ctypedef enum lmmc_status_t:
        LMMC_STATUS_OK
        LMMC_STATUS_INVALID_ARGUMENT
        LMMC_STATUS_DIMENSION_MISMATCH
        LMMC_STATUS_ALLOCATION_FAILED
        LMMC_STATUS_SINGULAR_MATRIX
        LMMC_STATUS_NOT_IMPLEMENTED
        LMMC_STATUS_NUMERICAL_FAILURE
        LMMC_STATUS_NOT_POSITIVE_DEFINITE
        LMMC_STATUS_CONVERGENCE_FAILED
        LMMC_STATUS_OUT_OF_RANGE
        LMMC_STATUS_INDEX_OUT_OF_BOUNDS
        LMMC_STATUS_EMPTY_INPUT
        LMMC_STATUS_READ_ONLY
        LMMC_STATUS_OVERLAP
        LMMC_STATUS_UNSUPPORTED_DTYPE
        LMMC_STATUS_DIVISION_BY_ZERO
        LMMC_STATUS_NEEDS_COPY
        LMMC_STATUS_WRONG_TYPE
        LMMC_STATUS_IO_ERROR

    ctypedef enum lmmc_dtype_t:
        LMMC_DTYPE_NONE
        LMMC_BOOL
        LMMC_INT8
        LMMC_INT16
        LMMC_INT32
        LMMC_INT64
        LMMC_UINT8
        LMMC_UINT16
        LMMC_UINT32
        LMMC_UINT64
        LMMC_FLOAT16
        LMMC_BFLOAT16
        LMMC_FLOAT32
        LMMC_FLOAT64
        LMMC_COMPLEX64
        LMMC_COMPLEX128
        LMMC_FLOAT8_E4M3FN
        LMMC_FLOAT8_E5M2

    ctypedef struct lmmc_dims_t:
        const int64_t *data
        int64_t size

    enum:
        LMMC_MAX_RANK

    ctypedef enum lmmc_flag_t:
        LMMC_OWNS_DATA
        LMMC_READONLY

    ctypedef enum lmmc_device_t:
        LMMC_DEVICE_CPU

    ctypedef struct lmmc_storage_t

    ctypedef struct lmmc_tensor_t:
        void *data
        lmmc_storage_t *storage
        lmmc_dtype_t dtype
        int32_t ndim
        uint32_t flags
        lmmc_device_t device
        uint64_t reserved[4]
        int64_t dims[LMMC_MAX_RANK]
        int64_t strides[LMMC_MAX_RANK]

    ctypedef void (*lmmc_deleter_t)(void *context) noexcept nogil

    ctypedef struct lmmc_complex_t:
        double real
        double imag

    ctypedef enum lmmc_op_t:
        LMMC_OP_NEG
        LMMC_OP_ABS
        LMMC_OP_SQRT
        LMMC_OP_EXP
        LMMC_OP_LOG
        LMMC_OP_SIN
        LMMC_OP_COS
        LMMC_OP_TANH
        LMMC_OP_ERF
        LMMC_OP_RELU
        LMMC_OP_SIGMOID
        LMMC_OP_GELU
        LMMC_OP_GELU_TANH
        LMMC_OP_SILU
        LMMC_OP_BITWISE_NOT
        LMMC_OP_ADD
        LMMC_OP_SUB
        LMMC_OP_MUL
        LMMC_OP_DIV
        LMMC_OP_FLOOR_DIVIDE
        LMMC_OP_TRUNC_DIVIDE
        LMMC_OP_REMAINDER
        LMMC_OP_FMOD
        LMMC_OP_POW
        LMMC_OP_EQ
        LMMC_OP_NE
        LMMC_OP_LT
        LMMC_OP_LE
        LMMC_OP_GT
        LMMC_OP_GE
        LMMC_OP_BITWISE_AND
        LMMC_OP_BITWISE_OR
        LMMC_OP_BITWISE_XOR
        LMMC_OP_BITWISE_LEFT_SHIFT
        LMMC_OP_BITWISE_RIGHT_SHIFT
        LMMC_OP_MINIMUM
        LMMC_OP_MAXIMUM
        LMMC_OP_WHERE
        LMMC_OP_CLAMP
        LMMC_OP_ADD_SCALED
        LMMC_OP_SUB_SCALED
        LMMC_OP_SUM
        LMMC_OP_MEAN
        LMMC_OP_AMIN
        LMMC_OP_AMAX
        LMMC_OP_ARGMIN
        LMMC_OP_ARGMAX
        LMMC_OP_CUBE
        LMMC_OP_RSQRT
        LMMC_OP_EXP2
        LMMC_OP_EXPM1
        LMMC_OP_LOG2
        LMMC_OP_LOG10
        LMMC_OP_LOG1P
        LMMC_OP_TAN
        LMMC_OP_SINC
        LMMC_OP_ASIN
        LMMC_OP_ACOS
        LMMC_OP_ATAN
        LMMC_OP_ATAN2
        LMMC_OP_ANGLE
        LMMC_OP_HYPOT
        LMMC_OP_SINH
        LMMC_OP_COSH
        LMMC_OP_ASINH
        LMMC_OP_ACOSH
        LMMC_OP_ATANH
        LMMC_OP_LOGADDEXP
        LMMC_OP_LOGADDEXP2
        LMMC_OP_XLOGY
        LMMC_OP_LOGIT
        LMMC_OP_LOGIT_CLAMPED
        LMMC_OP_ERFC
        LMMC_OP_ERFINV
        LMMC_OP_LGAMMA
        LMMC_OP_DIGAMMA
        LMMC_OP_I0
        LMMC_OP_TRIGAMMA
        LMMC_OP_CEIL
        LMMC_OP_FLOOR
        LMMC_OP_TRUNC
        LMMC_OP_ROUND
        LMMC_OP_ROUND_TO_FRACTION
        LMMC_OP_ROUND_TO_MULTIPLE
        LMMC_OP_FRAC
        LMMC_OP_SIGN
        LMMC_OP_SGN
        LMMC_OP_SIGNBIT
        LMMC_OP_RECIPROCAL
        LMMC_OP_SQUARE
        LMMC_OP_INVERSE_SQUARE
        LMMC_OP_INVERSE_ROOT
        LMMC_OP_DEG2RAD
        LMMC_OP_RAD2DEG
        LMMC_OP_CONJ
        LMMC_OP_ISNAN
        LMMC_OP_ISINF
        LMMC_OP_ISFINITE
        LMMC_OP_ISNEGINF
        LMMC_OP_ISPOSINF
        LMMC_OP_ISREAL
        LMMC_OP_LOGICAL_NOT
        LMMC_OP_LOGICAL_AND
        LMMC_OP_LOGICAL_OR
        LMMC_OP_LOGICAL_XOR
        LMMC_OP_COPYSIGN
        LMMC_OP_NEXTAFTER
        LMMC_OP_FMIN
        LMMC_OP_FMAX
        LMMC_OP_GCD
        LMMC_OP_LCM
        LMMC_OP_HEAVISIDE
        LMMC_OP_LDEXP
        LMMC_OP_MANTISSA
        LMMC_OP_EXPONENT
        LMMC_OP_LERP
        LMMC_OP_ADDCMUL
        LMMC_OP_ADDCDIV
        LMMC_OP_NAN_TO_NUM
        LMMC_OP_HARDSHRINK
        LMMC_OP_PRELU
        LMMC_OP_ISCLOSE
        LMMC_OP_ISCLOSE_OR_NAN
        LMMC_OP_COMPLEX
        LMMC_OP_POLAR
        LMMC_OP_CUMSUM
        LMMC_OP_CUMPROD
        LMMC_OP_CUMMIN
        LMMC_OP_CUMMAX
        LMMC_OP_CUMARGMIN
        LMMC_OP_CUMARGMAX
        LMMC_OP_LOGCUMSUMEXP
        LMMC_OP_SOFTMAX
        LMMC_OP_LOG_SOFTMAX
        LMMC_OP_PROD
        LMMC_OP_NANSUM
        LMMC_OP_ALL
        LMMC_OP_ANY
        LMMC_OP_COUNT_NONZERO
        LMMC_OP_LOGSUMEXP
        LMMC_OP_VAR
        LMMC_OP_STD
        LMMC_OP_VECTOR_NORM
        LMMC_OP_SCATTER
        LMMC_OP_SCATTER_ADD
        LMMC_OP_SCATTER_MUL
        LMMC_OP_SCATTER_MIN
        LMMC_OP_SCATTER_MAX
        LMMC_OP_KTHVALUE
        LMMC_OP_MEDIAN
        LMMC_OP_NANMEDIAN
        LMMC_OP_MODE
        LMMC_OP_IGAMMA
        LMMC_OP_IGAMMAC
        LMMC_OP_ELU
        LMMC_OP_SOFTPLUS
        LMMC_OP_MISH
        LMMC_OP_SOFTSIGN
        LMMC_OP_TANHSHRINK
        LMMC_OP_SOFTSHRINK
        LMMC_OP_HARDSIGMOID
        LMMC_OP_HARDSWISH
        LMMC_OP_HARDTANH
        LMMC_OP_THRESHOLD
        LMMC_OP_GLU
        LMMC_OP_MUL_OR_ZERO
        LMMC_OP_DIV_OR_ZERO

    ctypedef struct lmmc_generator_t:
        uint64_t opaque[4]

    ctypedef struct lmmc_file_t

    ctypedef enum lmmc_quantized_format_t:
        LMMC_QUANTIZED_INT8
        LMMC_QUANTIZED_INT4
        LMMC_QUANTIZED_FP8
        LMMC_QUANTIZED_FP4

    ctypedef struct lmmc_quantized_t:
        lmmc_tensor_t codes
        lmmc_tensor_t scales
        lmmc_quantized_format_t format
        int32_t ndim
        int64_t dims[LMMC_MAX_RANK]
        int64_t group_size
        int64_t transposed
        uint64_t reserved[8]

    ctypedef lmmc_status_t (*lmmc_loop_t)(void **operands, const int64_t *sizes) noexcept nogil

    ctypedef struct lmmc_kernel_t:
        const char *name
        const char *signature
        lmmc_loop_t loops[32]
        uint64_t reserved[4]

    ctypedef struct lmmc_graph_t

    enum:
        LMMC_MAX_OPERANDS

    ctypedef enum lmmc_order_t:
        LMMC_ORDER_ROW_MAJOR
        LMMC_ORDER_MEMORY

    ctypedef struct lmmc_iter_t:
        char *data[LMMC_MAX_OPERANDS]
        int64_t strides[LMMC_MAX_OPERANDS]
        int64_t count
        int64_t size
        int64_t opaque[238]

    ctypedef struct lmmc_allocator_t:
        void *(*allocate)(void *context, size_t size) noexcept nogil
        void (*release)(void *context, void *block, size_t size) noexcept nogil
        void *context
        uint64_t reserved[5]

    ctypedef struct lmmc_memory_stats_t:
        int64_t live_bytes
        int64_t cached_bytes
        int64_t reserved[6]

    ctypedef lmmc_status_t (*lmmc_task_t)(void *context, int64_t begin, int64_t end) noexcept nogil

    struct DLManagedTensorVersioned

    struct DLManagedTensor

    enum:
        LMMC_TENSOR_MAX_NDIM

    ctypedef double lmmc_real_t

    ctypedef struct lmmc_tensor_nd_t:
        size_t ndim
        size_t dims[LMMC_TENSOR_MAX_NDIM]
        size_t strides[LMMC_TENSOR_MAX_NDIM]
        lmmc_real_t *data
        int owns_data

    ctypedef struct lmmc_tensor3_t:
        size_t dim0
        size_t dim1
        size_t dim2
        size_t stride0
        size_t stride1
        size_t stride2
        lmmc_real_t *data
        int owns_data

    ctypedef struct lmmc_mat_t:
        size_t rows
        size_t cols
        size_t stride
        lmmc_real_t *data
        int owns_data

    enum:
        LMMC_VERSION_MAJOR

    enum:
        LMMC_VERSION_MINOR

    enum:
        LMMC_VERSION_PATCH

    enum:
        LMMC_ABI_VERSION

    lmmc_dims_t lmmc_dims(const int64_t *data, int64_t size) noexcept
    lmmc_dims_t LMMC_DIMS(...) noexcept

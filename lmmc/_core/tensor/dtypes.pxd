from libc.stdint cimport UINT64_MAX, int64_t, uint64_t

from lmmc._core.types cimport lmmc_complex_t, lmmc_dtype_t, lmmc_status_t


cdef extern from "_core/tensor/dtype_facts.h" nogil:
    enum:
        DTYPE_COUNT, KIND_BOOL, KIND_INTEGER, KIND_FLOAT, KIND_COMPLEX

    ctypedef struct dtype_facts_t:
        const char *name
        int size, kind
        bint is_signed
        lmmc_dtype_t compute, real
        const char *safetensors_code
        const char *npy_code

    const dtype_facts_t *DTYPES


# Room for one element of any dtype.
ctypedef union Scalar:
    unsigned char boolean
    int64_t signed_integer
    uint64_t unsigned_integer
    float single
    double real
    lmmc_complex_t pair


cdef extern nogil:
    lmmc_dtype_t promote "lmmc_private_promote"(lmmc_dtype_t a, lmmc_dtype_t b) noexcept
    lmmc_dtype_t promote_with_number(lmmc_dtype_t dtype, lmmc_dtype_t number) noexcept
    lmmc_status_t check_fits(const char *op, const Scalar *number, lmmc_dtype_t number_dtype,
                             lmmc_dtype_t dtype) noexcept
    lmmc_status_t store_number "lmmc_private_store_number"(
        const char *op, void *to, lmmc_dtype_t dtype, const Scalar *number,
        lmmc_dtype_t number_dtype) noexcept
    # Of numbers in the host's memory. The CPU's backend defines it.
    void convert "lmmc_private_convert"(void *to, lmmc_dtype_t to_dtype, const void *source,
                                        lmmc_dtype_t source_dtype, int64_t count) noexcept


cdef inline int64_t size_of(lmmc_dtype_t dtype) noexcept nogil:
    return DTYPES[<int>dtype].size


cdef inline int kind_of(lmmc_dtype_t dtype) noexcept nogil:
    return DTYPES[<int>dtype].kind


cdef inline const char *name_of(lmmc_dtype_t dtype) noexcept nogil:
    return DTYPES[<int>dtype].name


cdef inline bint is_signed(lmmc_dtype_t dtype) noexcept nogil:
    return DTYPES[<int>dtype].is_signed


cdef inline lmmc_dtype_t compute_dtype(lmmc_dtype_t dtype) noexcept nogil:
    return DTYPES[<int>dtype].compute


cdef inline lmmc_dtype_t real_dtype(lmmc_dtype_t dtype) noexcept nogil:
    return DTYPES[<int>dtype].real


cdef inline uint64_t greatest_integer(lmmc_dtype_t dtype) noexcept nogil:
    return UINT64_MAX >> (64 - 8 * size_of(dtype) + is_signed(dtype))


cdef inline bint is_float8(lmmc_dtype_t dtype) noexcept nogil:
    return size_of(dtype) == 1 and kind_of(dtype) == KIND_FLOAT


cdef inline bint widens(lmmc_dtype_t dtype, lmmc_dtype_t wider) noexcept nogil:
    return promote(dtype, wider) == wider


cdef inline bint same_bits(lmmc_dtype_t a, lmmc_dtype_t b) noexcept nogil:
    """Whether converting between the two changes no bit."""
    return a == b or (kind_of(a) == kind_of(b) == KIND_INTEGER and size_of(a) == size_of(b))


cdef inline bint is_dtype(lmmc_dtype_t dtype) noexcept nogil:
    return <unsigned>dtype - 1u < <unsigned>DTYPE_COUNT - 1u

"""The C functions that make random tensors."""
from libc.stdint cimport int64_t, uint64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._core.tensor.random cimport draw_integers, draw_normal, draw_permutation, draw_uniform
from lmmc._runtime.error cimport fail, refuse_null


cdef lmmc_status_t start(const char *op, const lmmc_generator_t *generator, lmmc_dtype_t dtype,
                         lmmc_dims_t dims, lmmc_tensor_t *out) noexcept nogil:
    return refuse_null(op) if generator == NULL else allocate(op, dtype, dims, False, out)


cdef lmmc_status_t start_reals(const char *op, const lmmc_generator_t *generator,
                               lmmc_dtype_t dtype,
                               lmmc_dims_t dims, lmmc_tensor_t *out) noexcept nogil:
    if dtype not in (LMMC_FLOAT32, LMMC_FLOAT64, LMMC_COMPLEX64, LMMC_COMPLEX128):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: not defined for %s; draw float32 and cast",
                    op, lmmc_dtype_name(dtype))
    return start(op, generator, dtype, dims, out)


cdef extern lmmc_status_t lmmc_rand(lmmc_generator_t *generator, lmmc_dtype_t dtype,
                                    lmmc_dims_t dims, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = start_reals("rand", generator, dtype, dims, out)
    if not status:
        draw_uniform(generator, out, 0, 1, 1)
    return status


cdef extern lmmc_status_t lmmc_randn(lmmc_generator_t *generator, lmmc_dtype_t dtype,
                                     lmmc_dims_t dims, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = start_reals("randn", generator, dtype, dims, out)
    if not status:
        draw_normal(generator, out, 1)
    return status


cdef extern lmmc_status_t lmmc_randint(lmmc_generator_t *generator, int64_t low, int64_t high,
                                       lmmc_dims_t dims, lmmc_tensor_t *out) noexcept nogil:
    if low >= high:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "randint: low must be less than high, but they are %ld and %ld", low, high)
    cdef lmmc_status_t status = start("randint", generator, LMMC_INT64, dims, out)
    if not status:
        draw_integers(generator, out, low, <uint64_t>high - <uint64_t>low)
    return status


cdef extern lmmc_status_t lmmc_randperm(lmmc_generator_t *generator, int64_t count,
                                        lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = start("randperm", generator, LMMC_INT64, lmmc_dims(&count, 1), out)
    if not status:
        draw_permutation(generator, out)
    return status

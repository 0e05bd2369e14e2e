from libc.stdint cimport uint64_t

from lmmc._core.types cimport lmmc_generator_t, lmmc_tensor_t


# Each fills a contiguous tensor on the host. A generator's words are PCG64's state and then its
# increment, the low word of each first.
cdef extern nogil:
    # Each real becomes start + span * u for a uniform u in [0, 1), unless that rounds to `end`. The
    # parts are float32 or float64, here and in the next.
    void draw_uniform "lmmc_private_draw_uniform"(
        lmmc_generator_t *generator, const lmmc_tensor_t *out, double start, double span,
        double end) noexcept
    void draw_normal "lmmc_private_draw_normal"(
        lmmc_generator_t *generator, const lmmc_tensor_t *out, double deviation) noexcept
    # 64-bit integers from `first` on. A `bound` of 0 stands for 2^64.
    void draw_integers "lmmc_private_draw_integers"(
        lmmc_generator_t *generator, const lmmc_tensor_t *out, uint64_t first,
        uint64_t bound) noexcept
    void draw_permutation "lmmc_private_draw_permutation"(
        lmmc_generator_t *generator, const lmmc_tensor_t *out) noexcept

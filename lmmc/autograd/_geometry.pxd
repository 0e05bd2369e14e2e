from lmmc._core.types cimport lmmc_tensor_t


cdef bint same_elements(const lmmc_tensor_t *a, const lmmc_tensor_t *b) noexcept
# `part` is a view within `whole`, and `image` has the shape and dtype of `whole`. This finds the
# view of `image` that takes the same indices, and says whether there is one.
cdef bint find_image(const lmmc_tensor_t *part, const lmmc_tensor_t *whole,
                     const lmmc_tensor_t *image, lmmc_tensor_t *out) noexcept
# Widens a range of addresses to take in a tensor that has elements.
cdef void cover(const lmmc_tensor_t *tensor, char **low, char **high) noexcept

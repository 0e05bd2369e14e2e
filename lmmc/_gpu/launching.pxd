cimport cython
from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_device_t, lmmc_tensor_t


@cython.final
cdef class Walk:
    cdef readonly int64_t size
    cdef readonly int64_t step  # the magnitude of the first operand's innermost stride
    cdef bytes words
    cdef tuple variant

    cdef int cover(self, int ndim, const int64_t *dims, const lmmc_tensor_t *const *operands,
                   int count, bint by_memory) except -1


# A launch's arguments. Each has a variant, which is all that the kernel's source depends on.
@cython.final
cdef class Arguments:
    cdef lmmc_device_t device
    cdef list buffers, words, variants

    cdef int add_tensor(self, const lmmc_tensor_t *tensor) except -1
    cdef int add(self, argument) except -1
    cdef int launch(self, str name, tuple settings, int64_t threads) except -1

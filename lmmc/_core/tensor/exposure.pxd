"""Whether another library can write to a storage, and so change it without changing its version."""
from libc.stdint cimport int64_t

from lmmc._core.tensor.storage cimport Storage
from lmmc._core.types cimport lmmc_tensor_t
from lmmc._runtime.builtins cimport counter_add, counter_read


# Foreign memory is always exposed. The engine's own has no deleter, so the place of the deleter's
# context holds the number of its live exports.
cdef inline int64_t *exports_of(Storage *storage) noexcept nogil:
    return <int64_t *>&storage.deleter_context


cdef inline void count_export(const lmmc_tensor_t *tensor, int change) noexcept nogil:
    cdef Storage *storage = <Storage *>tensor.storage
    if storage != NULL and storage.deleter == NULL:
        counter_add(exports_of(storage), change)


cdef inline bint is_exposed(const lmmc_tensor_t *tensor) noexcept nogil:
    cdef Storage *storage = <Storage *>tensor.storage
    return storage.deleter != NULL or counter_read(exports_of(storage)) != 0

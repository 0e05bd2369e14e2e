from libc.stdint cimport int64_t

from lmmc._core.tensor.storage cimport Storage
from lmmc._core.types cimport lmmc_device_t, lmmc_tensor_t
from lmmc._gpu.pool cimport Block
from lmmc._tensor.tensor cimport Tensor


cdef Storage *storage_over(Block block, lmmc_device_t device, char *begin, int64_t size) except NULL
# A tensor over the same elements, which no watcher knows and no other thread can change.
cdef Tensor private_tensor(const lmmc_tensor_t *tensor)


cdef inline Block block_under(const lmmc_tensor_t *tensor):
    return <Block>(<Storage *>tensor.storage).release_context

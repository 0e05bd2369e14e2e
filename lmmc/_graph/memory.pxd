from lmmc._core.types cimport lmmc_device_t, lmmc_tensor_t
from lmmc._tensor.tensor cimport Tensor


cdef class Memory:
    cdef long long serial, symbols
    cdef char *free_address
    cdef dict bindings, captured_storages, snapshots, replays
    cdef set blank, shared
    cdef public object outside
    cdef readonly list steps
    cdef readonly dict captured

    cdef Tensor symbolic(self, like, const lmmc_tensor_t *layout, lmmc_device_t device, kind, name)
    cdef int claim(self, Tensor tensor) except -1
    cdef int claim_blank(self, Tensor tensor) except -1
    cdef bint is_constant(self, Tensor tensor) except -1
    cdef int share(self, Tensor tensor) except -1
    cdef int make_symbolic(self, Tensor tensor) except -1
    cdef object to_read(self, Tensor tensor)
    cdef object to_write(self, Tensor tensor)
    cdef object to_overwrite(self, Tensor tensor)
    cdef object binding_of(self, Tensor tensor)
    cdef object capture(self, Tensor tensor)
    cdef object snapshot(self, Tensor tensor)
    cdef object replayed(self, Tensor tensor)
    cdef int promote(self, Tensor tensor) except -1


cdef tuple layout_of(const lmmc_tensor_t *tensor)

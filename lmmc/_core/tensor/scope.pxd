from lmmc._core.api cimport lmmc_tensor_destroy
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


# A function's temporary tensors, so that it can chain steps with `or` and free them all at its end.
ctypedef struct Scope:
    int count
    lmmc_tensor_t tensors[6]


cdef inline lmmc_tensor_t *enter(Scope *scope, int count) noexcept nogil:
    """Gives so many descriptors, which own nothing yet."""
    cdef int i
    scope.count = count
    for i in range(count):
        scope.tensors[i].flags, scope.tensors[i].ndim, scope.tensors[i].data = 0, 0, NULL
    return scope.tensors


cdef inline lmmc_status_t leave(Scope *scope, lmmc_status_t status) noexcept nogil:
    cdef int i
    for i in range(scope.count):
        lmmc_tensor_destroy(&scope.tensors[i])
    return status

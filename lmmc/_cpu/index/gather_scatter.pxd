from lmmc._core.types cimport lmmc_tensor_t
from lmmc._cpu.index.picker cimport mover_t


# A gather or scatter along one axis, as moves between two tensors that do not overlap.
ctypedef struct Along:
    const lmmc_tensor_t *even  # takes part at the index's own positions; if 0-d, at all of them
    const lmmc_tensor_t *index  # not empty
    const lmmc_tensor_t *picked  # takes part where the index says; has the kernel's dtype
    int axis
    bint wraps  # negative indices count from the end
    bint gathers
    mover_t move


cdef extern nogil:
    # Returns false, partly done, if an index is out of bounds.
    bint move_along(const Along *along) noexcept

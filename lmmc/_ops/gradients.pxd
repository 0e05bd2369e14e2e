from lmmc._tensor.tensor cimport Tensor


# lmmc.autograd's watcher, which this imports if nothing has yet.
cdef object engine()
# For a tensor that nothing else holds yet.
cdef Tensor made_leaf(Tensor tensor)
cdef Tensor detached(Tensor tensor)
cdef bint has_gradient(Tensor tensor) except -1


cdef inline Tensor leaf_if(bint requires_grad, Tensor tensor):
    return made_leaf(tensor) if requires_grad else tensor

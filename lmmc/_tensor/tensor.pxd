from cpython.object cimport PyObject

from lmmc._core.tensor.shape cimport is_valid, refuse_tensor
from lmmc._core.types cimport lmmc_tensor_t
from lmmc._tensor.status cimport raise_status


cdef class Tensor:
    # Always owning, or else destroyed. So memory outlives whatever happens to `_base`.
    cdef lmmc_tensor_t descriptor
    cdef object _base
    cdef Tensor root  # the first in the chain of tensors that this is a view of, if it is one
    cdef object history  # for lmmc.autograd, or None
    cdef PyObject *attributes  # its __dict__, or null
    cdef bint is_inferred  # it was made in inference mode
    cdef bint borrows  # the memory is some other object's
    cdef bint was_exported  # to a reader that holds the tensor, and not the buffer
    cdef unsigned int changes  # moves whenever the descriptor is replaced
    cdef object __weakref__


# A tensor with a destroyed descriptor, of `like`'s class if that is a Tensor whose class spreads.
cdef Tensor new_tensor(like)
cdef Tensor new_tensor_of(type cls)
# Moves `source`, which nothing else holds, into `tensor`, and leaves in it what `tensor` had, to be
# dropped. It is the only way to change the descriptor of a tensor that other threads may hold.
cdef void take_over(Tensor tensor, Tensor source) noexcept
# The same, if nothing else holds `tensor` either.
cdef void take_over_privately(Tensor tensor, Tensor source) noexcept
# The Tensor that a descriptor is part of, as every input of a call is that is not a bare number.
cdef Tensor tensor_with(const lmmc_tensor_t *descriptor)


cdef inline lmmc_tensor_t *live(const char *op, Tensor tensor) except NULL:
    if not is_valid(&tensor.descriptor):
        raise_status(refuse_tensor(op, &tensor.descriptor))
    return &tensor.descriptor

cimport cython
from libc.stdint cimport int64_t

from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, KIND_FLOAT, compute_dtype, kind_of
from lmmc._core.types cimport (
    LMMC_COMPLEX128, LMMC_FLOAT64, LMMC_MAX_RANK, lmmc_device_t, lmmc_dtype_t, lmmc_tensor_t,
)
from lmmc._tensor.tensor cimport Tensor


cdef class Sweep
cdef class Flow


cdef class Node:
    cdef str op
    cdef tuple inputs  # a Node for each operand, or None
    cdef int64_t sequence  # greater than that of every input
    cdef lmmc_device_t device
    cdef lmmc_dtype_t dtype
    cdef int ndim
    cdef int64_t dims[LMMC_MAX_RANK]
    cdef Tensor grad
    cdef bint retains_grad
    cdef dict hooks
    cdef object lock  # over `grad`, even while an addition has released the GIL
    cdef object lock_era  # the differentiator when that was made, which a fork replaces
    cdef object __weakref__

    cdef int propagate(self, Flow flow, Sweep sweep) except -1
    cdef void release(self) noexcept
    cdef Node twin(self)
    cdef int accumulate(self, Flow flow) except -1


@cython.final
cdef class Leaf(Node):
    cdef bint requires_grad
    cdef object owner  # a weak reference, for the hooks below
    cdef dict accumulation_hooks


@cython.final
cdef class Flow:
    cdef Node node
    cdef Tensor total
    cdef list parts  # instead, for an op with several outputs
    cdef bint is_incomplete
    cdef double terms  # about how many each element of the total has had

    cdef bint is_private(self) noexcept
    cdef int expect(self, double terms) except -1
    cdef int add(self, Tensor gradient) except -1
    cdef int finish(self) except -1


cdef class Sweep:
    cdef dict flows  # by the negated sequence of their nodes
    cdef list queue  # a heap of those keys
    cdef set ends  # the nodes whose gradients are asked for, or None for the leaves
    cdef set wanted  # or None, for every node

    cdef bint wants(self, Node node) except -1
    cdef Flow flow_to(self, Node node)
    cdef int give(self, Node node, Tensor gradient) except -1


cdef Node started(Node node, str op, tuple inputs)
# The first of `count` places in the order of nodes, which no other node will take.
cdef int64_t reserve_sequences(int64_t count) noexcept
cdef void describe_as(Node node, Node model) noexcept
cdef void describe(Node node, const lmmc_tensor_t *tensor) noexcept
cdef Tensor zeros_for(Node node)
# As `zeros_for`, but one element repeated.
cdef Tensor no_change_to(Node node)


cdef inline bint is_half(lmmc_dtype_t dtype) noexcept:
    return compute_dtype(dtype) != dtype


cdef inline lmmc_dtype_t wider_than(lmmc_dtype_t dtype) noexcept:
    """The dtype in which many gradients are summed. Double precision has only itself."""
    if is_half(dtype):
        return compute_dtype(dtype)
    return LMMC_COMPLEX128 if kind_of(dtype) == KIND_COMPLEX else LMMC_FLOAT64


cdef inline bint is_differentiable(lmmc_dtype_t dtype) noexcept:
    return kind_of(dtype) >= KIND_FLOAT

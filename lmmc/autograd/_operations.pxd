cimport cython
from libc.stdint cimport int64_t

from lmmc._tensor.tensor cimport Tensor
from lmmc.autograd._checksums cimport Checksum
from lmmc.autograd._nodes cimport Node


@cython.final
cdef class Saved:
    cdef Tensor tensor  # a private alias, with no history
    cdef int64_t version
    cdef Checksum checksum
    cdef object gpu_checksum
    cdef Node node  # for an operand
    cdef Py_ssize_t output  # for a result, which one; holding its node would make a cycle

    cdef bint is_modified(self) except -1
    cdef Saved twin(self)


# One of the several results of the op that is its input.
@cython.final
cdef class Output(Node):
    cdef Py_ssize_t position


cdef class Operation(Node):
    cdef dict saved  # None once it is released
    cdef bint holds_tensors
    cdef list outputs  # if there are several: a weak reference to the node of each, or None
    cdef object front  # if there is one: a weak reference to a node that stands for this, or None

    # An operand that shares memory with one of the `targets` is about to change, and is copied.
    cdef Saved save(self, Tensor tensor, Node node, tuple targets)
    cdef Saved save_result(self, Tensor tensor, Py_ssize_t output)
    cdef dict what_was_saved(self)
    cdef object restored(self, value)
    cdef Node output_node(self, Py_ssize_t output, Tensor tensor)


# What the table says of an op, in the form that the engine reads.
@cython.final
cdef class Recipe:
    cdef str op
    cdef object rule
    cdef bint is_constant
    cdef dict steps  # by operand, or under None for all: a partial, and its parameters' names

    cdef tuple parameters_for(self, operand)


@cython.final
cdef class Ruled(Operation):
    cdef Recipe recipe
    cdef tuple operands  # the name of each input

    cdef object apply(self, tuple step, dict saved, grad, needs)


cdef tuple LETTERS  # the names of a primitive's operands

cdef Tensor bare_alias(Tensor tensor)
cdef Recipe recipe_for(str op)

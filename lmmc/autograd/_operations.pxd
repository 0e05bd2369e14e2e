cimport cython
from libc.stdint cimport int64_t

from lmmc._tensor.tensor cimport Tensor
from lmmc.autograd._checksums cimport Checksum
from lmmc.autograd._nodes cimport Flow, Node


@cython.final
cdef class Saved:
    cdef Tensor tensor  # a private alias, with no history
    cdef int64_t version
    cdef Checksum checksum
    cdef Node node  # for an operand
    cdef Py_ssize_t output  # for a result, which one; holding its node would make a cycle


cdef class Operation(Node):
    cdef dict saved  # None once it is released
    cdef bint holds_tensors
    cdef list outputs  # if there are several: a weak reference to the node of each, or None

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

cdef Recipe recipe_for(str op)

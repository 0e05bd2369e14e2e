cimport cython

from lmmc._core.types cimport lmmc_tensor_t
from lmmc.autograd._nodes cimport Node


# The value is `part`, a view of `whole`, which is the first input. Neither holds its memory.
@cython.final
cdef class View(Node):
    cdef lmmc_tensor_t part, whole
    cdef bint is_settled  # until its first use, a view may still be narrowed
    cdef Node basis  # the history of the view's root, when this was derived


# The value is `whole`: the first input, with the second in place of its `part`.
@cython.final
cdef class Write(Node):
    cdef lmmc_tensor_t part, whole

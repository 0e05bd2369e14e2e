from lmmc._tensor.tensor cimport Tensor
from lmmc.autograd._nodes cimport Node


cdef Node DATA  # the history of what `.data` gives

# The node that the tensor's gradient goes to, or None if it needs none.
cdef Node node_of(Tensor tensor)
cdef void set_history(Tensor tensor, Node node) noexcept
cdef int record_view(Tensor view, Tensor source) except -1
# Makes a view independent of its root. It keeps the history that it has.
cdef int uproot(Tensor view) except -1
# Whether a write must be recorded, as it must if the new values need a gradient. This raises if it
# cannot be, so it goes before the write.
cdef bint check_write(str op, Tensor target, bint needs_gradient) except -1
# `value` is the node of what the target now holds, or None for constants.
cdef int record_write(Tensor target, Node value, bint is_update) except -1

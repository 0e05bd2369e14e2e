from lmmc._tensor.tensor cimport Tensor


# Makes `tensor` what `source` is, and returns it. Nothing else may hold `source`.
cdef Tensor move_to(Tensor tensor, Tensor source)
# `move_to`, for a tensor that keeps its place in any graph of gradients.
cdef Tensor replace_memory(str op, Tensor tensor, Tensor source)

from lmmc._tensor.tensor cimport Tensor


# Makes `tensor` what `source` is, and returns it. Nothing else may hold `source`.
cdef Tensor move_to(Tensor tensor, Tensor source)

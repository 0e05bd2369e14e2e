from lmmc._tensor.tensor cimport Tensor


cdef Tensor get_item(Tensor tensor, index)
cdef int set_item(Tensor tensor, index, value) except -1
cdef object only_element(const char *op, Tensor tensor)

from lmmc._core.types cimport lmmc_dtype_t
from lmmc._tensor.tensor cimport Tensor


cdef object get_item(Tensor tensor, index)
cdef int set_item(Tensor tensor, index, value) except -1
# A number or a 0-d tensor, as a 0-d tensor of the dtype.
cdef Tensor parse_fill(const char *op, value, lmmc_dtype_t dtype)
# For the items of an index: ints, slices, None, the ellipsis, bools and tensors.
cdef int refuse_byte_masks(Tensor source, tuple items) except -1
cdef object only_element(const char *op, Tensor tensor)

from lmmc._core.ops.call cimport Call
from lmmc._tensor.tensor cimport Tensor


cdef object record_call(Call *call, like, Tensor out)

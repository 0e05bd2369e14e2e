from lmmc._core.types cimport lmmc_op_t
from lmmc._tensor.tensor cimport Tensor


cdef Tensor compare(lmmc_op_t op, a, b, Tensor out)
cdef Tensor power(base, exponent, Tensor out)
# For a slot: NotImplemented if an operand is of a type that lmmc does not know.
cdef object operate(lmmc_op_t op, a, b, Tensor out)
cdef object operate_on_one(lmmc_op_t op, Tensor x)

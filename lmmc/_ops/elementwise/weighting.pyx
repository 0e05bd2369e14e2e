"""Products and quotients in which a weight of zero hides whatever it meets, even NaN."""
from lmmc._core.types cimport LMMC_OP_DIV_OR_ZERO, LMMC_OP_MUL_OR_ZERO
from lmmc._tensor.dispatch.calls cimport binary


def times(weight: Operand, factor: Operand) -> Tensor:
    return binary(LMMC_OP_MUL_OR_ZERO, weight, factor, None)


def over(weight: Operand, divisor: Operand) -> Tensor:
    return binary(LMMC_OP_DIV_OR_ZERO, weight, divisor, None)

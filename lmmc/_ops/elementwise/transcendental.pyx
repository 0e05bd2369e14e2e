"""The approximated functions that take an option, or that have no in-place form."""
from lmmc._core.types cimport *
from lmmc._tensor.dispatch.calls cimport binary, unary
from lmmc._tensor.numbers cimport is_number
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import wrong_type
from lmmc._ops._framework.registry import function_and_method, method


cdef Tensor log_odds(input, eps, Tensor out):
    if eps is None:
        return unary(LMMC_OP_LOGIT, input, out)
    if not is_number(eps):
        raise wrong_type("logit", "a number as eps", eps)
    return binary(LMMC_OP_LOGIT_CLAMPED, input, eps, out)


@function_and_method
def logit(input: Operand, eps: float | None = None, *, Tensor out: Tensor | None = None) -> Tensor:
    """log(input / (1 - input)), with the input first clamped to [eps, 1 - eps] if that is given."""
    return log_odds(input, eps, out)


@method
def logit_(Tensor input not None, eps: float | None = None) -> Tensor:
    """`logit`, in place."""
    return log_odds(input, eps, input)


@function_and_method
def logaddexp(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """log(exp(input) + exp(other)), without overflow on the way."""
    return binary(LMMC_OP_LOGADDEXP, input, other, out)


@function_and_method
def logaddexp2(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """log2(2^input + 2^other), without overflow on the way."""
    return binary(LMMC_OP_LOGADDEXP2, input, other, out)


@function_and_method
def angle(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The angle from the positive real axis, in radians: pi for a negative real number."""
    return unary(LMMC_OP_ANGLE, input, out)


def trigamma(input: Tensor, Tensor out: Tensor | None) -> Tensor:
    """`polygamma` of order 1."""
    return unary(LMMC_OP_TRIGAMMA, input, out)

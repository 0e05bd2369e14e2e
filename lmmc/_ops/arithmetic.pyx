"""The elementwise ops whose arguments are not just their operands."""
from lmmc._core.types cimport *
from lmmc._tensor.dispatch cimport binary, ternary, unary
from lmmc._tensor.numbers cimport is_number
from lmmc._tensor.operators cimport power
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import invalid, wrong_type
from lmmc._ops.registry import function, function_and_method, method


cdef Tensor scaled(lmmc_op_t plain, lmmc_op_t with_alpha, input, other, alpha, Tensor out):
    if isinstance(alpha, int) and alpha == 1:
        return binary(plain, input, other, out)
    if not is_number(alpha):
        raise wrong_type("alpha", "a number", alpha)
    return ternary(with_alpha, input, other, alpha, out)


cdef lmmc_op_t division(rounding_mode) except <lmmc_op_t>0:
    if rounding_mode is None:
        return LMMC_OP_DIV
    if rounding_mode == "floor":
        return LMMC_OP_FLOOR_DIVIDE
    if rounding_mode == "trunc":
        return LMMC_OP_TRUNC_DIVIDE
    raise invalid(f"div: rounding_mode must be None, 'floor' or 'trunc', not {rounding_mode!r}")


cdef lmmc_op_t gelu_form(approximate) except <lmmc_op_t>0:
    if approximate not in ("none", "tanh"):
        raise invalid(f"gelu: approximate must be 'none' or 'tanh', not {approximate!r}")
    return LMMC_OP_GELU if approximate == "none" else LMMC_OP_GELU_TANH


cdef Tensor clamped(input, low, high, Tensor out):
    if low is None and high is None:
        raise invalid("clamp: give min, max or both")
    if low is None:
        return binary(LMMC_OP_MINIMUM, input, high, out)
    if high is None:
        return binary(LMMC_OP_MAXIMUM, input, low, out)
    return ternary(LMMC_OP_CLAMP, input, low, high, out)


@function_and_method
def add(input: Operand, other: Operand, *, alpha: Number = 1,
        Tensor out: Tensor | None = None) -> Tensor:
    """input + alpha * other."""
    return scaled(LMMC_OP_ADD, LMMC_OP_ADD_SCALED, input, other, alpha, out)


@method
def add_(Tensor input not None, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`add`, in place."""
    return scaled(LMMC_OP_ADD, LMMC_OP_ADD_SCALED, input, other, alpha, input)


@function_and_method.also("subtract")
def sub(input: Operand, other: Operand, *, alpha: Number = 1,
        Tensor out: Tensor | None = None) -> Tensor:
    """input - alpha * other."""
    return scaled(LMMC_OP_SUB, LMMC_OP_SUB_SCALED, input, other, alpha, out)


@method.also("subtract_")
def sub_(Tensor input not None, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`sub`, in place."""
    return scaled(LMMC_OP_SUB, LMMC_OP_SUB_SCALED, input, other, alpha, input)


@function_and_method.also("divide", "true_divide")
def div(input: Operand, other: Operand, *, rounding_mode: str | None = None,
        Tensor out: Tensor | None = None) -> Tensor:
    """The true quotient, or with a `rounding_mode` of "floor" or "trunc" a whole one."""
    return binary(division(rounding_mode), input, other, out)


@method.also("divide_", "true_divide_")
def div_(Tensor input not None, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
    """`div`, in place."""
    return binary(division(rounding_mode), input, other, input)


@function_and_method
def pow(input: Operand, exponent: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The input raised to a power."""
    return power(input, exponent, out)


@method
def pow_(Tensor input not None, exponent: Operand) -> Tensor:
    """`pow`, in place."""
    return power(input, exponent, input)


@function_and_method
def gelu(input: Operand, approximate: str = "none", *, Tensor out: Tensor | None = None) -> Tensor:
    """The input times its normal CDF, or with `approximate="tanh"` the tanh form of that."""
    return unary(gelu_form(approximate), input, out)


@method
def gelu_(Tensor input not None, approximate: str = "none") -> Tensor:
    """`gelu`, in place."""
    return unary(gelu_form(approximate), input, input)


@function_and_method.also("clip")
def clamp(input: Operand, min: Operand | None = None, max: Operand | None = None, *,
          Tensor out: Tensor | None = None) -> Tensor:
    """The input, raised to `min` and then lowered to `max`. NaN stays NaN."""
    return clamped(input, min, max, out)


@method.also("clip_")
def clamp_(Tensor input not None, min: Operand | None = None,
           max: Operand | None = None) -> Tensor:
    """`clamp`, in place."""
    return clamped(input, min, max, input)


@function
def where(condition: Operand, input: Operand, other: Operand, *,
          Tensor out: Tensor | None = None) -> Tensor:
    """`input` where the condition holds, and `other` elsewhere."""
    return ternary(LMMC_OP_WHERE, condition, input, other, out)


@method.named("where")
def where_method(Tensor input not None, condition: Operand, other: Operand) -> Tensor:
    """This tensor where the condition holds, and `other` elsewhere."""
    return ternary(LMMC_OP_WHERE, condition, input, other, None)


@method
def where_(Tensor input not None, condition: Operand, other: Operand) -> Tensor:
    """`where`, in place."""
    return ternary(LMMC_OP_WHERE, condition, input, other, input)

"""The elementwise ops whose arguments are not just their operands."""
from libc.math cimport INFINITY
from libc.math cimport pow as real_power
from libc.stdint cimport int64_t

from lmmc._core.types cimport *
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch.calls cimport binary, dispatch_mixed, ternary, unary
from lmmc._tensor.dispatch.watching cimport is_watched
from lmmc._tensor.operators cimport power
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import invalid, mismatch, unsupported
from lmmc._ops._framework.checks import as_number
from lmmc._ops._framework.registry import function, function_and_method, method


cdef object factor_for(tuple operands, factor):
    """An int that scales bools counts by its truth, so that it does not promote them."""
    for operand in operands:
        if not (type(operand) is bool or isinstance(operand, Tensor)
                and (<Tensor>operand).descriptor.dtype == LMMC_BOOL):
            return factor
    return bool(factor) if isinstance(factor, int) else factor


cdef Tensor scaled(lmmc_op_t plain, lmmc_op_t with_alpha, input, other, alpha, Tensor out):
    if isinstance(alpha, int) and alpha == 1:
        return binary(plain, input, other, out)
    alpha = factor_for((input, other), as_number("alpha", alpha))
    return ternary(with_alpha, input, other, alpha, out)


cdef Tensor add_term(lmmc_op_t op, input, tensor1, tensor2, value, Tensor out):
    value = factor_for((input, tensor1, tensor2), as_number("value", value))
    return dispatch_mixed(op, [input, tensor1, tensor2, value], out)


cdef Tensor rounded(input, decimals, Tensor out):
    cdef int64_t places = parse_int("round", decimals)
    if places == 0:
        return unary(LMMC_OP_ROUND, input, out)
    if places > 0:
        return binary(LMMC_OP_ROUND_TO_FRACTION, input, real_power(10, places), out)
    return binary(LMMC_OP_ROUND_TO_MULTIPLE, input, real_power(10, -<double>places), out)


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


cdef inline bint is_watched_float(operand) except -1:
    return (isinstance(operand, Tensor) and is_watched(<Tensor>operand)
            and operand.is_floating_point())


cdef Tensor bounded(lmmc_op_t op, input, bound, Tensor out):
    """At a tie `maximum` would share the gradient with the bound, where a clamp keeps it all."""
    if isinstance(bound, Tensor) and (is_watched_float(input) or is_watched_float(bound)):
        if op == LMMC_OP_MAXIMUM:
            return ternary(LMMC_OP_CLAMP, input, bound, INFINITY, out)
        return ternary(LMMC_OP_CLAMP, input, -INFINITY, bound, out)
    return binary(op, input, bound, out)


cdef Tensor clamped(input, low, high, Tensor out):
    if low is None and high is None:
        raise invalid("clamp: give min, max or both")
    if low is None:
        return bounded(LMMC_OP_MINIMUM, input, high, out)
    if high is None:
        return bounded(LMMC_OP_MAXIMUM, input, low, out)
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


@function
def rsub(input: Operand, other: Operand, alpha: Number = 1) -> Tensor:
    """other - alpha * input."""
    return scaled(LMMC_OP_SUB, LMMC_OP_SUB_SCALED, other, input, alpha, None)


@function_and_method
def addcmul(input: Operand, tensor1: Operand, tensor2: Operand, *, value: Number = 1,
            Tensor out: Tensor | None = None) -> Tensor:
    """input + value * tensor1 * tensor2."""
    return add_term(LMMC_OP_ADDCMUL, input, tensor1, tensor2, value, out)


@method
def addcmul_(Tensor input not None, tensor1: Operand, tensor2: Operand, *,
             value: Number = 1) -> Tensor:
    """`addcmul`, in place."""
    return add_term(LMMC_OP_ADDCMUL, input, tensor1, tensor2, value, input)


@function_and_method
def addcdiv(input: Operand, tensor1: Operand, tensor2: Operand, *, value: Number = 1,
            Tensor out: Tensor | None = None) -> Tensor:
    """input + value * tensor1 / tensor2."""
    return add_term(LMMC_OP_ADDCDIV, input, tensor1, tensor2, value, out)


@method
def addcdiv_(Tensor input not None, tensor1: Operand, tensor2: Operand, *,
             value: Number = 1) -> Tensor:
    """`addcdiv`, in place."""
    return add_term(LMMC_OP_ADDCDIV, input, tensor1, tensor2, value, input)


@function_and_method.also("divide")
def div(input: Operand, other: Operand, *, rounding_mode: str | None = None,
        Tensor out: Tensor | None = None) -> Tensor:
    """The true quotient, or with a `rounding_mode` of "floor" or "trunc" a whole one."""
    return binary(division(rounding_mode), input, other, out)


@method.also("divide_")
def div_(Tensor input not None, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
    """`div`, in place."""
    return binary(division(rounding_mode), input, other, input)


@function_and_method
def true_divide(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The true quotient."""
    return binary(LMMC_OP_DIV, input, other, out)


@method
def true_divide_(Tensor input not None, other: Operand) -> Tensor:
    """`true_divide`, in place."""
    return binary(LMMC_OP_DIV, input, other, input)


@function_and_method
def pow(input: Operand, exponent: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The input raised to a power."""
    return power(input, exponent, out)


@method
def pow_(Tensor input not None, exponent: Operand) -> Tensor:
    """`pow`, in place."""
    return power(input, exponent, input)


@function_and_method
def square(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The input times itself. Bool gives int64."""
    return power(input, 2, out)


@method
def square_(Tensor input not None) -> Tensor:
    """`square`, in place."""
    return power(input, 2, input)


@function_and_method
def positive(Tensor input not None) -> Tensor:
    """The input itself."""
    if live("positive", input).dtype == LMMC_BOOL:
        raise unsupported("positive", input.dtype)
    return input


@function_and_method
def round(input: Operand, *, decimals: int = 0, Tensor out: Tensor | None = None) -> Tensor:
    """The nearest multiple of 10 ** -decimals. Ties go to even."""
    return rounded(input, decimals, out)


@method
def round_(Tensor input not None, *, decimals: int = 0) -> Tensor:
    """`round`, in place."""
    return rounded(input, decimals, input)


@function_and_method
def hardshrink(input: Operand, lambd: float = 0.5, *, Tensor out: Tensor | None = None) -> Tensor:
    """Zero where abs(input) <= lambd, and the input elsewhere."""
    return binary(LMMC_OP_HARDSHRINK, input, as_number("hardshrink", lambd), out)


@function_and_method
def prelu(Tensor input not None, Tensor weight not None) -> Tensor:
    """The input where it is positive, else times `weight`: one, or one per index of axis 1."""
    cdef int ndim = live("prelu", input).ndim
    cdef int64_t channels = input.descriptor.dims[1] if ndim > 1 else 1
    if live("prelu", weight).ndim:
        if weight.descriptor.ndim > 1 or weight.descriptor.dims[0] not in (1, channels):
            raise mismatch(f"prelu: an input of shape {tuple(input.shape)} takes 1 or {channels} "
                           f"weights in a vector, not shape {tuple(weight.shape)}")
        if ndim == 0 or ndim > 2:
            weight = weight.view((weight.descriptor.dims[0],) + (1,) * (ndim - 2) if ndim else ())
    return binary(LMMC_OP_PRELU, input, weight, None)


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


@function_and_method
def clamp_min(input: Operand, min: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The input, raised to `min`."""
    return bounded(LMMC_OP_MAXIMUM, input, min, out)


@method
def clamp_min_(Tensor input not None, min: Operand) -> Tensor:
    """`clamp_min`, in place."""
    return bounded(LMMC_OP_MAXIMUM, input, min, input)


@function_and_method
def clamp_max(input: Operand, max: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The input, lowered to `max`."""
    return bounded(LMMC_OP_MINIMUM, input, max, out)


@method
def clamp_max_(Tensor input not None, max: Operand) -> Tensor:
    """`clamp_max`, in place."""
    return bounded(LMMC_OP_MINIMUM, input, max, input)


@function
def where(condition: Operand, input: Operand | None = None, other: Operand | None = None, *,
          Tensor out: Tensor | None = None) -> Any:
    """`input` where the condition holds, else `other`; with neither, its indices on each axis."""
    if input is None and other is None and out is None and isinstance(condition, Tensor):
        return condition.nonzero(as_tuple=True)
    return ternary(LMMC_OP_WHERE, condition, input, other, out)


@method.named("where")
def where_method(Tensor input not None, condition: Operand, other: Operand) -> Tensor:
    """This tensor where the condition holds, and `other` elsewhere."""
    return ternary(LMMC_OP_WHERE, condition, input, other, None)


@method
def where_(Tensor input not None, condition: Operand, other: Operand) -> Tensor:
    """`where`, in place."""
    return ternary(LMMC_OP_WHERE, condition, input, other, input)

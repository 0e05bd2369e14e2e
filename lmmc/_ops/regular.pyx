# Written by tools/generate. Do not edit.
from lmmc._core.types cimport *
from lmmc._tensor.dispatch.calls cimport binary, reduce, ternary, unary
from lmmc._tensor.operators cimport compare
from lmmc._tensor.tensor cimport Tensor

from lmmc._ops._framework.registry import function_and_method, method


@function_and_method.also("negative")
def neg(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The negation."""
    return unary(LMMC_OP_NEG, input, out)


@method.also("negative_")
def neg_(Tensor input not None) -> Tensor:
    """`neg`, in place."""
    return unary(LMMC_OP_NEG, input, input)


@function_and_method.also("absolute")
def abs(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The absolute value."""
    return unary(LMMC_OP_ABS, input, out)


@method.also("absolute_")
def abs_(Tensor input not None) -> Tensor:
    """`abs`, in place."""
    return unary(LMMC_OP_ABS, input, input)


@function_and_method
def sqrt(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The square root."""
    return unary(LMMC_OP_SQRT, input, out)


@method
def sqrt_(Tensor input not None) -> Tensor:
    """`sqrt`, in place."""
    return unary(LMMC_OP_SQRT, input, input)


@function_and_method
def exp(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The exponential."""
    return unary(LMMC_OP_EXP, input, out)


@method
def exp_(Tensor input not None) -> Tensor:
    """`exp`, in place."""
    return unary(LMMC_OP_EXP, input, input)


@function_and_method
def log(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The natural logarithm."""
    return unary(LMMC_OP_LOG, input, out)


@method
def log_(Tensor input not None) -> Tensor:
    """`log`, in place."""
    return unary(LMMC_OP_LOG, input, input)


@function_and_method
def sin(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The sine, of radians."""
    return unary(LMMC_OP_SIN, input, out)


@method
def sin_(Tensor input not None) -> Tensor:
    """`sin`, in place."""
    return unary(LMMC_OP_SIN, input, input)


@function_and_method
def cos(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The cosine, of radians."""
    return unary(LMMC_OP_COS, input, out)


@method
def cos_(Tensor input not None) -> Tensor:
    """`cos`, in place."""
    return unary(LMMC_OP_COS, input, input)


@function_and_method
def tanh(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent."""
    return unary(LMMC_OP_TANH, input, out)


@method
def tanh_(Tensor input not None) -> Tensor:
    """`tanh`, in place."""
    return unary(LMMC_OP_TANH, input, input)


@function_and_method
def erf(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The error function."""
    return unary(LMMC_OP_ERF, input, out)


@method
def erf_(Tensor input not None) -> Tensor:
    """`erf`, in place."""
    return unary(LMMC_OP_ERF, input, input)


@function_and_method
def relu(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The input where it is positive, and zero elsewhere."""
    return unary(LMMC_OP_RELU, input, out)


@method
def relu_(Tensor input not None) -> Tensor:
    """`relu`, in place."""
    return unary(LMMC_OP_RELU, input, input)


@function_and_method
def sigmoid(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The logistic function, 1 / (1 + exp(-input))."""
    return unary(LMMC_OP_SIGMOID, input, out)


@method
def sigmoid_(Tensor input not None) -> Tensor:
    """`sigmoid`, in place."""
    return unary(LMMC_OP_SIGMOID, input, input)


@function_and_method
def silu(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The input times its sigmoid."""
    return unary(LMMC_OP_SILU, input, out)


@method
def silu_(Tensor input not None) -> Tensor:
    """`silu`, in place."""
    return unary(LMMC_OP_SILU, input, input)


@function_and_method
def bitwise_not(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Every bit flipped; logical not for bool."""
    return unary(LMMC_OP_BITWISE_NOT, input, out)


@method
def bitwise_not_(Tensor input not None) -> Tensor:
    """`bitwise_not`, in place."""
    return unary(LMMC_OP_BITWISE_NOT, input, input)


@function_and_method.also("multiply")
def mul(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The product."""
    return binary(LMMC_OP_MUL, input, other, out)


@method.also("multiply_")
def mul_(Tensor input not None, other: Operand) -> Tensor:
    """`mul`, in place."""
    return binary(LMMC_OP_MUL, input, other, input)


@function_and_method
def floor_divide(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The quotient, rounded down."""
    return binary(LMMC_OP_FLOOR_DIVIDE, input, other, out)


@method
def floor_divide_(Tensor input not None, other: Operand) -> Tensor:
    """`floor_divide`, in place."""
    return binary(LMMC_OP_FLOOR_DIVIDE, input, other, input)


@function_and_method
def remainder(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The remainder with the divisor's sign."""
    return binary(LMMC_OP_REMAINDER, input, other, out)


@method
def remainder_(Tensor input not None, other: Operand) -> Tensor:
    """`remainder`, in place."""
    return binary(LMMC_OP_REMAINDER, input, other, input)


@function_and_method
def fmod(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The remainder with the dividend's sign."""
    return binary(LMMC_OP_FMOD, input, other, out)


@method
def fmod_(Tensor input not None, other: Operand) -> Tensor:
    """`fmod`, in place."""
    return binary(LMMC_OP_FMOD, input, other, input)


@function_and_method
def eq(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether input == other."""
    return compare(LMMC_OP_EQ, input, other, out)


@method
def eq_(Tensor input not None, other: Operand) -> Tensor:
    """`eq`, in place."""
    return compare(LMMC_OP_EQ, input, other, input)


@function_and_method.also("not_equal")
def ne(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether input != other."""
    return compare(LMMC_OP_NE, input, other, out)


@method.also("not_equal_")
def ne_(Tensor input not None, other: Operand) -> Tensor:
    """`ne`, in place."""
    return compare(LMMC_OP_NE, input, other, input)


@function_and_method.also("less")
def lt(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether input < other."""
    return compare(LMMC_OP_LT, input, other, out)


@method.also("less_")
def lt_(Tensor input not None, other: Operand) -> Tensor:
    """`lt`, in place."""
    return compare(LMMC_OP_LT, input, other, input)


@function_and_method.also("less_equal")
def le(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether input <= other."""
    return compare(LMMC_OP_LE, input, other, out)


@method.also("less_equal_")
def le_(Tensor input not None, other: Operand) -> Tensor:
    """`le`, in place."""
    return compare(LMMC_OP_LE, input, other, input)


@function_and_method.also("greater")
def gt(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether input > other."""
    return compare(LMMC_OP_GT, input, other, out)


@method.also("greater_")
def gt_(Tensor input not None, other: Operand) -> Tensor:
    """`gt`, in place."""
    return compare(LMMC_OP_GT, input, other, input)


@function_and_method.also("greater_equal")
def ge(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether input >= other."""
    return compare(LMMC_OP_GE, input, other, out)


@method.also("greater_equal_")
def ge_(Tensor input not None, other: Operand) -> Tensor:
    """`ge`, in place."""
    return compare(LMMC_OP_GE, input, other, input)


@function_and_method
def bitwise_and(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The bits set in both."""
    return binary(LMMC_OP_BITWISE_AND, input, other, out)


@method
def bitwise_and_(Tensor input not None, other: Operand) -> Tensor:
    """`bitwise_and`, in place."""
    return binary(LMMC_OP_BITWISE_AND, input, other, input)


@function_and_method
def bitwise_or(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The bits set in either."""
    return binary(LMMC_OP_BITWISE_OR, input, other, out)


@method
def bitwise_or_(Tensor input not None, other: Operand) -> Tensor:
    """`bitwise_or`, in place."""
    return binary(LMMC_OP_BITWISE_OR, input, other, input)


@function_and_method
def bitwise_xor(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The bits set in exactly one."""
    return binary(LMMC_OP_BITWISE_XOR, input, other, out)


@method
def bitwise_xor_(Tensor input not None, other: Operand) -> Tensor:
    """`bitwise_xor`, in place."""
    return binary(LMMC_OP_BITWISE_XOR, input, other, input)


@function_and_method
def bitwise_left_shift(
        input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """A left shift; a count out of range gives 0."""
    return binary(LMMC_OP_BITWISE_LEFT_SHIFT, input, other, out)


@method
def bitwise_left_shift_(Tensor input not None, other: Operand) -> Tensor:
    """`bitwise_left_shift`, in place."""
    return binary(LMMC_OP_BITWISE_LEFT_SHIFT, input, other, input)


@function_and_method
def bitwise_right_shift(
        input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """A right shift that keeps the sign."""
    return binary(LMMC_OP_BITWISE_RIGHT_SHIFT, input, other, out)


@method
def bitwise_right_shift_(Tensor input not None, other: Operand) -> Tensor:
    """`bitwise_right_shift`, in place."""
    return binary(LMMC_OP_BITWISE_RIGHT_SHIFT, input, other, input)


@function_and_method
def minimum(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The lesser of each pair, or NaN if either is."""
    return binary(LMMC_OP_MINIMUM, input, other, out)


@method
def minimum_(Tensor input not None, other: Operand) -> Tensor:
    """`minimum`, in place."""
    return binary(LMMC_OP_MINIMUM, input, other, input)


@function_and_method
def maximum(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The greater of each pair, or NaN if either is."""
    return binary(LMMC_OP_MAXIMUM, input, other, out)


@method
def maximum_(Tensor input not None, other: Operand) -> Tensor:
    """`maximum`, in place."""
    return binary(LMMC_OP_MAXIMUM, input, other, input)


@function_and_method
def amin(
        Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
        Tensor out: Tensor | None = None) -> Tensor:
    """The least value over axes."""
    return reduce(LMMC_OP_AMIN, input, dim, keepdim, LMMC_DTYPE_NONE, out)


@function_and_method
def amax(
        Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
        Tensor out: Tensor | None = None) -> Tensor:
    """The greatest value over axes."""
    return reduce(LMMC_OP_AMAX, input, dim, keepdim, LMMC_DTYPE_NONE, out)


@function_and_method
def argmin(
        Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
        Tensor out: Tensor | None = None) -> Tensor:
    """The row-major index of the first least value over axes."""
    return reduce(LMMC_OP_ARGMIN, input, dim, keepdim, LMMC_DTYPE_NONE, out)


@function_and_method
def argmax(
        Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
        Tensor out: Tensor | None = None) -> Tensor:
    """The row-major index of the first greatest value over axes."""
    return reduce(LMMC_OP_ARGMAX, input, dim, keepdim, LMMC_DTYPE_NONE, out)


@function_and_method
def dot(input: Operand, tensor: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The sum of products of two vectors."""
    return binary(LMMC_OP_DOT, input, tensor, out)


@function_and_method
def matmul(
        input: Operand | QuantizedTensor, other: Operand | QuantizedTensor, *,
        Tensor out: Tensor | None = None) -> Tensor:
    """The matrix product over the last two axes; earlier ones broadcast."""
    return binary(LMMC_OP_MATMUL, input, other, out)


@function_and_method
def rsqrt(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The reciprocal of the square root."""
    return unary(LMMC_OP_RSQRT, input, out)


@method
def rsqrt_(Tensor input not None) -> Tensor:
    """`rsqrt`, in place."""
    return unary(LMMC_OP_RSQRT, input, input)


@function_and_method
def exp2(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Two raised to the input."""
    return unary(LMMC_OP_EXP2, input, out)


@method
def exp2_(Tensor input not None) -> Tensor:
    """`exp2`, in place."""
    return unary(LMMC_OP_EXP2, input, input)


@function_and_method
def expm1(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """exp(input) - 1, accurate near zero."""
    return unary(LMMC_OP_EXPM1, input, out)


@method
def expm1_(Tensor input not None) -> Tensor:
    """`expm1`, in place."""
    return unary(LMMC_OP_EXPM1, input, input)


@function_and_method
def log2(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The logarithm to base 2."""
    return unary(LMMC_OP_LOG2, input, out)


@method
def log2_(Tensor input not None) -> Tensor:
    """`log2`, in place."""
    return unary(LMMC_OP_LOG2, input, input)


@function_and_method
def log10(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The logarithm to base 10."""
    return unary(LMMC_OP_LOG10, input, out)


@method
def log10_(Tensor input not None) -> Tensor:
    """`log10`, in place."""
    return unary(LMMC_OP_LOG10, input, input)


@function_and_method
def log1p(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """log(1 + input), accurate near zero."""
    return unary(LMMC_OP_LOG1P, input, out)


@method
def log1p_(Tensor input not None) -> Tensor:
    """`log1p`, in place."""
    return unary(LMMC_OP_LOG1P, input, input)


@function_and_method
def tan(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The tangent, of radians."""
    return unary(LMMC_OP_TAN, input, out)


@method
def tan_(Tensor input not None) -> Tensor:
    """`tan`, in place."""
    return unary(LMMC_OP_TAN, input, input)


@function_and_method
def sinc(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """sin(pi input) / (pi input), and 1 at zero."""
    return unary(LMMC_OP_SINC, input, out)


@method
def sinc_(Tensor input not None) -> Tensor:
    """`sinc`, in place."""
    return unary(LMMC_OP_SINC, input, input)


@function_and_method.also("arcsin")
def asin(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The inverse sine."""
    return unary(LMMC_OP_ASIN, input, out)


@method.also("arcsin_")
def asin_(Tensor input not None) -> Tensor:
    """`asin`, in place."""
    return unary(LMMC_OP_ASIN, input, input)


@function_and_method.also("arccos")
def acos(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The inverse cosine."""
    return unary(LMMC_OP_ACOS, input, out)


@method.also("arccos_")
def acos_(Tensor input not None) -> Tensor:
    """`acos`, in place."""
    return unary(LMMC_OP_ACOS, input, input)


@function_and_method.also("arctan")
def atan(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The inverse tangent."""
    return unary(LMMC_OP_ATAN, input, out)


@method.also("arctan_")
def atan_(Tensor input not None) -> Tensor:
    """`atan`, in place."""
    return unary(LMMC_OP_ATAN, input, input)


@function_and_method.also("arctan2")
def atan2(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The angle of the point with x = other and y = input."""
    return binary(LMMC_OP_ATAN2, input, other, out)


@method.also("arctan2_")
def atan2_(Tensor input not None, other: Operand) -> Tensor:
    """`atan2`, in place."""
    return binary(LMMC_OP_ATAN2, input, other, input)


@function_and_method
def hypot(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """sqrt(input^2 + other^2), without overflow on the way."""
    return binary(LMMC_OP_HYPOT, input, other, out)


@method
def hypot_(Tensor input not None, other: Operand) -> Tensor:
    """`hypot`, in place."""
    return binary(LMMC_OP_HYPOT, input, other, input)


@function_and_method
def sinh(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The hyperbolic sine."""
    return unary(LMMC_OP_SINH, input, out)


@method
def sinh_(Tensor input not None) -> Tensor:
    """`sinh`, in place."""
    return unary(LMMC_OP_SINH, input, input)


@function_and_method
def cosh(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The hyperbolic cosine."""
    return unary(LMMC_OP_COSH, input, out)


@method
def cosh_(Tensor input not None) -> Tensor:
    """`cosh`, in place."""
    return unary(LMMC_OP_COSH, input, input)


@function_and_method.also("arcsinh")
def asinh(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic sine."""
    return unary(LMMC_OP_ASINH, input, out)


@method.also("arcsinh_")
def asinh_(Tensor input not None) -> Tensor:
    """`asinh`, in place."""
    return unary(LMMC_OP_ASINH, input, input)


@function_and_method.also("arccosh")
def acosh(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic cosine."""
    return unary(LMMC_OP_ACOSH, input, out)


@method.also("arccosh_")
def acosh_(Tensor input not None) -> Tensor:
    """`acosh`, in place."""
    return unary(LMMC_OP_ACOSH, input, input)


@function_and_method.also("arctanh")
def atanh(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic tangent."""
    return unary(LMMC_OP_ATANH, input, out)


@method.also("arctanh_")
def atanh_(Tensor input not None) -> Tensor:
    """`atanh`, in place."""
    return unary(LMMC_OP_ATANH, input, input)


@function_and_method
def xlogy(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """input log(other), or 0 where input is 0 and other is no NaN."""
    return binary(LMMC_OP_XLOGY, input, other, out)


@method
def xlogy_(Tensor input not None, other: Operand) -> Tensor:
    """`xlogy`, in place."""
    return binary(LMMC_OP_XLOGY, input, other, input)


@function_and_method
def erfc(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """1 - erf(input), accurate where that is small."""
    return unary(LMMC_OP_ERFC, input, out)


@method
def erfc_(Tensor input not None) -> Tensor:
    """`erfc`, in place."""
    return unary(LMMC_OP_ERFC, input, input)


@function_and_method
def erfinv(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The inverse of the error function."""
    return unary(LMMC_OP_ERFINV, input, out)


@method
def erfinv_(Tensor input not None) -> Tensor:
    """`erfinv`, in place."""
    return unary(LMMC_OP_ERFINV, input, input)


@function_and_method
def lgamma(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The logarithm of the gamma function's magnitude."""
    return unary(LMMC_OP_LGAMMA, input, out)


@method
def lgamma_(Tensor input not None) -> Tensor:
    """`lgamma`, in place."""
    return unary(LMMC_OP_LGAMMA, input, input)


@function_and_method
def digamma(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The derivative of lgamma."""
    return unary(LMMC_OP_DIGAMMA, input, out)


@method
def digamma_(Tensor input not None) -> Tensor:
    """`digamma`, in place."""
    return unary(LMMC_OP_DIGAMMA, input, input)


@function_and_method
def i0(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind and order 0."""
    return unary(LMMC_OP_I0, input, out)


@method
def i0_(Tensor input not None) -> Tensor:
    """`i0`, in place."""
    return unary(LMMC_OP_I0, input, input)


@function_and_method
def ceil(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The least whole number that is not less."""
    return unary(LMMC_OP_CEIL, input, out)


@method
def ceil_(Tensor input not None) -> Tensor:
    """`ceil`, in place."""
    return unary(LMMC_OP_CEIL, input, input)


@function_and_method
def floor(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The greatest whole number that is not greater."""
    return unary(LMMC_OP_FLOOR, input, out)


@method
def floor_(Tensor input not None) -> Tensor:
    """`floor`, in place."""
    return unary(LMMC_OP_FLOOR, input, input)


@function_and_method.also("fix")
def trunc(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The whole part, toward zero."""
    return unary(LMMC_OP_TRUNC, input, out)


@method.also("fix_")
def trunc_(Tensor input not None) -> Tensor:
    """`trunc`, in place."""
    return unary(LMMC_OP_TRUNC, input, input)


@function_and_method
def frac(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The input less its whole part."""
    return unary(LMMC_OP_FRAC, input, out)


@method
def frac_(Tensor input not None) -> Tensor:
    """`frac`, in place."""
    return unary(LMMC_OP_FRAC, input, input)


@function_and_method
def sign(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """-1, 0 or 1; NaN stays NaN."""
    return unary(LMMC_OP_SIGN, input, out)


@method
def sign_(Tensor input not None) -> Tensor:
    """`sign`, in place."""
    return unary(LMMC_OP_SIGN, input, input)


@function_and_method
def sgn(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """`sign`, and for a complex number its direction."""
    return unary(LMMC_OP_SGN, input, out)


@method
def sgn_(Tensor input not None) -> Tensor:
    """`sgn`, in place."""
    return unary(LMMC_OP_SGN, input, input)


@function_and_method
def signbit(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether the sign bit is set, as it is in -0.0."""
    return unary(LMMC_OP_SIGNBIT, input, out)


@function_and_method
def reciprocal(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """1 / input."""
    return unary(LMMC_OP_RECIPROCAL, input, out)


@method
def reciprocal_(Tensor input not None) -> Tensor:
    """`reciprocal`, in place."""
    return unary(LMMC_OP_RECIPROCAL, input, input)


@function_and_method
def deg2rad(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Degrees as radians."""
    return unary(LMMC_OP_DEG2RAD, input, out)


@method
def deg2rad_(Tensor input not None) -> Tensor:
    """`deg2rad`, in place."""
    return unary(LMMC_OP_DEG2RAD, input, input)


@function_and_method
def rad2deg(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Radians as degrees."""
    return unary(LMMC_OP_RAD2DEG, input, out)


@method
def rad2deg_(Tensor input not None) -> Tensor:
    """`rad2deg`, in place."""
    return unary(LMMC_OP_RAD2DEG, input, input)


@function_and_method
def isnan(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether either part is NaN."""
    return unary(LMMC_OP_ISNAN, input, out)


@function_and_method
def isinf(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether either part is infinite."""
    return unary(LMMC_OP_ISINF, input, out)


@function_and_method
def isfinite(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether no part is infinite or NaN."""
    return unary(LMMC_OP_ISFINITE, input, out)


@function_and_method
def isneginf(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether it is minus infinity."""
    return unary(LMMC_OP_ISNEGINF, input, out)


@function_and_method
def isposinf(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether it is plus infinity."""
    return unary(LMMC_OP_ISPOSINF, input, out)


@function_and_method
def isreal(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether the imaginary part is zero."""
    return unary(LMMC_OP_ISREAL, input, out)


@function_and_method
def logical_not(input: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether it is zero."""
    return unary(LMMC_OP_LOGICAL_NOT, input, out)


@method
def logical_not_(Tensor input not None) -> Tensor:
    """`logical_not`, in place."""
    return unary(LMMC_OP_LOGICAL_NOT, input, input)


@function_and_method
def logical_and(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether neither is zero."""
    return binary(LMMC_OP_LOGICAL_AND, input, other, out)


@method
def logical_and_(Tensor input not None, other: Operand) -> Tensor:
    """`logical_and`, in place."""
    return binary(LMMC_OP_LOGICAL_AND, input, other, input)


@function_and_method
def logical_or(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether either is not zero."""
    return binary(LMMC_OP_LOGICAL_OR, input, other, out)


@method
def logical_or_(Tensor input not None, other: Operand) -> Tensor:
    """`logical_or`, in place."""
    return binary(LMMC_OP_LOGICAL_OR, input, other, input)


@function_and_method
def logical_xor(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Whether exactly one is zero."""
    return binary(LMMC_OP_LOGICAL_XOR, input, other, out)


@method
def logical_xor_(Tensor input not None, other: Operand) -> Tensor:
    """`logical_xor`, in place."""
    return binary(LMMC_OP_LOGICAL_XOR, input, other, input)


@function_and_method
def copysign(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The input's magnitude with the other's sign."""
    return binary(LMMC_OP_COPYSIGN, input, other, out)


@method
def copysign_(Tensor input not None, other: Operand) -> Tensor:
    """`copysign`, in place."""
    return binary(LMMC_OP_COPYSIGN, input, other, input)


@function_and_method
def nextafter(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The next float from the input toward the other."""
    return binary(LMMC_OP_NEXTAFTER, input, other, out)


@method
def nextafter_(Tensor input not None, other: Operand) -> Tensor:
    """`nextafter`, in place."""
    return binary(LMMC_OP_NEXTAFTER, input, other, input)


@function_and_method
def fmin(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The lesser of each pair, passing over NaN."""
    return binary(LMMC_OP_FMIN, input, other, out)


@function_and_method
def fmax(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The greater of each pair, passing over NaN."""
    return binary(LMMC_OP_FMAX, input, other, out)


@function_and_method
def gcd(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The greatest common divisor."""
    return binary(LMMC_OP_GCD, input, other, out)


@method
def gcd_(Tensor input not None, other: Operand) -> Tensor:
    """`gcd`, in place."""
    return binary(LMMC_OP_GCD, input, other, input)


@function_and_method
def lcm(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The least common multiple."""
    return binary(LMMC_OP_LCM, input, other, out)


@method
def lcm_(Tensor input not None, other: Operand) -> Tensor:
    """`lcm`, in place."""
    return binary(LMMC_OP_LCM, input, other, input)


@function_and_method
def heaviside(input: Operand, values: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """0 below zero, 1 above it, and `values` at zero."""
    return binary(LMMC_OP_HEAVISIDE, input, values, out)


@method
def heaviside_(Tensor input not None, values: Operand) -> Tensor:
    """`heaviside`, in place."""
    return binary(LMMC_OP_HEAVISIDE, input, values, input)


@function_and_method
def ldexp(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """input * 2 ** other, exact for a whole power."""
    return binary(LMMC_OP_LDEXP, input, other, out)


@method
def ldexp_(Tensor input not None, other: Operand) -> Tensor:
    """`ldexp`, in place."""
    return binary(LMMC_OP_LDEXP, input, other, input)


@function_and_method
def lerp(
        input: Operand, end: Operand, weight: Operand, *,
        Tensor out: Tensor | None = None) -> Tensor:
    """input + weight * (end - input), exact at 0 and 1."""
    return ternary(LMMC_OP_LERP, input, end, weight, out)


@method
def lerp_(Tensor input not None, end: Operand, weight: Operand) -> Tensor:
    """`lerp`, in place."""
    return ternary(LMMC_OP_LERP, input, end, weight, input)


@function_and_method
def igamma(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The regularised lower incomplete gamma function P(input, other)."""
    return binary(LMMC_OP_IGAMMA, input, other, out)


@method
def igamma_(Tensor input not None, other: Operand) -> Tensor:
    """`igamma`, in place."""
    return binary(LMMC_OP_IGAMMA, input, other, input)


@function_and_method
def igammac(input: Operand, other: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """The regularised upper incomplete gamma function, 1 - `igamma`."""
    return binary(LMMC_OP_IGAMMAC, input, other, out)


@method
def igammac_(Tensor input not None, other: Operand) -> Tensor:
    """`igammac`, in place."""
    return binary(LMMC_OP_IGAMMAC, input, other, input)

"""The activations of `nn.functional`."""
from libc.math cimport INFINITY

from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, KIND_FLOAT, KIND_INTEGER, kind_of
from lmmc._core.types cimport *
from lmmc._tensor.dispatch.calls cimport binary, copy, dispatch_mixed, ternary, unary
from lmmc._tensor.dispatch.modes cimport default_float
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import invalid, mismatch, unsupported
from lmmc._ops._framework.checks import as_axis, as_number, as_real, check_whole
from lmmc._ops._framework.registry import nn_and_top_function, nn_function


cdef double SELU_ALPHA = 1.6732632423543772, SELU_SCALE = 1.0507009873554805


cdef Tensor of_kind(str op, Tensor input, int kinds):
    if not kind_of(live(op.encode(), input).dtype) & kinds:
        raise unsupported(op, input.dtype)
    return input


cdef inline Tensor floating(str op, Tensor input):
    return of_kind(op, input, KIND_FLOAT)


cdef inline Tensor fractional(Tensor input):
    is_fractional = kind_of(input.descriptor.dtype) >= KIND_FLOAT
    return input if is_fractional else copy(input, default_float(), True)


cdef inline Tensor target(Tensor input, inplace):
    return input if inplace else None


cdef object setting(str op, Tensor input, value):
    """A number that leaves the input's dtype as it is."""
    if kind_of(of_kind(op, input, KIND_INTEGER | KIND_FLOAT).descriptor.dtype) == KIND_FLOAT:
        return as_real(op, value)
    value = as_number(op, value)
    check_whole(op, value, input.dtype)
    return int(value) if isinstance(value, float) and abs(value) < INFINITY else value


cdef Tensor leaking(Tensor input, slope, Tensor out):
    return binary(LMMC_OP_PRELU, floating("leaky_relu", input), as_real("leaky_relu", slope), out)


cdef Tensor exponential(Tensor input, double alpha, double scale, double rate, Tensor out):
    return dispatch_mixed(LMMC_OP_ELU, [input, alpha, scale, rate], out)


cdef Tensor smoothly_exponential(Tensor input, double alpha, Tensor out):
    if alpha == 0:
        raise invalid("celu: alpha must not be zero")
    return exponential(input, alpha, 1, 1 / alpha, out)


cdef Tensor bounded(Tensor input, low, high, Tensor out):
    low, high = as_number("hardtanh", low), as_number("hardtanh", high)
    if as_real("hardtanh", low) > as_real("hardtanh", high):
        raise invalid(f"hardtanh: min_val {low} is greater than max_val {high}")
    return ternary(LMMC_OP_HARDTANH, input, setting("hardtanh", input, low),
                   setting("hardtanh", input, high), out)


cdef Tensor thresholded(Tensor input, limit, value, Tensor out):
    return ternary(LMMC_OP_THRESHOLD, input, setting("threshold", input, limit),
                   setting("threshold", input, value), out)


cdef object softmax_axis(Tensor input, dim):
    """Without `dim`, PyTorch's deprecated choice."""
    if dim is not None:
        return dim
    return 0 if input.descriptor.ndim in (0, 1, 3) else 1


@nn_function
def relu(Tensor input not None, inplace: bool = False) -> Tensor:
    """The input where it is positive, and zero elsewhere."""
    return unary(LMMC_OP_RELU, input, target(input, inplace))


@nn_function
def relu_(Tensor input not None) -> Tensor:
    """`relu`, in place."""
    return unary(LMMC_OP_RELU, input, input)


@nn_function
def relu6(Tensor input not None, inplace: bool = False) -> Tensor:
    """The input, clamped to [0, 6]."""
    return bounded(input, 0, 6, target(input, inplace))


@nn_function
def leaky_relu(Tensor input not None, negative_slope: float = 0.01,
               inplace: bool = False) -> Tensor:
    """The input where it is positive, else times the slope."""
    return leaking(input, negative_slope, target(input, inplace))


@nn_function
def leaky_relu_(Tensor input not None, negative_slope: float = 0.01) -> Tensor:
    """`leaky_relu`, in place."""
    return leaking(input, negative_slope, input)


@nn_function
def prelu(Tensor input not None, Tensor weight not None) -> Tensor:
    """The same as `lmmc.prelu`."""
    return input.prelu(weight)


@nn_function
def elu(Tensor input not None, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """The input where it is positive, else alpha expm1(input)."""
    return exponential(input, as_real("elu", alpha), 1, 1, target(input, inplace))


@nn_function
def elu_(Tensor input not None, alpha: float = 1.0) -> Tensor:
    """`elu`, in place."""
    return exponential(input, as_real("elu", alpha), 1, 1, input)


@nn_and_top_function
def selu(Tensor input not None, inplace: bool = False) -> Tensor:
    """`elu`, scaled so that it keeps a mean of 0 and a variance of 1."""
    return exponential(input, SELU_ALPHA, SELU_SCALE, 1, target(input, inplace))


@nn_and_top_function
def selu_(Tensor input not None) -> Tensor:
    """`selu`, in place."""
    return exponential(input, SELU_ALPHA, SELU_SCALE, 1, input)


@nn_and_top_function
def celu(Tensor input not None, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """The input where it is positive, else alpha expm1(input / alpha)."""
    return smoothly_exponential(input, as_real("celu", alpha), target(input, inplace))


@nn_and_top_function
def celu_(Tensor input not None, alpha: float = 1.0) -> Tensor:
    """`celu`, in place."""
    return smoothly_exponential(input, as_real("celu", alpha), input)


@nn_function
def gelu(Tensor input not None, approximate: str = "none", *,
         Tensor out: Tensor | None = None) -> Tensor:
    """The input times its normal CDF, or with `approximate="tanh"` the tanh form of that."""
    return floating("gelu", input).gelu(approximate, out=out)


@nn_function
def silu(Tensor input not None, inplace: bool = False) -> Tensor:
    """The input times its sigmoid."""
    return unary(LMMC_OP_SILU, of_kind("silu", input, KIND_FLOAT | KIND_COMPLEX),
                 target(input, inplace))


@nn_function
def mish(Tensor input not None, inplace: bool = False) -> Tensor:
    """input tanh(softplus(input))."""
    return unary(LMMC_OP_MISH, input, target(input, inplace))


@nn_function
def glu(Tensor input not None, dim: int = -1) -> Tensor:
    """The first half along an axis, times the sigmoid of the second."""
    axis = as_axis("glu", dim, input.ndim)
    if input.ndim == 0 or input.shape[axis] % 2:
        raise mismatch(f"glu: cannot halve axis {axis} of shape {tuple(input.shape)}")
    half = input.shape[axis] // 2
    return binary(LMMC_OP_GLU, input.narrow(axis, 0, half), input.narrow(axis, half, half), None)


@nn_function
def sigmoid(Tensor input not None) -> Tensor:
    """The logistic function, 1 / (1 + exp(-input))."""
    return unary(LMMC_OP_SIGMOID, input, None)


@nn_function
def logsigmoid(Tensor input not None, *, Tensor out: Tensor | None = None) -> Tensor:
    """The logarithm of the sigmoid, without underflow."""
    return ternary(LMMC_OP_SOFTPLUS, input, -1.0, INFINITY, out)


@nn_function
def tanh(Tensor input not None) -> Tensor:
    """The hyperbolic tangent."""
    return unary(LMMC_OP_TANH, input, None)


@nn_function
def softplus(Tensor input not None, beta: float = 1.0, threshold: float = 20.0, *,
             Tensor out: Tensor | None = None) -> Tensor:
    """log1p(exp(beta input)) / beta, or the input where beta input exceeds the threshold."""
    return ternary(LMMC_OP_SOFTPLUS, input, as_real("softplus", beta),
                   as_real("softplus", threshold), out)


@nn_function
def softsign(Tensor input not None) -> Tensor:
    """input / (1 + abs(input))."""
    if input.is_complex():
        return input / (input.abs() + 1)
    return unary(LMMC_OP_SOFTSIGN, fractional(input), None)


@nn_function
def hardtanh(Tensor input not None, min_val: float = -1.0, max_val: float = 1.0,
             inplace: bool = False) -> Tensor:
    """The input, clamped to [min_val, max_val]."""
    return bounded(input, min_val, max_val, target(input, inplace))


@nn_function
def hardtanh_(Tensor input not None, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
    """`hardtanh`, in place."""
    return bounded(input, min_val, max_val, input)


@nn_function
def hardsigmoid(Tensor input not None, inplace: bool = False) -> Tensor:
    """input / 6 + 1 / 2, clamped to [0, 1]."""
    return unary(LMMC_OP_HARDSIGMOID, input, target(input, inplace))


@nn_function
def hardswish(Tensor input not None, inplace: bool = False) -> Tensor:
    """The input times its `hardsigmoid`."""
    return unary(LMMC_OP_HARDSWISH, input, target(input, inplace))


@nn_function
def hardshrink(Tensor input not None, lambd: float = 0.5, *,
               Tensor out: Tensor | None = None) -> Tensor:
    """Zero where abs(input) <= lambd, and the input elsewhere."""
    return input.hardshrink(lambd, out=out)


@nn_function
def softshrink(Tensor input not None, lambd: float = 0.5, *,
               Tensor out: Tensor | None = None) -> Tensor:
    """The input, moved toward zero by up to `lambd`."""
    distance = as_real("softshrink", lambd)
    if not distance >= 0:
        raise invalid(f"softshrink: lambd must be at least 0, not {lambd}")
    return binary(LMMC_OP_SOFTSHRINK, input, distance, out)


cdef Tensor complex_tanhshrink(z):
    """Near zero the difference cancels, and Lambert's continued fraction for tanh does not."""
    is_small = z.abs() < 1
    near = z.where(is_small, 0)
    square, tail = near * near, 0
    for odd in range(21, 1, -2):
        tail = square / (tail + odd)
    return (near * tail / (tail + 1)).where(is_small, z - z.tanh())


@nn_function
def tanhshrink(Tensor input not None) -> Tensor:
    """input - tanh(input)."""
    if input.is_complex():
        return complex_tanhshrink(input)
    return unary(LMMC_OP_TANHSHRINK, fractional(input), None)


@nn_and_top_function
def threshold(Tensor input not None, threshold: float, value: float,
              inplace: bool = False, *, Tensor out: Tensor | None = None) -> Tensor:
    """The value where input <= threshold, and the input elsewhere."""
    if inplace and out is not None:
        raise invalid("threshold: give inplace or out, not both")
    return thresholded(input, threshold, value, input if inplace else out)


@nn_and_top_function
def threshold_(Tensor input not None, threshold: float, value: float) -> Tensor:
    """`threshold`, in place."""
    return thresholded(input, threshold, value, input)


@nn_function
def softmax(Tensor input not None, dim: int | None = None, _stacklevel: int = 3,
            dtype: DType | None = None) -> Tensor:
    """The exponentials, scaled to sum to 1 along an axis."""
    return input.softmax(softmax_axis(input, dim), dtype)


@nn_function
def log_softmax(Tensor input not None, dim: int | None = None, _stacklevel: int = 3,
                dtype: DType | None = None) -> Tensor:
    """The logarithm of `softmax`, without underflow."""
    return input.log_softmax(softmax_axis(input, dim), dtype)


@nn_function
def softmin(Tensor input not None, dim: int | None = None, _stacklevel: int = 3,
            dtype: DType | None = None) -> Tensor:
    """The `softmax` of the negated input."""
    return input.neg().softmax(softmax_axis(input, dim), dtype)

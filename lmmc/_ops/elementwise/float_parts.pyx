"""Floats and complex numbers, taken apart and put together."""
from libc.float cimport DBL_MAX, FLT_MAX

from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, kind_of, real_dtype
from lmmc._core.types cimport *
from lmmc._tensor.dispatch.calls cimport binary, dispatch_mixed, unary
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import unsupported
from lmmc._ops._framework.outputs import deliver_all
from lmmc._ops._framework.registry import function, function_and_method, method
from lmmc._ops._framework.results import named_result

FloatParts = named_result("frexp", "mantissa exponent")


cdef double greatest_float(lmmc_dtype_t dtype) noexcept:
    if dtype == LMMC_FLOAT16:
        return (2 - 2.0**-10) * 2.0**15
    if dtype == LMMC_BFLOAT16:
        return (2 - 2.0**-7) * 2.0**127
    return FLT_MAX if dtype == LMMC_FLOAT32 else DBL_MAX


cdef Tensor made_finite(Tensor input, nan, posinf, neginf, Tensor out):
    cdef double greatest = greatest_float(real_dtype(live("nan_to_num", input).dtype))
    operands = [input, 0.0 if nan is None else nan, greatest if posinf is None else posinf,
                -greatest if neginf is None else neginf]
    return dispatch_mixed(LMMC_OP_NAN_TO_NUM, operands, out)


cdef Tensor conjugate(Tensor input, Tensor out):
    if out is None and kind_of(live("conj", input).dtype) != KIND_COMPLEX:
        return input
    return unary(LMMC_OP_CONJ, input, out)


@function_and_method
def frexp(Tensor input not None, *, out: Any = None) -> Any:
    """`(mantissa, exponent)`, such that input = mantissa * 2 ** exponent."""
    live("frexp", input)
    if not input.is_floating_point():
        raise unsupported("frexp", input.dtype)
    parts = unary(LMMC_OP_MANTISSA, input, None), unary(LMMC_OP_EXPONENT, input, None)
    return deliver_all("frexp", FloatParts(parts), out)


@function_and_method
def nan_to_num(Tensor input not None, nan: float | None = 0.0, posinf: float | None = None,
               neginf: float | None = None, *, Tensor out: Tensor | None = None) -> Tensor:
    """Replaces NaN and the infinities, by default with zero and the dtype's finite extremes."""
    return made_finite(input, nan, posinf, neginf, out)


@method
def nan_to_num_(Tensor input not None, nan: float | None = 0.0, posinf: float | None = None,
                neginf: float | None = None) -> Tensor:
    """`nan_to_num`, in place."""
    return made_finite(input, nan, posinf, neginf, input)


@function.named("complex")
def from_parts(real: Operand, imag: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Complex numbers from their real and imaginary parts."""
    return binary(LMMC_OP_COMPLEX, real, imag, out)


@function
def polar(abs: Operand, angle: Operand, *, Tensor out: Tensor | None = None) -> Tensor:
    """Complex numbers from their magnitudes and angles."""
    return binary(LMMC_OP_POLAR, abs, angle, out)


@function_and_method
def conj_physical(Tensor input not None, *, Tensor out: Tensor | None = None) -> Tensor:
    """The complex conjugate. A real tensor gives itself."""
    return conjugate(input, out)


@method
def conj_physical_(Tensor input not None) -> Tensor:
    """`conj_physical`, in place."""
    return conjugate(input, input)


@function_and_method
def conj(Tensor input not None) -> Tensor:
    """The complex conjugate, as a copy and never a lazy view. A real tensor gives itself."""
    return conjugate(input, None)


@function_and_method.also("resolve_neg")
def resolve_conj(Tensor input not None) -> Tensor:
    """The input itself, since no conjugation or negation is ever pending."""
    live("resolve_conj", input)
    return input


@function_and_method.also("is_neg")
def is_conj(Tensor input not None) -> bool:
    """False, since no conjugation or negation is ever pending."""
    live("is_conj", input)
    return False

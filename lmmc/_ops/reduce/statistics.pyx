"""Variances, vector norms and logsumexp."""
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, kind_of
from lmmc._core.types cimport *
from lmmc._tensor.dispatch.calls cimport reduce, reduce_with
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import error
from lmmc._ops._framework.checks import as_real, as_wider_dtype, check_inexact
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import function_and_method, linalg_function


cdef Tensor spread(str name, lmmc_op_t op, Tensor input, dim, unbiased, bint keepdim, correction,
                   Tensor out):
    if isinstance(dim, bool) and unbiased is None and not keepdim:  # as in `var(False)`
        dim, unbiased = None, dim
    cdef double lost = 1 if unbiased is None or unbiased else 0
    if correction is not None:
        if unbiased is not None:
            raise error(LMMC_STATUS_WRONG_TYPE, f"{name}: give unbiased or correction, not both")
        lost = as_real(name, correction)
    return reduce_with(op, input, lost, dim, keepdim, LMMC_DTYPE_NONE, out)


@function_and_method
def var(Tensor input not None, dim: Axes = None, unbiased: bool | None = None,
        keepdim: bool = False, *, correction: float | None = None,
        Tensor out: Tensor | None = None) -> Tensor:
    """The variance over some axes, or all. It divides by the count less `correction`, or less 1."""
    return spread("var", LMMC_OP_VAR, input, dim, unbiased, keepdim, correction, out)


@function_and_method
def std(Tensor input not None, dim: Axes = None, unbiased: bool | None = None,
        keepdim: bool = False, *, correction: float | None = None,
        Tensor out: Tensor | None = None) -> Tensor:
    """The square root of `var`."""
    return spread("std", LMMC_OP_STD, input, dim, unbiased, keepdim, correction, out)


@linalg_function
def vector_norm(Tensor x not None, ord: float = 2, dim: Axes = None, keepdim: bool = False, *,
                dtype: DType | None = None, Tensor out: Tensor | None = None) -> Tensor:
    """`sum(abs(x) ** ord) ** (1 / ord)` over some axes, or all. Order 0 counts the non-zeros."""
    cdef double order = as_real("vector_norm", ord)
    cdef lmmc_dtype_t wanted = LMMC_DTYPE_NONE
    if dtype is not None:
        check_inexact("vector_norm", x)
        wanted = parse_dtype(as_wider_dtype("vector_norm", x, dtype), LMMC_DTYPE_NONE)
    return reduce_with(LMMC_OP_VECTOR_NORM, x, order, dim, keepdim, wanted, out)


cdef Tensor complex_logsumexp(Tensor input, dim, bint keepdim):
    # Any shift near the greatest real part would do, and this one exists for no elements too.
    shift = input.detach().real.logsumexp(dim, True).nan_to_num(0, 0, 0)
    result = (input - shift).exp_().sum(dim, keepdim).log_()
    return result.add_(shift.reshape(result.shape))


@function_and_method
def logsumexp(Tensor input not None, dim: Axes, keepdim: bool = False, *,
              Tensor out: Tensor | None = None) -> Tensor:
    """`log(sum(exp(input)))` over some axes, without overflow."""
    if kind_of(input.descriptor.dtype) == KIND_COMPLEX:
        return deliver("logsumexp", complex_logsumexp(input, dim, keepdim), out)
    return reduce(LMMC_OP_LOGSUMEXP, input, dim, keepdim, LMMC_DTYPE_NONE, out)

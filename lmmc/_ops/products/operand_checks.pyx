"""The checks and dtype rules that products share. Compiled, as they would outweigh a small one."""
from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, KIND_FLOAT, compute_dtype, kind_of
from lmmc._tensor.arguments cimport Ints, as_dims, parse_ints
from lmmc._tensor.dispatch.calls cimport allocate, assign
from lmmc._tensor.dtypes cimport dtype_object, parse_dtype
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import mismatch, missing_axis, unsupported, wrong_type
from lmmc._ops._framework.checks import as_number, check_whole


def is_inexact(dtype: dtype) -> bool:
    return kind_of(parse_dtype(dtype, LMMC_DTYPE_NONE)) >= KIND_FLOAT


def computing_dtype(dtype: dtype) -> dtype:
    """float32 for a half type, and otherwise the same."""
    return dtype_object(compute_dtype(parse_dtype(dtype, LMMC_DTYPE_NONE)))


def common_dtype(Tensor first not None, *others: Tensor) -> dtype:
    cdef lmmc_dtype_t common = live("dtype", first).dtype
    for other in others:
        lmmc_promote_types(common, live("dtype", <Tensor?>other).dtype, &common)
    return dtype_object(common)


def cannot_multiply(op: str, a: Tensor, b: Tensor, fault: str) -> Exception:
    refusal = mismatch if a.ndim and b.ndim else missing_axis
    return refusal(f"{op}: cannot multiply shapes {tuple(a.shape)} and {tuple(b.shape)}: {fault}")


def check_not_bool(op: str, Tensor a not None, Tensor b not None) -> None:
    if a.descriptor.dtype == b.descriptor.dtype == LMMC_BOOL:
        raise unsupported(op, a.dtype)


def check_ranks(op: str, Tensor a not None, Tensor b not None, a_rank: int, b_rank: int) -> None:
    if a.descriptor.ndim != <int>a_rank or b.descriptor.ndim != <int>b_rank:
        raise cannot_multiply(op, a, b, f"their ranks must be {a_rank} and {b_rank}")


def check_factors(op: str, Tensor a not None, Tensor b not None, a_rank: int, b_rank: int) -> None:
    """For matrix products that do not broadcast."""
    check_ranks(op, a, b, a_rank, b_rank)
    check_not_bool(op, a, b)
    if a.descriptor.dims[a.descriptor.ndim - 1] != b.descriptor.dims[b.descriptor.ndim == 3]:
        raise cannot_multiply(op, a, b, "their inner sizes differ")
    if a.descriptor.ndim == 3 and a.descriptor.dims[0] != b.descriptor.dims[0]:
        raise cannot_multiply(op, a, b, "their batch sizes differ")


def as_scale(op: str, value: Any, dtype: dtype) -> Any:
    """A Python number of the dtype's kind."""
    if type(value) is int and value == 1:
        return value
    cdef lmmc_dtype_t code = parse_dtype(dtype, LMMC_DTYPE_NONE)
    if type(value) is not float and getattr(value, "ndim", None) == 0:
        value = as_number(op, value) if isinstance(value, Tensor) else value.item()
    if not (isinstance(value, (int, float))
            or (isinstance(value, complex) and kind_of(code) == KIND_COMPLEX)):
        raise wrong_type(op, f"a number that can scale {dtype}", value)
    if kind_of(code) >= KIND_FLOAT:
        return value
    check_whole(op, value, dtype)
    return assign(allocate(op.encode(), code, lmmc_dims(NULL, 0), False), value).item()


def check_addend(op: str, Tensor input not None, shape: tuple[int, ...]) -> None:
    cdef lmmc_tensor_t expanded
    cdef Ints dims
    parse_ints("add", shape, &dims)
    if lmmc_tensor_expand(&input.descriptor, as_dims(&dims), &expanded):
        raise mismatch(f"{op}: shape {tuple(input.shape)} does not broadcast to the product's "
                       f"shape {tuple(shape)}")

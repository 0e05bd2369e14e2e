"""What the linear algebra ops share: checks on batches of matrices, and their failures."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, mismatch, unsupported
from lmmc._tensor.dtypes import complex64, complex128, float32, float64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._errors import Error
    from lmmc._tensor.dtypes import dtype
    from lmmc._tensor.tensor import Tensor

# The dtypes that LAPACK and the FFT take, with their counterparts and their precision.
REAL_OF = {float32: float32, float64: float64, complex64: float32, complex128: float64}
COMPLEX_OF = {float32: complex64, float64: complex128, complex64: complex64, complex128: complex128}
DOUBLE_OF = {float32: float64, float64: float64, complex64: complex128, complex128: complex128}
EPSILON = {float32: 2**-23, float64: 2**-52, complex64: 2**-23, complex128: 2**-52}


def check_matrices(op: str, A: Tensor) -> tuple[int, ...]:
    """The shape of matrices in a dtype that LAPACK takes."""
    if A.ndim < 2:
        raise mismatch(f"{op}: expected matrices, not shape {tuple(A.shape)}")
    if A.dtype not in REAL_OF:
        raise unsupported(op, A.dtype)
    return tuple(A.shape)


def check_square(op: str, A: Tensor, any_dtype: bool = False) -> tuple[int, ...]:
    """`check_matrices`, for square ones."""
    shape = tuple(A.shape)
    if len(shape) < 2 or shape[-1] != shape[-2]:
        raise mismatch(f"{op}: expected square matrices, not shape {shape}")
    if not any_dtype and A.dtype not in REAL_OF:
        raise unsupported(op, A.dtype)
    return shape


def check_dtype(op: str, name: str, tensor: Tensor, expected: dtype) -> None:
    if tensor.dtype is not expected:
        raise error(
            Status.UNSUPPORTED_DTYPE, f"{op}: {name} must be {expected}, not {tensor.dtype}"
        )


def check_system(op: str, A: Tensor, B: Tensor, left: bool = True) -> None:
    """For A X = B with a square A, or X A = B if not `left`."""
    a, b = check_square(op, A), tuple(B.shape)
    check_dtype(op, "the right-hand side", B, A.dtype)
    if len(b) < 2 or a[-1] != b[-2 if left else -1] or not batches_broadcast(a, b):
        equation = "A X = B" if left else "X A = B"
        raise mismatch(f"{op}: {equation} cannot hold for A of shape {a} and B of shape {b}")


def batches_broadcast(a: tuple[int, ...], b: tuple[int, ...]) -> bool:
    return a[:-2] == b[:-2] or all(
        x == y or 1 in (x, y) for x, y in zip(a[-3::-1], b[-3::-1], strict=False)
    )


def holds_vectors(A: Tensor, B: Tensor) -> bool:
    """Whether the right-hand side of A X = B is one vector, or one for each matrix."""
    return B.ndim == 1 or (B.ndim == A.ndim - 1 and B.shape == A.shape[:-1])


def solution_shape(A: Tensor, B: Tensor) -> tuple[int, ...]:
    """Of X in A X = B."""
    shape = tuple(B.shape)
    if A.ndim == 2:
        return shape
    return (*_ops.broadcast_shapes(A.shape[:-2], shape[:-2]), *shape[-2:])


def column_major(shape: tuple[int, ...], dtype: dtype) -> Tensor:
    """Uninitialised matrices in LAPACK's layout, which PyTorch's results have too."""
    return _ops.empty(shape[:-2] + (shape[-1], shape[-2]), dtype=dtype).mT


def identity(shape: tuple[int, ...], dtype: dtype) -> Tensor:
    matrices = column_major(shape, dtype).zero_()
    matrices.diagonal(0, -2, -1).fill_(1)
    return matrices


def zero_padded(input: Tensor, before: int, length: int) -> Tensor:
    """Brings the last axis to `length`, with `before` of the zeros in front."""
    if input.size(-1) == length:
        return input
    result = _ops.zeros(*input.shape[:-1], length, dtype=input.dtype)
    result.narrow(-1, before, input.size(-1)).copy_(input)
    return result


def is_surely_finite(input: Tensor) -> bool:
    """A quick test, which also fails if the elements' sum overflows."""
    total = input.sum().item()
    return bool(total - total == 0)


def are_finite(A: Tensor) -> Tensor:
    """A bool for each matrix."""
    return A.isfinite().all((-2, -1))


def failure(op: str, status: Status, info: Tensor, reason: str) -> Error:
    """The LinAlgError for the first matrix whose `info` is not 0, which fills `{}` in `reason`."""
    index = tuple(info.nonzero()[0].tolist())
    place = f" batch element {index[0] if len(index) == 1 else index}:" if index else ""
    return error(status, f"{op}:{place} {reason.format(info[index].item())}")


def check_nonsingular(op: str, info: Tensor) -> None:
    if info.any():
        raise failure(op, Status.SINGULAR_MATRIX, info, "the matrix is singular: pivot {} is zero")

"""Products of a sparse and a dense tensor, by the two native primitives."""

from __future__ import annotations

from math import prod
from typing import Any

import lmmc
from lmmc._enums import Status
from lmmc._errors import error, mismatch, wrong_type
from lmmc._ops._framework.checks import broadcasts
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import FUNCTIONS, checked
from lmmc._tensor.attributes import sparse_csc, sparse_csr
from lmmc._tensor.dispatch.attributes import primitive
from lmmc._tensor.tensor import Tensor
from lmmc.sparse._conversion import without_repeats
from lmmc.sparse._coordinates import coalesced, distinct, offsets_of, ravel, with_sparse_dim
from lmmc.sparse._elementwise import as_operand, summable
from lmmc.sparse._shape import transpose, unsqueeze
from lmmc.sparse._tensor import (
    BLOCKED,
    SparseTensor,
    coo,
    implements,
    no_sparse_form,
    sparse_operand,
)


def compressed_rows(x: SparseTensor, is_diagonal: bool) -> tuple[Tensor, Tensor, Tensor | None]:
    """A COO batch as one matrix: stacked, or along a diagonal. Also the order of its values."""
    *batches, _, columns = x._positions
    rows = ravel(x._positions[:-1], x.shape, x._stored)
    if is_diagonal:
        columns = ravel([*batches, columns], (*x.shape[:-2], x.shape[-1]), x._stored)
    order = None if x._is_coalesced else rows.argsort()
    offsets = offsets_of(rows, prod(x.shape[:-1]))
    return offsets, columns if order is None else columns[order], order


def times_matrix(x: SparseTensor, dense: Tensor, is_diagonal: bool = False) -> Tensor:
    if x.ndim == 2 and x._layout in (sparse_csr, sparse_csc):
        by_columns = x._layout is sparse_csc
        parts, columns = (*x._positions, x._stored), x.shape[not by_columns]
    else:
        x = with_sparse_dim(x, x.ndim)
        offsets, indices, order = compressed_rows(x, is_diagonal)
        parts = offsets, indices, x._stored if order is None else x._stored[order]
        by_columns, columns = False, len(dense)
    return primitive("sparse_matmul", *parts, dense, columns=columns, transposed=by_columns)


def times_batch(x: SparseTensor, dense: Tensor) -> Tensor:
    """The batch axes along which only the dense operand varies join its columns."""
    batch = lmmc.broadcast_shapes(x.shape[:-2], dense.shape[:-2])
    count, own = len(batch), (1,) * (len(batch) + 2 - x.ndim) + x.shape[:-2]
    shared = [axis for axis in range(count) if own[axis] == batch[axis]]
    order = [*shared, count, *(axis for axis in range(count) if axis not in shared), count + 1]
    arranged = dense.expand(*batch, *dense.shape[-2:]).permute(order)
    leading, trailing = arranged.shape[: len(shared) + 1], arranged.shape[len(shared) + 1 :]
    result = times_matrix(x, arranged.reshape(prod(leading), prod(trailing)), True)
    result = result.view(*leading[:-1], x.shape[-2], *trailing)
    return result.permute([order.index(axis) for axis in range(count + 2)]).contiguous()


def times(x: SparseTensor, dense: Tensor) -> Tensor:
    x = summable(x, dense)
    if x.ndim == 1:
        return times(unsqueeze(x, 0), dense).squeeze(-min(dense.ndim, 2))
    if dense.ndim > 2:
        return times_batch(x, dense)
    result = times_matrix(x, dense)
    return result if x.ndim == 2 else result.view(*x.shape[:-1], *dense.shape[1:])


def product(op: str, a: Any, b: Any, ranks: tuple[int, int] | None = None) -> Tensor:
    a, b = as_operand(a), as_operand(b)
    for operand in a, b:
        if not isinstance(operand, Tensor):
            raise wrong_type(op, "a Tensor", operand)
    if isinstance(a, SparseTensor) and isinstance(b, SparseTensor):
        raise no_sparse_form(op, "two sparse tensors, which SciPy multiplies")
    has_ranks = min(a.ndim, b.ndim) > 0 and ranks in (None, (a.ndim, b.ndim))
    if (
        not has_ranks
        or a.shape[-1] != b.shape[-min(b.ndim, 2)]
        or (ranks and a.shape[:-2] != b.shape[:-2])
    ):
        raise mismatch(f"{op}: cannot multiply shapes {tuple(a.shape)} and {tuple(b.shape)}")
    if isinstance(a, SparseTensor):
        return times(a, b)
    if not isinstance(b, SparseTensor):
        return a @ b  # type: ignore[no-any-return]
    result = times(transpose(b, -2, -1) if b.ndim > 1 else b, a.mT if a.ndim > 1 else a)
    return result.mT.contiguous() if min(a.ndim, b.ndim) > 1 else result


def stored(op: str, result: Tensor, out: Tensor | None) -> Tensor:
    if isinstance(out, SparseTensor):
        raise no_sparse_form(op, "a sparse output")
    return result if out is None else deliver(op, result, out)


@implements("matmul")
def matmul(input: Any, other: Any, *, out: Tensor | None = None) -> Tensor:
    return stored("matmul", product("matmul", input, other), out)


@implements("mm")
def matrix_product(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    return stored("mm", product("mm", input, mat2, (2, 2)), out)


@implements("bmm")
def bmm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    return stored("bmm", product("bmm", input, mat2, (3, 3)), out)


@implements("mv")
def mv(input: Tensor, vec: Tensor, *, out: Tensor | None = None) -> Tensor:
    return stored("mv", product("mv", input, vec, (2, 1)), out)


def scaled_sum(input: Tensor, beta: Any, result: Tensor, alpha: Any) -> Tensor:
    """A factor of zero cancels even NaN, as `alpha` does in `add`."""
    if not broadcasts(input.shape, result.shape):
        raise mismatch(f"shape {tuple(input.shape)} does not broadcast to {tuple(result.shape)}")
    return lmmc.add(result if alpha == 1 else lmmc.add(0, result, alpha=alpha), input, alpha=beta)


@implements("addmm")
def add_product(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Any = 1, alpha: Any = 1, out: Any = None
) -> Tensor:
    return stored("addmm", scaled_sum(input, beta, matrix_product(mat1, mat2), alpha), out)


@implements("addmv")
def addmv(
    input: Tensor, mat: Tensor, vec: Tensor, *, beta: Any = 1, alpha: Any = 1, out: Any = None
) -> Tensor:
    return stored("addmv", scaled_sum(input, beta, mv(mat, vec), alpha), out)


@implements(FUNCTIONS["lmmc.nn.functional"]["linear"])
def linear(input: Tensor, weight: Tensor, bias: Any = None, *, out: Any = None) -> Tensor:
    result = product("linear", input, weight.t())
    return stored("linear", result if bias is None else scaled_sum(bias, 1, result, 1), out)


def sparse_rows(input: Tensor, mat2: Tensor) -> SparseTensor:
    """The product as COO, with a dense row for each row that stores something."""
    x = sparse_operand("smm", input)
    if x.ndim != 2:
        raise mismatch(f"needs a sparse matrix, not shape {tuple(x.shape)}")
    x = coalesced(with_sparse_dim(x, 2))
    rows, groups = distinct(x._positions[0])
    packed = coo((len(rows), x.shape[1]), (groups, x._positions[1]), x._stored, True)
    values = product("smm", packed, mat2, (2, 2))
    return coo((x.shape[0], mat2.shape[1]), [rows], values, True)


@checked
def mm(mat1: Tensor, mat2: Tensor, reduce: str = "sum") -> Tensor:
    """A sparse matrix times a dense one. With "mean", each row is divided by its stored count."""
    if not isinstance(reduce, str) or reduce not in ("sum", "mean"):
        raise error(Status.NOT_IMPLEMENTED, f"reduce must be 'sum' or 'mean', not {reduce!r}")
    result = matrix_product(mat1, mat2)
    if reduce == "sum":
        return result
    rows = coalesced(with_sparse_dim(sparse_operand("mm", mat1), 2))._positions[0]
    return result / offsets_of(rows, len(result)).diff().clamp(min=1)[:, None]


@checked
def addmm(mat: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Any = 1, alpha: Any = 1) -> Tensor:
    """`beta * mat + alpha * (mat1 @ mat2)`, where `mat1` is sparse."""
    return add_product(mat, mat1, mat2, beta=beta, alpha=alpha)


@checked
def sampled_addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Any = 1, alpha: Any = 1
) -> Tensor:
    """`beta * input + alpha * (mat1 @ mat2)`, computed only where the sparse input stores."""
    x = without_repeats(sparse_operand("sampled_addmm", input))
    if isinstance(mat1, SparseTensor) or isinstance(mat2, SparseTensor):
        raise no_sparse_form("sampled_addmm", "a sparse factor")
    if not (
        mat1.ndim == mat2.ndim >= 2
        and mat1.shape[:-2] == mat2.shape[:-2]
        and mat1.shape[-1] == mat2.shape[-2]
        and x.shape in ((shape := (*mat1.shape[:-1], mat2.shape[-1])), shape[-2:])
    ):
        shapes = f"{tuple(mat1.shape)} times {tuple(mat2.shape)}"
        raise mismatch(f"cannot sample {shapes} by shape {tuple(x.shape)}")
    if x.shape != shape:
        x = sparse_operand(
            "sampled_addmm",
            x.broadcast_to(shape).to_sparse(
                layout=x.layout, blocksize=x._blocksize if x._layout in BLOCKED else None
            ),
        )
    factors = mat1.flatten(0, -2), mat2.mT.flatten(0, -2)
    if x.ndim == 2 and x._layout is sparse_csr:
        values = primitive("sampled_matmul", *x._positions, *factors)
    else:
        offsets, indices, order = compressed_rows(with_sparse_dim(x, x.ndim), True)
        values = primitive("sampled_matmul", offsets, indices, *factors)
        if order is not None:
            values = values.scatter(0, order, values)
    return x._with_values(scaled_sum(x._stored, beta, values.view(x._stored.shape), alpha))

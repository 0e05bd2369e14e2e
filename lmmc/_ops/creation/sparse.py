"""The names by which sparse tensors are made and taken apart. lmmc.sparse does the work."""

from __future__ import annotations

from functools import wraps

from lmmc import _ops
from lmmc._errors import Error, invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_ints
from lmmc._ops._framework.registry import function, function_and_method, method
from lmmc._tensor.attributes import layout as Layout
from lmmc._tensor.attributes import sparse_bsc, sparse_bsr, sparse_coo, sparse_csc, sparse_csr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Device, DType, Number, Shape


def sparse_module(name: str) -> Any:
    return __import__(f"lmmc.sparse._{name}", fromlist=[name])


def constructed(requires_grad: bool, *arguments: Any) -> Tensor:
    result: Tensor = sparse_module("construction").make(*arguments)
    return result.requires_grad_() if requires_grad else result


def converted(
    input: Tensor, layout: Any, blocksize: Any = None, dense_dim: Any = None, sparse_dim: Any = None
) -> Tensor:
    convert = sparse_module("conversion").convert
    return convert(input, layout, blocksize, sparse_dim, dense_dim)  # type: ignore[no-any-return]


def in_layout(factory: Any, layout: object) -> Any:
    """What a factory does when its `layout=` is not strided."""
    name = factory.__name__
    if not isinstance(layout, Layout) or not layout.name.startswith("sparse"):
        raise invalid(f"{name}: the only layouts are lmmc.strided and the sparse ones")
    if name not in ("sparse_compressed_tensor", f"{layout.name}_tensor", "zeros", "empty"):
        raise invalid(f"{name}: cannot make a {layout.name} tensor; use to_sparse()")

    @wraps(factory, updated=())
    def make(*arguments: Any, **options: Any) -> Any:
        if name == "sparse_compressed_tensor":
            for flag in "requires_grad", "check_invariants":  # as the entry would
                if not isinstance(options.get(flag), bool | None):
                    raise wrong_type(name, f"a bool as {flag}", options[flag])
            return factory.run_unwatched(arguments, options | {"layout": layout})
        if name.startswith("sparse"):
            return factory(*arguments, **options)
        if options.get("out") is not None:
            raise invalid(f"{name}: a sparse result cannot go to an output")
        model = factory(*arguments, **options | {"device": "meta"})
        result = sparse_coo_tensor(
            size=model.shape, dtype=model.dtype, device=options.get("device")
        )
        return converted(result, layout).requires_grad_(model.requires_grad)

    return make


def only_for_sparse() -> Error:
    return invalid("needs a sparse tensor, not a dense one; to_sparse() makes one")


@function.final
def sparse_coo_tensor(
    indices: Any = None,
    values: Any = None,
    size: Shape | None = None,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
    is_coalesced: bool | None = None,
) -> Tensor:
    """A sparse tensor with each value at one column of the indices. Those that meet add up."""
    if values is None and (indices is None) != (size is None):  # only a size is given
        size = as_ints("sparse_coo_tensor", indices if size is None else size)
        indices, values = _ops.empty(len(size), 0), []
    arguments = sparse_coo, [indices], values, size, dtype, device, bool(is_coalesced)
    return constructed(requires_grad, *arguments)


@function.final
def sparse_compressed_tensor(
    compressed_indices: Any,
    plain_indices: Any,
    values: Any,
    size: Shape | None = None,
    *,
    dtype: DType | None = None,
    layout: Any = None,
    device: Device | None = None,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
) -> Tensor:
    """A sparse tensor in the layout CSR, CSC, BSR or BSC."""
    parts = [compressed_indices, plain_indices], values
    return constructed(requires_grad, layout, *parts, size, dtype, device, bool(check_invariants))


@function.final
def sparse_csr_tensor(
    crow_indices: Any,
    col_indices: Any,
    values: Any,
    size: Shape | None = None,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
) -> Tensor:
    """A sparse tensor from where each row's values start, and the column of each value."""
    parts = sparse_csr, [crow_indices, col_indices], values
    return constructed(requires_grad, *parts, size, dtype, device, bool(check_invariants))


@function.final
def sparse_csc_tensor(
    ccol_indices: Any,
    row_indices: Any,
    values: Any,
    size: Shape | None = None,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
) -> Tensor:
    """A sparse tensor from where each column's values start, and the row of each value."""
    parts = sparse_csc, [ccol_indices, row_indices], values
    return constructed(requires_grad, *parts, size, dtype, device, bool(check_invariants))


@function.final
def sparse_bsr_tensor(
    crow_indices: Any,
    col_indices: Any,
    values: Any,
    size: Shape | None = None,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
) -> Tensor:
    """As `sparse_csr_tensor`, but each value is a dense block."""
    parts = sparse_bsr, [crow_indices, col_indices], values
    return constructed(requires_grad, *parts, size, dtype, device, bool(check_invariants))


@function.final
def sparse_bsc_tensor(
    ccol_indices: Any,
    row_indices: Any,
    values: Any,
    size: Shape | None = None,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    requires_grad: bool = False,
    check_invariants: bool | None = None,
) -> Tensor:
    """As `sparse_csc_tensor`, but each value is a dense block."""
    parts = sparse_bsc, [ccol_indices, row_indices], values
    return constructed(requires_grad, *parts, size, dtype, device, bool(check_invariants))


@method
def to_sparse(
    input: Tensor,
    sparse_dim: int | None = None,
    *,
    layout: Any = None,
    blocksize: Shape | None = None,
    dense_dim: int | None = None,
) -> Tensor:
    """The elements that are not zero, in a sparse layout: by default COO."""
    return converted(
        input, sparse_coo if layout is None else layout, blocksize, dense_dim, sparse_dim
    )


@method
def to_sparse_coo(input: Tensor) -> Tensor:
    """The tensor as a list of coordinates and values."""
    return converted(input, sparse_coo)


@method
def to_sparse_csr(input: Tensor, dense_dim: int | None = None) -> Tensor:
    """The tensor in compressed sparse rows."""
    return converted(input, sparse_csr, None, dense_dim)


@method
def to_sparse_csc(input: Tensor, dense_dim: int | None = None) -> Tensor:
    """The tensor in compressed sparse columns."""
    return converted(input, sparse_csc, None, dense_dim)


@method
def to_sparse_bsr(input: Tensor, blocksize: Shape, dense_dim: int | None = None) -> Tensor:
    """The tensor in compressed sparse rows of dense blocks."""
    return converted(input, sparse_bsr, blocksize, dense_dim)


@method
def to_sparse_bsc(input: Tensor, blocksize: Shape, dense_dim: int | None = None) -> Tensor:
    """The tensor in compressed sparse columns of dense blocks."""
    return converted(input, sparse_bsc, blocksize, dense_dim)


@method
def to_dense(
    input: Tensor, dtype: DType | None = None, *, masked_grad: bool | None = True
) -> Tensor:
    """A sparse tensor with its zeros written out. A dense one is given back."""
    return input.to(dtype=dtype)


@method
def sparse_dim(input: Tensor) -> int:
    """How many axes the indices of a sparse tensor span: 0 for a dense one."""
    return 0


@method
def dense_dim(input: Tensor) -> int:
    """How many of the last axes each stored value spans: all those of a dense tensor."""
    return input.ndim


@function_and_method
def smm(input: Tensor, mat2: Tensor) -> Tensor:
    """A sparse matrix times a dense one, as a COO tensor."""
    return converted(sparse_module("products").sparse_rows(input, mat2), sparse_coo, None, 0)


@function_and_method
def sspaddmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * input + alpha * smm(mat1, mat2)`, for a sparse input."""
    product = smm(mat1, mat2)
    if input.shape != product.shape:
        raise mismatch(f"shape {tuple(input.shape)} is not the product's, {tuple(product.shape)}")
    return _ops.add(_ops.add(0, product, alpha=alpha), input, alpha=beta)


@method
def sparse_mask(input: Tensor, mask: Tensor) -> Tensor:
    """The elements at the positions that a sparse mask stores, in its layout."""
    raise only_for_sparse()


@method
def coalesce(input: Tensor) -> Tensor:
    """A sparse tensor with its positions in order, and the values at each one added up."""
    raise only_for_sparse()


@method
def is_coalesced(input: Tensor) -> bool:
    """Whether a sparse tensor's positions are known to be in order, and not to repeat."""
    raise only_for_sparse()


@method
def indices(input: Tensor) -> Tensor:
    """A copy of a coalesced COO tensor's positions, with a row for each sparse axis."""
    raise only_for_sparse()


@method
def values(input: Tensor) -> Tensor:
    """A view of what a sparse tensor stores. A COO tensor must be coalesced."""
    raise only_for_sparse()


@method
def crow_indices(input: Tensor) -> Tensor:
    """Where each row of a CSR or BSR tensor starts among its values, and where the last ends."""
    raise only_for_sparse()


@method
def col_indices(input: Tensor) -> Tensor:
    """The column of each value of a CSR or BSR tensor."""
    raise only_for_sparse()


@method
def ccol_indices(input: Tensor) -> Tensor:
    """Where each column of a CSC or BSC tensor starts among its values, and where the last ends."""
    raise only_for_sparse()


@method
def row_indices(input: Tensor) -> Tensor:
    """The row of each value of a CSC or BSC tensor."""
    raise only_for_sparse()


@method
def sparse_resize_(input: Tensor, size: Shape, sparse_dim: int, dense_dim: int) -> Tensor:
    """Gives a COO tensor another shape. If it stores anything, it can only grow."""
    raise only_for_sparse()


@method
def sparse_resize_and_clear_(input: Tensor, size: Shape, sparse_dim: int, dense_dim: int) -> Tensor:
    """Gives a COO tensor another shape, and drops what it stores."""
    raise only_for_sparse()


@method
def resize_as_sparse_(input: Tensor, the_template: Tensor) -> Tensor:
    """Gives a sparse tensor the shape of another, of the same layout."""
    raise only_for_sparse()

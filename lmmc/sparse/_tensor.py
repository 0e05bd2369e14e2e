"""The class of sparse tensors, and the table of the ops that take one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import lmmc
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._ops._framework.entry import Entry
from lmmc._ops._framework.registry import FUNCTIONS
from lmmc._ops.io.formats.composites import Composite
from lmmc._tensor.attributes import Size, sparse_bsc, sparse_bsr, sparse_coo, sparse_csr
from lmmc._tensor.attributes import layout as Layout
from lmmc._tensor.dispatch.watching import current_tracer
from lmmc._tensor.tensor import Tensor

Function = TypeVar("Function", bound=Callable[..., Any])

BY_ROWS = (sparse_csr, sparse_bsr)
BLOCKED = (sparse_bsr, sparse_bsc)
OVERRIDES: dict[Any, Callable[..., Any]] = {}


def op_named(name: str) -> Any:
    found = getattr(Tensor, name, None) or FUNCTIONS["lmmc"][name]
    return found.fget if isinstance(found, property) else found


def implements(*ops: str | Callable[..., Any]) -> Callable[[Function], Function]:
    """Makes a function the sparse form of these ops. It refuses bad arguments as they do."""

    def register(target: Function) -> Function:
        for given in ops:
            op = op_named(given) if isinstance(given, str) else given
            OVERRIDES[op] = entry = Entry(op.__name__, "lmmc", target.__module__)
            entry.bind(target)
            if given in FUNCTIONS["lmmc"]:  # a few, such as `norm`, differ from their methods
                OVERRIDES[FUNCTIONS["lmmc"][given]] = entry
        return target

    return register


def no_sparse_form(op: str, case: str = "a sparse tensor") -> Error:
    return error(Status.NOT_IMPLEMENTED, f"{op}: not defined for {case}; call to_dense() first")


def sparse_operand(op: str, value: object) -> SparseTensor:
    if not isinstance(value, SparseTensor):
        raise wrong_type(op, "a sparse tensor", value)
    return value


def of_values(name: str) -> Any:
    return property(lambda self: getattr(self._stored, name), doc=getattr(Tensor, name).__doc__)


class SparseTensor(Composite, Tensor):
    """A tensor that stores some of its elements, and where they are. All the others are zero.

    It has no memory of its own, so code that skips the overrides is refused, and reads nothing.
    Its history and its gradient are those of its values.
    """

    __slots__ = ("_is_coalesced", "_layout", "_origin", "_positions", "_shape", "_stored")
    _KIND, _PLURAL, _VERSION = "sparse", "sparse tensors", 1
    _FIELDS = ("layout", "shape", "is_coalesced")

    _layout: Layout
    _shape: Size
    # For COO, a vector for each sparse axis. Otherwise the compressed and then the plain indices.
    _positions: tuple[Tensor, ...]
    _stored: Tensor  # the values
    _is_coalesced: bool  # the positions are in the layout's order, and none repeats
    _origin: (
        SparseTensor | None
    )  # for `x.grad`, the gradient of x's values, which writes must reach

    def __init__(self, *arguments: Any, **options: Any) -> None:
        raise invalid("SparseTensor: make one with sparse_coo_tensor, to_sparse or their kin")

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if not all(kind is SparseTensor for kind in types):
            return NotImplemented
        if (sparse_form := OVERRIDES.get(func)) is None:
            if str(getattr(func, "__module__", "")).partition(".")[0] == "torch":
                return NotImplemented
            raise no_sparse_form(func.__name__)
        return sparse_form(*args, **kwargs or {})

    device, itemsize, readonly = of_values("device"), of_values("itemsize"), of_values("readonly")
    is_cpu, is_cuda, is_meta = of_values("is_cpu"), of_values("is_cuda"), of_values("is_meta")
    is_symbolic, is_quantized = of_values("is_symbolic"), of_values("is_quantized")
    grad_fn, is_leaf, output_nr = of_values("grad_fn"), of_values("is_leaf"), of_values("output_nr")
    retains_grad, is_nested = of_values("retains_grad"), of_values("is_nested")
    real, imag = property(lmmc.real), property(lmmc.imag)

    @property
    def shape(self) -> Size:
        return self._shape

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def dtype(self) -> lmmc.dtype:
        return self._stored.dtype

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (*self._positions, self._stored))

    @property
    def layout(self) -> Layout:
        return self._layout

    @property
    def is_sparse(self) -> bool:
        return self._layout is sparse_coo

    @property
    def is_sparse_csr(self) -> bool:
        return self._layout is sparse_csr

    @property
    def requires_grad(self) -> bool:
        return self._stored.requires_grad

    @requires_grad.setter
    def requires_grad(self, requires_grad: bool) -> None:
        self.requires_grad_(requires_grad)

    @property
    def grad(self) -> Tensor | None:
        from lmmc.sparse._autograd import as_gradient

        held = self._stored.grad
        grad = as_gradient(self, held)
        if held is not None and isinstance(grad, SparseTensor):
            grad._origin = self._with_values(held.detach())
        return grad

    @grad.setter
    def grad(self, grad: Tensor | None) -> None:
        from lmmc.sparse._autograd import gradient_of_values

        self._stored.grad = gradient_of_values(self, grad)

    @property
    def data(self) -> Tensor:
        return self._alias(self._stored.data)

    @data.setter
    def data(self, data: object) -> None:
        with lmmc.no_grad():
            self._become(sparse_operand("data", data).detach())

    def __len__(self) -> int:
        if not self._shape:
            raise error(Status.WRONG_TYPE, "len: a 0-d tensor has no length")
        return self._shape[0]

    def _nnz(self) -> int:
        """The number of stored elements or blocks, in each matrix of a compressed batch."""
        return self._stored.shape[self._batch_dim]

    def _indices(self) -> Tensor:
        """A COO tensor's indices, even if it is not coalesced."""
        self._check_layout("indices", sparse_coo)
        if not self._positions:
            return self._stored.new_empty((0, self._nnz()), dtype=lmmc.int64)
        return lmmc.stack(self._positions).long()

    def _values(self) -> Tensor:
        """The values, detached, even if it is not coalesced."""
        return self._stored.detach()

    @property
    def _batch_dim(self) -> int:
        return 0 if self._layout is sparse_coo else self._positions[0].ndim - 1

    @property
    def _dense_dim(self) -> int:
        return self._stored.ndim - self._batch_dim - (3 if self._layout in BLOCKED else 1)

    @property
    def _blocksize(self) -> tuple[int, int]:
        if self._layout not in BLOCKED:
            return 1, 1
        return self._stored.shape[self._batch_dim + 1], self._stored.shape[self._batch_dim + 2]

    def _check_layout(self, op: str, *layouts: Layout) -> None:
        if self._layout not in layouts:
            wanted = " or ".join(layout.name for layout in layouts)
            raise invalid(f"{op}: needs the layout {wanted}, not {self._layout.name}")

    def _with_values(self, values: Tensor) -> SparseTensor:
        return assemble(self._layout, self._shape, self._positions, values, self._is_coalesced)

    def _alias(self, values: Tensor) -> SparseTensor:
        result = self._with_values(values)
        result._origin = self._origin
        return result

    def _written(self) -> SparseTensor:
        """Ends every in-place op."""
        from lmmc.sparse._coordinates import values_at

        if self._origin is not None and self._origin.shape == self._shape:
            self._origin._stored.copy_(values_at(self.detach(), self._origin))
        return self

    def _has_positions_of(self, other: SparseTensor) -> bool:
        """Whether both hold the very same index tensors, with the same meaning."""
        return (
            self._positions is other._positions
            and (self._layout, self._shape) == (other._layout, other._shape)
            and self._stored.shape == other._stored.shape
        )

    def _become(self, other: Tensor) -> SparseTensor:
        """Takes another's parts, for an in-place op that changes what is stored."""
        assert isinstance(other, SparseTensor)
        if (tracer := current_tracer()) is not None:
            tracer.note_altered(self)
        values, grad = other._stored, self.grad if self.is_leaf else None
        if self.requires_grad and not lmmc.is_grad_enabled():
            if not self.is_leaf:
                raise invalid("the positions of a result that needs a gradient cannot change")
            values = values.detach().requires_grad_()
        elif self.requires_grad and self.is_leaf:
            raise invalid("a leaf that requires grad cannot change in place, outside no_grad()")
        self._layout, self._shape, self._positions = other._layout, other._shape, other._positions
        self._stored, self._is_coalesced = values, other._is_coalesced
        if grad is not None and values.requires_grad and grad.shape == self._shape:
            self.grad = grad.to(values)
        return self._written()

    def _taken_apart(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        facts = self._layout.name, tuple(self._shape), self._is_coalesced
        if self._layout is sparse_coo:
            parts = {"indices": self._indices()}
        else:
            parts = {"compressed_indices": self._positions[0], "plain_indices": self._positions[1]}
        return dict(zip(self._FIELDS, facts, strict=True)), parts | {"values": self._stored}

    @classmethod
    def _put_together(cls, facts: dict[str, Any], part: Callable[[str], Tensor]) -> SparseTensor:
        from lmmc.sparse._construction import from_stored

        return from_stored(facts["layout"], facts["shape"], facts["is_coalesced"], part)


def assemble(
    layout: Layout,
    shape: Sequence[int],
    positions: Sequence[Tensor],
    values: Tensor,
    is_coalesced: bool,
) -> SparseTensor:
    """From parts that are known to fit."""
    result = Tensor.__new__(SparseTensor)
    result._layout, result._shape, result._positions = layout, Size(shape), tuple(positions)
    result._stored, result._is_coalesced = values, is_coalesced
    result._origin = None
    return result


def coo(
    shape: Sequence[int], positions: Sequence[Tensor], values: Tensor, is_coalesced: bool = False
) -> SparseTensor:
    check_size(shape)
    return assemble(sparse_coo, shape, positions, values, is_coalesced or len(values) < 2)


def check_size(shape: Sequence[int]) -> None:
    """Every element must have an int64 as its rank in row-major order."""
    if min(shape, default=0) < 0 or Size(filter(None, shape)).numel() >= 2**63 or len(shape) > 16:
        limits = "at most 16 sizes, none negative, whose product is under 2**63"
        raise invalid(f"a sparse tensor cannot have shape {tuple(shape)}: it needs {limits}")

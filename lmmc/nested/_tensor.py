"""The class of nested tensors. It looks up each op in RULES, which the other modules fill."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import lmmc
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._ops._framework.checks import as_axis, as_int
from lmmc._ops.inspection.printing import OPTIONS
from lmmc._ops.io.formats.composites import Composite
from lmmc._tensor.attributes import Size, jagged
from lmmc._tensor.tensor import Tensor
from lmmc.nested._ragged import Ragged, integers

RULES: dict[Any, Callable[..., Any]] = {}


def of_values(name: str) -> Any:
    return property(operator.attrgetter(f"_values.{name}"))


class NestedTensor(Composite, Tensor):
    """A batch of sequences, which lie end to end along axis `_axis - 1` of one dense tensor.

    It has no memory as a Tensor, so code that skips the rules cannot mistake it for its values.
    """

    __array_ufunc__: Any = None  # so that NumPy's operators defer to ours
    _KIND, _PLURAL, _VERSION, _FIELDS = "nested", "nested tensors", 1, ("jagged_dim",)
    _values: Tensor
    _ragged: Ragged
    _axis: int

    is_nested, layout = True, jagged
    is_sparse = is_sparse_csr = is_quantized = False
    dtype, device, itemsize, nbytes = map(of_values, ("dtype", "device", "itemsize", "nbytes"))
    is_cpu, is_cuda, is_meta = map(of_values, ("is_cpu", "is_cuda", "is_meta"))
    readonly, is_symbolic = map(of_values, ("readonly", "is_symbolic"))
    grad_fn, is_leaf, retains_grad = map(of_values, ("grad_fn", "is_leaf", "retains_grad"))
    output_nr = of_values("output_nr")
    real, imag = property(lmmc.real), property(lmmc.imag)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise invalid("NestedTensor: make one with the functions of lmmc.nested")

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func not in RULES:
            if not getattr(func, "__objclass__", func).__module__.startswith("lmmc"):
                return NotImplemented
            raise no_rule(func.__name__)
        if kwargs and kwargs.get("out") is not None:
            raise no_rule(func.__name__, "with out=")
        if any(issubclass(kind, Composite) and kind._KIND == "named" for kind in types):
            raise no_names(func.__name__)
        return RULES[func](func, *args, **kwargs or {})

    @property
    def shape(self) -> Size:
        """The number of sequences, and then their shape, with `j` for the ragged size."""
        sizes: list[Any] = [len(self), *self._values.shape]
        sizes[self._axis] = self._ragged
        return Size(sizes)

    @property
    def ndim(self) -> int:
        """The number of axes, with the batch's."""
        return self._values.ndim + 1

    @property
    def requires_grad(self) -> bool:
        """Whether gradients are recorded for it."""
        return self._values.requires_grad

    @requires_grad.setter
    def requires_grad(self, value: bool) -> None:
        self._values.requires_grad = value

    @property
    def grad(self) -> Tensor | None:
        """The gradient that `backward` has accumulated, which is nested too."""
        return None if self._values.grad is None else self._with(self._values.grad)

    @grad.setter
    def grad(self, value: Tensor | None) -> None:
        self._values.grad = None if value is None else self._values_of("grad", value)

    @property
    def data(self) -> Tensor:
        """`detach()`, as a dense tensor's `data` is."""
        return self._with(self._values.data)

    @data.setter
    def data(self, value: object) -> None:
        self._values.data = self._values_of("data", value)

    def values(self) -> Tensor:
        """A dense view of the sequences, end to end."""
        return self._values[...]  # whose shape the caller may change in place

    def offsets(self) -> Tensor:
        """A copy of where each sequence starts in `values()`, and of where the last ends."""
        return integers(self._ragged.offsets, self.device)

    def lengths(self) -> Tensor:
        """A copy of the sequences' lengths."""
        return integers(self._ragged.lengths, self.device)

    def __len__(self) -> int:
        return len(self._ragged.lengths)

    def __iter__(self) -> Iterator[Tensor]:
        return map(self._sequence, range(len(self)))

    def __repr__(self) -> str:
        facts = f"size={tuple(self.shape)}"
        if self.requires_grad:
            facts += ", requires_grad=True" if self.is_leaf else f", grad_fn={self.grad_fn}"
        shown: list[int | None] = [*range(len(self))]
        edge = OPTIONS["edgeitems"]
        if max(self.numel(), len(self)) > OPTIONS["threshold"] and len(self) > 2 * edge:
            shown[edge : len(self) - edge] = [None]
        parts = ("..." if i is None else repr(self._sequence(i).detach()) for i in shown)
        body = "".join(f"\n{part}," for part in parts).replace("\n", "\n  ")
        return f"nested_tensor([{body}\n], {facts})"

    def __copy__(self) -> NestedTensor:
        return self._with(self._values.__copy__())

    def __format__(self, spec: str) -> str:
        return object.__format__(self, spec)

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + self._values.__sizeof__()

    def _with(self, values: Tensor, axis: int | None = None) -> NestedTensor:
        """The same sequences' lengths, over other values."""
        if values is self._values:
            return self
        return nest(values, self._ragged, axis or self._axis)

    def _values_of(self, op: str, other: object) -> Tensor:
        """Those of a tensor that must be ragged as this is."""
        if not isinstance(other, NestedTensor):
            raise wrong_type(op, "a nested tensor", other)
        self._ragged.check_equal(op, other._ragged)
        if (other.ndim, other._axis) != (self.ndim, self._axis):
            raise misfit(op, self, other)
        return other._values

    def _sequence(self, position: int) -> Tensor:
        start, length = self._ragged.offsets[position], self._ragged.lengths[position]
        return self._values.narrow(self._axis - 1, start, length)

    def _inner_axis(self, op: str, dim: Any) -> int:
        """An axis that all the sequences have alike."""
        axis = as_axis(op, dim, self.ndim)
        if axis in (0, self._axis):
            raise no_rule(op, f"along the {'ragged' if axis else 'batch'} axis")
        return axis

    def _taken_apart(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        offsets = integers(self._ragged.offsets, lmmc.device("cpu"))
        return {"jagged_dim": self._axis}, {"values": self._values, "offsets": offsets}

    @classmethod
    def _put_together(cls, facts: dict[str, Any], part: Callable[[str], Tensor]) -> NestedTensor:
        op, values = "NestedTensor", part("values")
        axis = ragged_axis(op, values, facts["jagged_dim"])
        offsets, rows = read_counts(op, "offsets", part("offsets")), values.shape[axis - 1]
        if offsets[:1] != [0] or offsets[-1] != rows:
            raise invalid(f"{op}: the offsets must run from 0 to the values' {rows} rows")
        return nest(values, between(op, offsets), axis)


def nest(values: Tensor, ragged: Ragged, axis: int) -> NestedTensor:
    """It keeps `values`, which the user must not hold."""
    result = NestedTensor.__new__(NestedTensor)
    result._values, result._ragged, result._axis = values, ragged, axis
    return result


def ragged_axis(op: str, values: Tensor, jagged_dim: Any) -> int:
    if not 1 <= (axis := as_int(op, jagged_dim)) <= values.ndim:
        raise invalid(f"{op}: jagged_dim cannot be {axis}, with values of {values.ndim} axes")
    return axis


def read_counts(op: str, role: str, counts: object) -> list[int]:
    if not isinstance(counts, Tensor):
        raise wrong_type(op, f"a Tensor as {role}", counts)
    is_integral = not (counts.is_floating_point() or counts.is_complex())
    if counts.ndim != 1 or not is_integral or counts.dtype is lmmc.bool:
        given = f"{counts.dtype} of shape {tuple(counts.shape)}"
        raise invalid(f"{op}: {role} must be integers along one axis, not {given}")
    numbers: list[int] = counts.tolist()
    if min(numbers, default=0) < 0:
        raise invalid(f"{op}: {role} cannot be negative, as {min(numbers)} is")
    return numbers


def between(op: str, offsets: list[int]) -> Ragged:
    ragged = Ragged(end - start for start, end in pairwise(offsets))
    if not offsets or min(ragged.lengths, default=0) < 0:
        raise invalid(f"{op}: there must be one or more offsets, and they cannot descend")
    return ragged


def no_rule(op: str, how: str = "") -> Error:
    advice = "use values(), unbind() or to_padded_tensor() to get dense tensors"
    message = f"{op}: not defined for a nested tensor{how and ' '}{how}; {advice}"
    return error(Status.NOT_IMPLEMENTED, message)


def no_names(op: str) -> Error:
    message = f"{op}: a nested tensor cannot hold names; drop them with rename(None)"
    return error(Status.NOT_IMPLEMENTED, message)


def misfit(op: str, a: Tensor, b: Tensor) -> Error:
    message = f"{op}: shapes {tuple(a.shape)} and {tuple(b.shape)} do not fit; j is a ragged size"
    return error(Status.DIMENSION_MISMATCH, message)

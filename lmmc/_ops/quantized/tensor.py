"""Weights of eight or four bits each, with a scale for each group along the last axis."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import Error, error, invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_axis, as_int, as_ints, check_rank
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import FUNCTIONS, checked, function
from lmmc._ops.io.formats.composites import Composite
from lmmc._ops.nn.layers import padding_row
from lmmc._ops.quantized import primitives
from lmmc._tensor import device as devices
from lmmc._tensor import dtypes
from lmmc._tensor.attributes import Size
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from lmmc._typing import Device, Module, Shape

VERSION = 1  # of the layout, in files and pickles
FORMATS = {"int8": 1, "int4": 2, "fp8": 3, "fp4": 4}  # lmmc_quantized_format_t
STRIP_ROWS = 16
WORD_BYTES = 4


def layout_of(op: str, format: str, shape: Size, group_size: int) -> tuple[int, int, int, int]:
    if not isinstance(format, str):
        raise wrong_type(op, "the name of a format", format)
    if format not in FORMATS:
        raise invalid(f"{op}: the format must be one of {', '.join(FORMATS)}, not {format!r}")
    rows = as_int(op, Size(shape[:-1]).numel())
    return FORMATS[format], rows, shape[-1], as_int(op, group_size)


def by_rows(packed: Tensor, rows: int, item_size: int) -> Tensor:
    """Undoes the interleaving of each strip's rows, which goes by items of a few elements."""
    items = packed.numel() // max(rows * item_size, 1)
    strips, rest = divmod(rows, STRIP_ROWS)
    border = (rows - rest) * items * item_size
    whole = packed[:border].view(strips, items, STRIP_ROWS, item_size).transpose(1, 2)
    narrow = packed[border:].view(items, rest, item_size).transpose(0, 1)
    return _ops.cat([whole.flatten(0, 1), narrow]).flatten(1)


class QuantizedTensor(Composite):
    """Weights that `quantize` made, for `linear`, `matmul` and `embedding`. They never change.

    The constructor takes the parts as a file or a pickle holds them.
    """

    __module__ = "lmmc"
    __slots__ = ("__weakref__", "_codes", "_format", "_layout", "_scales", "_shape", "_transposed")
    __array_ufunc__ = None  # or NumPy would take this for one element
    _KIND, _PLURAL, _VERSION = "quantized", "quantized weights", VERSION
    _FIELDS = ("format", "shape", "group_size", "transposed")
    is_quantized = True

    def __init__(
        self,
        version: int,
        format: str,
        shape: Shape,
        group_size: int,
        codes: Tensor,
        scales: Tensor,
        transposed: bool = False,
    ) -> None:
        op = "QuantizedTensor"
        if type(version) is not int:
            raise wrong_type(op, "an int as version", version)
        if as_int(op, version) != VERSION:
            message = f"{op}: this lmmc reads layouts of version {VERSION}, not {version}"
            raise error(Status.NOT_IMPLEMENTED, message)
        for part, kind in (codes, Tensor), (scales, Tensor), (transposed, bool):
            if not isinstance(part, kind):
                raise wrong_type(op, f"a {kind.__name__}", part)
        self._shape = Size(as_ints(op, shape))
        if min(self._shape, default=-1) < 0 or (transposed and len(self._shape) != 2):
            raise invalid(f"{op}: {'transposed ' * transposed}weights cannot have shape {shape}")
        if Size(filter(None, self._shape)).numel() * dtypes.float32.itemsize >= 2**63:
            raise invalid(f"{op}: shape {shape} is too large for any tensor, even an empty one")
        self._layout = layout_of(op, format, self._shape, group_size)
        self._format, self._codes, self._scales = format, codes, scales
        self._transposed = transposed
        try:
            primitives.check_parts(self._layout, codes, scales)
        except Error as cause:
            raise error(cause.status, f"{op}: {str(cause).partition(': ')[2]}") from None

    @property
    def shape(self) -> Size:
        """That of the weights."""
        return Size(self._shape[::-1]) if self._transposed else self._shape

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self._shape)

    @property
    def dtype(self) -> dtypes.dtype:
        """float32: that of the weights which it stands for."""
        return dtypes.float32

    @property
    def device(self) -> devices.device:
        """Where its memory is."""
        return self._codes.device

    def size(self, dim: int | None = None) -> Any:
        """The shape, or the size of one axis."""
        return self.shape if dim is None else self.shape[as_axis("size", dim, self.ndim)]

    def numel(self) -> int:
        """The number of weights."""
        return self._shape.numel()

    @property
    def format(self) -> str:
        """The name of the format: int8, int4, fp8 or fp4."""
        return self._format

    @property
    def group_size(self) -> int:
        """How many adjacent weights share a scale. A row's last group may have fewer."""
        return self._layout[3]

    @property
    def nbytes(self) -> int:
        """The size of the codes and the scales together."""
        return self._codes.nbytes + self._scales.nbytes

    @property
    def scales(self) -> Tensor:
        """A float32 copy of the scales, with one along the last axis for each group."""
        _, rows, columns, group_size = self._layout
        scales = by_rows(self._scales, rows, 1).view(dtypes.bfloat16).float()
        return self._arranged(scales, -(-columns // group_size))

    @property
    def T(self) -> QuantizedTensor:
        """The transpose of a matrix, over the same memory. Its groups run along its first axis."""
        self._check_is_matrix("T")
        return QuantizedTensor(*self._parts()[:-1], not self._transposed)

    def int_repr(self) -> Tensor:
        """Each weight's code: int8 for the integer formats, and its bits as uint8 for the rest."""
        _, rows, columns, _ = self._layout
        codes = by_rows(self._codes, rows, WORD_BYTES)
        if self._format in ("int4", "fp4"):
            codes = _ops.stack([codes & 15, codes >> 4], -1).flatten(1)
        codes = codes[:, :columns].contiguous()
        if self._format in ("int8", "int4"):
            codes = (codes - (128 if self._format == "int8" else 8)).view(dtypes.int8)
        return self._arranged(codes, columns)

    def dequantize(self) -> Tensor:
        """Each code's value times its scale, which float32 holds exactly."""
        weights = primitives.decode(self._layout, self._codes, self._scales)
        return self._arranged(weights, self._shape[-1])

    @checked
    def to(self, device: Device) -> QuantizedTensor:
        """The weights on another device."""
        codes, scales = (part.to(device=device) for part in (self._codes, self._scales))
        return QuantizedTensor(*self._parts()[:4], codes, scales, self._transposed)

    def share_memory_(self) -> QuantizedTensor:
        """Moves the weights into shared memory, which `multiprocessing` passes without a copy."""
        from lmmc._ops.io.shared_memory import shared_copy

        if not self.is_shared():
            self._codes, self._scales = shared_copy(self._codes), shared_copy(self._scales)
        return self

    def is_shared(self) -> bool:
        """Whether the memory is shared between processes, as it is after `share_memory_`."""
        return self._codes.is_shared() and self._scales.is_shared()

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        """`matmul`, `linear` and `embedding` take it."""
        if func not in OVERRIDES or not all(issubclass(kind, cls | Tensor) for kind in types):
            return NotImplemented
        return OVERRIDES[func](*args, **kwargs or {})

    def __matmul__(self, other: Tensor) -> Tensor:
        return matmul(self, other) if isinstance(other, Tensor) else NotImplemented

    def __rmatmul__(self, other: Tensor) -> Tensor:
        return matmul(other, self) if isinstance(other, Tensor) else NotImplemented

    def __reduce__(self) -> tuple[type[QuantizedTensor], tuple[Any, ...]]:
        return QuantizedTensor, self._parts()

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + self.nbytes

    def __repr__(self) -> str:
        details = f"format={self._format!r}, group_size={self.group_size}"
        return f"QuantizedTensor(shape={tuple(self.shape)}, {details})"

    def _parts(self) -> tuple[int, str, tuple[int, ...], int, Tensor, Tensor, bool]:
        """The constructor's arguments."""
        facts = VERSION, self._format, tuple(self._shape), self.group_size
        return *facts, self._codes, self._scales, self._transposed

    def _taken_apart(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        facts = self._format, tuple(self._shape), self.group_size, self._transposed
        parts = {"codes": self._codes, "scales": self._scales}
        return dict(zip(self._FIELDS, facts, strict=True)), parts

    @classmethod
    def _put_together(cls, facts: dict[str, Any], part: Callable[[str], Tensor]) -> QuantizedTensor:
        return cls(VERSION, codes=part("codes"), scales=part("scales"), **facts)

    def _arranged(self, matrix: Tensor, columns: int) -> Tensor:
        arranged = matrix.view(*self._shape[:-1], columns)
        return arranged.T if self._transposed else arranged

    def _check_is_matrix(self, op: str) -> None:
        if len(self._shape) != 2:
            raise mismatch(f"{op}: needs a quantized matrix, not shape {tuple(self._shape)}")

    def _multiply(
        self, op: str, input: Tensor, transposes: bool, bias: Tensor | None = None
    ) -> Tensor:
        self._check_is_matrix(op)
        return primitives.multiply(
            self._layout, self._codes, self._scales, input, transposes != self._transposed, bias
        )


def stored(op: str, result: Tensor, out: Tensor | None) -> Tensor:
    return result if out is None else deliver(op, result, out)


def check_tensor(op: str, role: str, value: object) -> None:
    if not isinstance(value, Tensor):
        raise wrong_type(op, f"a Tensor as {role}", value)


def matmul(input: Any, other: Any, *, out: Tensor | None = None) -> Tensor:
    if isinstance(other, QuantizedTensor):
        check_tensor("matmul", "input", input)
        return stored("matmul", other._multiply("matmul", input, False), out)
    check_tensor("matmul", "other", other)
    if not isinstance(input, QuantizedTensor):
        raise wrong_type("matmul", "a Tensor as out", out)
    if other.ndim < 2:
        return stored("matmul", input._multiply("matmul", other, True), out)
    if other.shape[-2] != input.shape[-1]:  # the engine would report the transpose's shape
        shapes = f"{tuple(input.shape)} and {tuple(other.shape)}"
        raise mismatch(f"matmul: cannot multiply shapes {shapes}: their inner sizes differ")
    return stored("matmul", input._multiply("matmul", other.mT, True).mT.contiguous(), out)


def linear(
    input: Tensor, weight: Any, bias: Tensor | None = None, *, out: Tensor | None = None
) -> Tensor:
    if not isinstance(weight, QuantizedTensor):
        return NotImplemented  # type: ignore[no-any-return]
    return stored("linear", weight._multiply("linear", input, True, bias), out)


def embedding(
    input: Tensor,
    weight: Any,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    if not isinstance(weight, QuantizedTensor):
        return NotImplemented  # type: ignore[no-any-return]
    if padding_idx is not None:
        padding_row(weight.shape, padding_idx)
    if max_norm is not None:
        raise wrong_type("embedding", "a Tensor as weight, for max_norm to change", weight)
    weight._check_is_matrix("embedding")
    if weight._transposed:
        raise invalid("embedding: the weights cannot be transposed")
    return primitives.look_up(weight._layout, weight._codes, weight._scales, input)


# As entries, they refuse bad arguments as the ops that they stand for do.
OVERRIDES: dict[Any, Any] = {
    FUNCTIONS["lmmc"]["matmul"]: checked(matmul),
    FUNCTIONS["lmmc.nn.functional"]["linear"]: checked(linear),
    FUNCTIONS["lmmc.nn.functional"]["embedding"]: checked(embedding),
}


@function
def quantize(input: Tensor | Module, format: str, group_size: int = 32) -> Any:
    """The weights as int8, int4, fp8 or fp4, with a scale for each group along the last axis.

    A module has its Linear and Embedding weights swapped in place, and is given back.
    """
    if not isinstance(input, Tensor):
        if not hasattr(type(input), "_quantize"):
            raise wrong_type("quantize", "a Tensor or a Module", input)
        input._quantize(format, group_size)
        return input
    check_rank("quantize", input, 1)
    layout = layout_of("quantize", format, input.shape, group_size)
    codes, scales = primitives.encode(layout, input)
    return QuantizedTensor(VERSION, format, input.shape, layout[3], codes, scales)

"""The class of affine-quantized tensors. They never change.

The codes are an attribute, and the Tensor itself has no memory. So what skips the override, as the
buffer protocol does, cannot take the codes for the values.
"""

from __future__ import annotations

from operator import attrgetter

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch, wrong_type
from lmmc._ops._framework.value_checks import require
from lmmc._ops.io.formats.composites import Composite
from lmmc._ops.quantized.schemes import qdtype
from lmmc._tensor import dtypes
from lmmc._tensor.dispatch.overrides import DisableTorchFunctionSubclass
from lmmc._tensor.limits import iinfo
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from lmmc._errors import Error

# The ops that know this class.
AS_GIVEN = """dequantize int_repr q_per_channel_axis q_per_channel_scales q_per_channel_zero_points
    q_scale q_zero_point qscheme""".split()
# These run on the codes. Only the views can move the axis of the channels.
QUERIES = """__sizeof__ dim element_size get_device has_names is_complex is_contiguous
    is_floating_point is_pinned nelement numel size stride""".split()
COPIES = "clone contiguous cpu cuda detach pin_memory to".split()
VIEWS = """T __getitem__ expand flatten mT movedim narrow permute reshape select squeeze t transpose
    unflatten unsqueeze view""".split()


def along(axis: int | None, ndim: int, parameters: Tensor) -> Tensor:
    if axis is None:
        return parameters
    return parameters.view(len(parameters), *[1] * (ndim - axis - 1))


def checked_parameters(
    op: str,
    shape: tuple[int, ...],
    codes: dtypes.dtype,
    scales: Tensor,
    zeros: Tensor,
    axis: int | None,
) -> tuple[Tensor, Tensor]:
    """Copies, in the dtypes that PyTorch keeps them in."""
    expected = () if axis is None else (shape[axis],)
    if scales.shape != expected or zeros.shape != expected:
        shapes = f"{tuple(scales.shape)} and {tuple(zeros.shape)}"
        raise mismatch(f"{op}: the scales and zero points must have shape {expected}, not {shapes}")
    if scales.is_complex() or zeros.is_complex():
        raise invalid(f"{op}: the scales and zero points must be real")
    if axis is None and zeros.is_floating_point():
        require(zeros == zeros.round(), invalid(f"{op}: the zero point must be a whole number"))
    is_whole = axis is None or not zeros.is_floating_point()
    limits, wide = iinfo(codes), zeros.detach().double()
    outside = invalid(f"{op}: a zero point must be from {limits.min} to {limits.max}")
    require(((wide >= limits.min) & (wide <= limits.max)).all(), outside)
    scales = scales.detach().to(dtypes.float64 if is_whole else dtypes.float32, copy=True)
    narrow = scales.float()
    is_usable = (narrow > 0) & narrow.isfinite() & narrow.reciprocal().isfinite()
    require(is_usable.all(), invalid(f"{op}: a scale must be positive, and in float32's range"))
    return scales, wide.to(dtypes.int64 if is_whole else dtypes.float32)


def refusal(op: str, what: str = "a quantized tensor") -> Error:
    return error(Status.NOT_IMPLEMENTED, f"{op}: not defined for {what}; call dequantize() first")


def of_codes(name: str) -> Any:
    return property(attrgetter(f"_codes.{name}"))


def without_gradient(name: str, value: bool | None) -> Any:
    def check(_: Tensor, given: object) -> None:
        if given is not value:
            raise refusal(name)

    return property(lambda _: value, check)


class AffineTensor(Composite, Tensor):
    """What `quantize_per_tensor` and `quantize_per_channel` give."""

    _KIND, _PLURAL, _VERSION, _FIELDS = "affine", "quantized tensors", 1, ("axis",)
    data = real = property(lambda self: self)
    imag = property(_ops.imag)
    is_quantized, readonly, is_leaf, grad_fn = True, True, True, None
    requires_grad, grad = without_gradient("requires_grad", False), without_gradient("grad", None)
    retains_grad, output_nr, is_symbolic = False, 0, of_codes("is_symbolic")
    shape, ndim, itemsize, nbytes = map(of_codes, ("shape", "ndim", "itemsize", "nbytes"))
    layout, is_nested = map(of_codes, ("layout", "is_nested"))
    is_sparse, is_sparse_csr = map(of_codes, ("is_sparse", "is_sparse_csr"))
    device, is_cpu, is_cuda, is_meta = map(of_codes, ("device", "is_cpu", "is_cuda", "is_meta"))

    def __init__(self, codes: Tensor, scales: Tensor, zeros: Tensor, axis: int | None) -> None:
        self._codes, self._scales, self._zeros, self._axis = codes, scales, zeros, axis

    @property
    def dtype(self) -> Any:
        """qint8, quint8 or qint32."""
        return qdtype(self._codes.dtype)

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        """Copies, `item` and `equal` take it. So do views, unless it has channels."""
        op, kwargs = func.__name__, kwargs or {}
        if not getattr(func, "__objclass__", func).__module__.startswith("lmmc"):
            return NotImplemented
        if op in AS_GIVEN:
            with DisableTorchFunctionSubclass():
                return func(*args, **kwargs)
        if op == "equal" and len(args) == 2 and all(isinstance(each, cls) for each in args):
            return args[0]._equals(args[1])
        if not (args and isinstance(args[0], cls)):
            raise refusal(op)
        if op in ("item", "__bool__", "__float__", "__int__"):
            return func(args[0].dequantize(), *args[1:], **kwargs)
        codes, scales, zeros, axis = args[0]._parts()
        if op not in QUERIES + COPIES + VIEWS:
            raise refusal(op)
        if op in VIEWS and axis is not None:
            raise refusal(op, "a tensor that is quantized per channel")
        for value in (*args[1:], *kwargs.values()) if op in ("to", "view") else ():
            is_dtype = isinstance(value, dtypes.dtype | qdtype | type)
            if is_dtype or (op == "to" and isinstance(value, Tensor)):
                raise refusal(op, "a quantized tensor and a dtype")
        result = func(codes, *args[1:], **kwargs)
        if op in QUERIES:
            return result
        if axis is not None:
            scales, zeros = scales.to(result.device), zeros.to(result.device)
        return args[0] if result is codes else cls(result, scales, zeros, axis)

    def _parts(self) -> tuple[Tensor, Tensor, Tensor, int | None]:
        return self._codes, self._scales, self._zeros, self._axis

    def _equals(self, other: AffineTensor) -> bool:
        is_alike = self.dtype is other.dtype and self._axis == other._axis
        return is_alike and all(map(_ops.equal, self._parts()[:3], other._parts()[:3]))

    def __len__(self) -> int:
        return len(self._codes)

    def __iter__(self) -> Iterator[Tensor]:
        return (self[row] for row in range(len(self)))

    def __format__(self, spec: str) -> str:
        return object.__format__(self, spec)

    def __repr__(self) -> str:
        _, scales, zeros, axis = self._parts()
        if axis is None:
            numbers = f"scale={self.q_scale()}, zero_point={self.q_zero_point()}"
        else:
            numbers = f"scale={scales}, zero_point={zeros}, axis={axis}"
        values = repr(self.dequantize())[:-1].removesuffix(", dtype=lmmc.float32")
        scheme = f"quantization_scheme={self.qscheme()}"
        return f"{values}, dtype={self.dtype},\n       {scheme}, {numbers})"

    def _taken_apart(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        codes, scales, zeros, axis = self._parts()
        return {"axis": axis}, {"codes": codes, "scales": scales, "zero_points": zeros}

    @classmethod
    def _put_together(cls, facts: dict[str, Any], part: Callable[[str], Tensor]) -> AffineTensor:
        op, axis, codes = "affine", facts["axis"], part("codes")
        if codes.dtype not in [dtype.value for dtype in qdtype]:
            raise invalid(f"the codes must be int8, uint8 or int32, not {codes.dtype}")
        if axis is not None and type(axis) is not int:
            raise wrong_type(op, "an int or null as axis", axis)
        if axis is not None and not 0 <= axis < codes.ndim:
            raise invalid(f"codes of shape {tuple(codes.shape)} have no axis {axis}")
        given = part("scales"), part("zero_points")
        if not given[0].is_floating_point() or given[1].dtype is dtypes.bool:
            raise invalid("the scales must be floats, and the zero points cannot be bools")
        return cls(codes, *checked_parameters(op, codes.shape, codes.dtype, *given, axis), axis)

"""Affine quantization: an integer code for each element, which stands for (code - zero) * scale.

The arithmetic has PyTorch's order and precision, step by step, since those decide the ties.
"""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_axis, as_int, as_real, as_tensors, check_rank
from lmmc._ops._framework.registry import function, function_and_method, method
from lmmc._ops.quantized import schemes
from lmmc._ops.quantized.affine_tensor import AffineTensor, along, checked_parameters
from lmmc._tensor import dtypes
from lmmc._tensor.limits import iinfo
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._ops.quantized.tensor import QuantizedTensor


def encoded(
    op: str, input: Tensor, scales: Tensor, zeros: Tensor, axis: int | None, dtype: object
) -> Tensor:
    if not isinstance(dtype, schemes.qdtype):
        raise wrong_type(op, "qint8, quint8 or qint32 as dtype", dtype)
    if input.dtype is not dtypes.float32:
        raise invalid(f"{op}: the input must be float32, not {input.dtype}")
    scales, zeros = checked_parameters(op, input.shape, dtype.value, scales, zeros, axis)
    inverse = along(axis, input.ndim, scales.float().reciprocal())
    offset = along(axis, input.ndim, zeros.float())
    if axis is None and dtype.itemsize == 1:  # a fused multiply-add, which rounds once
        codes = (input.detach().double() * inverse.double()).add_(offset).float()
    else:
        codes = (input.detach() * inverse).add_(offset)
    limits = iinfo(dtype.value)
    codes = codes.round_().nan_to_num_(nan=2.0**31)  # so NaN takes the highest code
    if dtype is schemes.qint32:  # whose highest code float32 cannot hold
        codes = codes.double()
    return AffineTensor(codes.clamp_(limits.min, limits.max).to(dtype.value), scales, zeros, axis)


def as_parameter(op: str, role: str, value: Any) -> Tensor:
    """One number, as a tensor on the host, which goes with a tensor on any device."""
    if isinstance(value, Tensor):
        if value.numel() != 1:
            raise mismatch(
                f"{op}: the {role} must be one number, not of shape {tuple(value.shape)}"
            )
        return value.reshape(()).cpu()
    if role == "scale":
        return _ops.full((), as_real(op, value), dtype=dtypes.float64, device="cpu")
    return _ops.full((), as_int(op, value), dtype=dtypes.int64, device="cpu")


@function
def quantize_per_tensor(input: Any, scale: Any, zero_point: Any, dtype: Any) -> Any:
    """Rounds `input / scale + zero_point` to qint8, quint8 or qint32, for a tensor or a list."""
    op = "quantize_per_tensor"
    if isinstance(input, Tensor):
        parameters = as_parameter(op, "scale", scale), as_parameter(op, "zero point", zero_point)
        return encoded(op, input, *parameters, None, dtype)
    for numbers in as_tensors(op, (scale, zero_point)):
        if numbers.shape != (len(as_tensors(op, input)),):
            raise mismatch(f"{op}: each of {len(input)} tensors needs a scale and a zero point")
    return tuple(
        quantize_per_tensor(*each, dtype) for each in zip(input, scale, zero_point, strict=True)
    )


@function
def quantize_per_channel(
    input: Tensor, scales: Tensor, zero_points: Tensor, axis: int, dtype: Any
) -> Tensor:
    """`quantize_per_tensor`, with a scale and a zero point for each index along an axis."""
    op = "quantize_per_channel"
    check_rank(op, input, 1)
    parameters = scales.to(input.device), zero_points.to(input.device)
    return encoded(op, input, *parameters, as_axis(op, axis, input.ndim), dtype)


@function_and_method
def dequantize(input: Tensor | QuantizedTensor | Sequence[Tensor]) -> Any:
    """What a quantized tensor stands for, or each of a list does, as float32."""
    if isinstance(input, tuple | list):
        return tuple(dequantize(tensor) for tensor in as_tensors("dequantize", input))
    if not isinstance(input, Tensor):
        raise wrong_type("dequantize", "a Tensor or a list of them", input)
    if not isinstance(input, AffineTensor):
        return input.float()
    codes, scales, zeros, axis = input._parts()
    steps = codes.float() - along(axis, input.ndim, zeros.float())
    if input.qscheme() is schemes.per_channel_affine:
        return steps.double().mul_(along(axis, input.ndim, scales)).float()
    return steps.mul_(along(axis, input.ndim, scales.float()))


def parts_of(op: str, input: Tensor) -> tuple[Tensor, Tensor, Tensor, int | None]:
    if not isinstance(input, AffineTensor):
        raise invalid(f"{op}: needs a tensor from quantize_per_tensor or quantize_per_channel")
    return input._parts()


def per_tensor(op: str, input: Tensor) -> tuple[Tensor, Tensor]:
    _, scale, zero, axis = parts_of(op, input)
    if axis is not None:
        raise invalid(f"{op}: this tensor is quantized per channel; use q_per_channel_{op[2:]}s")
    return scale, zero


def per_channel(op: str, input: Tensor) -> tuple[Tensor, Tensor, int]:
    _, scales, zeros, axis = parts_of(op, input)
    if axis is None:
        raise invalid(f"{op}: this tensor has no channels, just q_scale() and q_zero_point()")
    return scales, zeros, axis


@function_and_method
def int_repr(input: Tensor) -> Tensor:
    """A copy of a quantized tensor's codes, as int8, uint8 or int32."""
    return parts_of("int_repr", input)[0].clone()


@method
def qscheme(input: Tensor) -> Any:
    """How it is quantized, such as `lmmc.per_tensor_affine`."""
    _, _, zeros, axis = parts_of("qscheme", input)
    if zeros.is_floating_point():
        return schemes.per_channel_affine_float_qparams
    return schemes.per_tensor_affine if axis is None else schemes.per_channel_affine


@function_and_method
def q_scale(input: Tensor) -> float:
    """The step between codes, of a tensor that is quantized as a whole."""
    return float(per_tensor("q_scale", input)[0])


@function_and_method
def q_zero_point(input: Tensor) -> int:
    """The code for zero, of a tensor that is quantized as a whole."""
    return int(per_tensor("q_zero_point", input)[1])


@function_and_method
def q_per_channel_scales(input: Tensor) -> Tensor:
    """A copy of each channel's step between codes."""
    return per_channel("q_per_channel_scales", input)[0].clone()


@function_and_method
def q_per_channel_zero_points(input: Tensor) -> Tensor:
    """A copy of each channel's code for zero."""
    return per_channel("q_per_channel_zero_points", input)[1].clone()


@function_and_method
def q_per_channel_axis(input: Tensor) -> int:
    """The axis along which the scales and the zero points run."""
    return per_channel("q_per_channel_axis", input)[2]

"""Products, the layers of `nn.functional`, and attention."""

from __future__ import annotations

from typing import Any

from lmmc._errors import mismatch, wrong_type
from lmmc._ops._framework.checks import as_ints
from lmmc._tensor.tensor import Tensor
from lmmc.nested._grouping import by_length
from lmmc.nested._rules import method_rule, rule
from lmmc.nested._tensor import NestedTensor, misfit, no_rule


def ragged_from_end(x: Any) -> int | None:
    """The ragged axis as a negative number, or None for a dense tensor."""
    return x._axis - x.ndim if isinstance(x, NestedTensor) else None


@method_rule("linear")
def linear(op: Any, input: NestedTensor, weight: Any, bias: Tensor | None) -> Tensor:
    input._inner_axis("linear", -1)
    if isinstance(bias, Tensor) and bias.ndim >= getattr(weight, "ndim", 2):
        return linear(op, input, weight, None) + bias  # which may reach the ragged axis
    return input._with(op(input._values, weight, bias))


@method_rule("embedding one_hot")
def look_up(op: Any, input: NestedTensor, **options: Any) -> Tensor:
    return input._with(op(input._values, **options))


@method_rule("prelu")
def prelu(op: Any, input: NestedTensor, weight: Tensor) -> Tensor:
    if isinstance(weight, Tensor) and weight.numel() != 1:
        raise no_rule("prelu", "with more than one weight")
    return input._with(op(input._values, weight))


@method_rule("layer_norm rms_norm")
def norm(op: Any, input: NestedTensor, normalized_shape: Any, **options: Any) -> Any:
    name, axis = op.__name__, input._axis
    sizes = tuple(normalized_shape) if isinstance(normalized_shape, list | tuple) else None
    if sizes is None or len(sizes) < input.ndim - axis:
        input._inner_axis(name, -1)
        return input._with(op(input._values, as_ints(name, normalized_shape), **options))
    if len(sizes) == input.ndim or sizes != input.shape[-len(sizes) :]:
        raise mismatch(f"{name}: normalized_shape {sizes} does not end {tuple(input.shape[1:])}")
    if options["weight"] is not None or options.get("bias") is not None:
        raise no_rule(name, "with a weight or a bias along the ragged axis")
    ragged = input._ragged, axis
    return by_length(name, lambda x: op(x, x.shape[-len(sizes) :], **options), [input], *ragged)


@rule("matmul bmm")
def matmul(op: Any, a: Any, **operands: Any) -> Any:
    name, (b,) = op.__name__, operands.values()
    if not (hasattr(a, "ndim") and hasattr(b, "ndim")):
        raise wrong_type(name, "a Tensor", b if hasattr(a, "ndim") else a)
    left, right = ragged_from_end(a), ragged_from_end(b)
    if name == "matmul" and right is None and left != -1 and b.ndim <= 2:
        return a._with(a._values @ b)
    model = a if left else b
    if min(a.ndim, b.ndim) < 2 or model.ndim < 3 or (left == -1) != (right == -2):
        raise misfit(name, a, b)
    if left == -1:
        a._ragged.check_equal(name, b._ragged)
        return by_length(name, op, [a, b])
    if (left, right) == (-2, -1):
        raise no_rule(name, "whose product would have two ragged axes")
    axis, other = model._axis - model.ndim, b if left else a
    if left and right:
        a._values_of(name, b)
    elif axis < -2 and other.ndim >= -axis and other.shape[axis] != 1:
        raise misfit(name, a, b)
    return by_length(name, op, [a, b], model._ragged, model._axis)


@rule("scaled_dot_product_attention")
def attention(op: Any, query: Any, key: Any, value: Any, **options: Any) -> Any:
    name = op.__name__
    if options["attn_mask"] is not None:
        raise no_rule(name, "with attn_mask, which padding needs and it does not")
    for x in query, key, value:
        if not isinstance(x, Tensor):
            raise wrong_type(name, "a Tensor", x)
        if ragged_from_end(x) not in (None, -2):
            advice = "the ragged axis must be the last but one; transpose it"
            raise mismatch(f"{name}: in shape {tuple(x.shape)}, {advice}")
    if key.is_nested or value.is_nested:
        if not (key.is_nested and value.is_nested):
            raise misfit(name, key, value)
        key._values_of(name, value)
    ragged = (query._ragged, query._axis) if query.is_nested else ()
    return by_length(name, lambda *qkv: op(*qkv, **options), [query, key, value], *ragged)

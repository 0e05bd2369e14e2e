"""Ops that take the values as they lie: elementwise ones, conversions and queries."""

from __future__ import annotations

from typing import Any

import lmmc
from lmmc._errors import invalid, wrong_type
from lmmc._ops._framework.checks import as_axis
from lmmc._ops.elementwise.listing import ELEMENTWISE
from lmmc._tensor.tensor import Tensor
from lmmc.nested._grouping import each_result
from lmmc.nested._rules import method_rule, plain_rule, rule
from lmmc.nested._tensor import NestedTensor, misfit, no_names, no_rule

ALIKE = f"""{ELEMENTWISE} alpha_dropout bernoulli binary_cross_entropy
    binary_cross_entropy_with_logits cauchy dropout exponential fill geometric huber_loss l1_loss
    log_normal mse_loss random rrelu smooth_l1_loss uniform where zero"""


def packed(op: str, operand: Any, model: NestedTensor) -> Any:
    """An operand that broadcasts against the model, as one that does against its values."""
    if isinstance(operand, NestedTensor):
        return model._values_of(op, operand)
    if not isinstance(operand, Tensor):
        if not getattr(operand, "ndim", 0):
            return operand
        operand = lmmc.as_tensor(operand)
    shape = (1,) * (model.ndim - operand.ndim) + operand.shape
    if operand.ndim > model.ndim or shape[model._axis] != 1 or shape[0] not in (1, len(model)):
        raise misfit(op, model, operand)
    if operand.ndim < model.ndim:
        return operand
    if shape[0] == 1:
        return operand[0]
    rows = operand.squeeze(model._axis).index_select(0, model._ragged.owners(operand.device))
    return rows.movedim(0, model._axis - 1)


@plain_rule(" ".join(f"{name} {name}_" for name in ALIKE.split()))
def elementwise(op: Any, /, *args: Any, **kwargs: Any) -> Any:
    name = op.__name__
    model = next((x for x in (*args, *kwargs.values()) if isinstance(x, NestedTensor)), None)
    if model is None:
        raise no_rule(name, "in a list")
    if name.endswith("_") and model is not (args[0] if args else kwargs.get("input")):
        raise invalid(f"{name}: a dense tensor cannot hold a nested result")
    if name == "where" and len(args) + len(kwargs) == 1:
        raise no_rule(name, "as its only argument")
    options = {key: packed(name, value, model) for key, value in kwargs.items()}
    result = op(*[packed(name, value, model) for value in args], **options)
    return each_result(lambda x: model._with(x) if x.ndim else x, result)  # a loss is one number


@plain_rule(
    """bfloat16 bool byte cdouble cfloat char clone contiguous cpu cuda detach detach_ double
    empty_like float full_like half int long ones_like pin_memory rand_like randint_like randn_like
    requires_grad_ share_memory_ short to type type_as zeros_like"""
)
def conversion(op: Any, /, *args: Any, **kwargs: Any) -> Any:
    if kwargs.pop("layout", None) not in (None, lmmc.jagged):
        raise no_rule(op.__name__, "with another layout")
    if kwargs.get("names") is not None:
        raise no_names(op.__name__)
    result = query(op, *args, **kwargs)
    input = args[0] if args else kwargs["input"]
    is_nested = isinstance(input, NestedTensor) and isinstance(result, Tensor)
    return input._with(result) if is_nested else result


@plain_rule(
    """data_ptr element_size get_device has_names is_complex is_floating_point is_inference
    is_pinned is_shared is_signed nelement new_empty new_full new_ones new_zeros numel result_type
    retain_grad"""
)
def query(op: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not any(isinstance(x, NestedTensor) for x in (*args, *kwargs.values())):
        raise no_rule(op.__name__, "in a list")
    return op(*map(unwrapped, args), **{key: unwrapped(value) for key, value in kwargs.items()})


def unwrapped(value: Any) -> Any:
    return value._values if isinstance(value, NestedTensor) else value


@method_rule("is_contiguous")
def is_contiguous(op: Any, input: NestedTensor, **options: Any) -> bool:
    return input._values.is_contiguous(**options)


@method_rule("dim")
def dim(op: Any, input: NestedTensor) -> int:
    return input.ndim


@method_rule("size")
def size(op: Any, input: NestedTensor, dim: Any) -> Any:
    return input.shape if dim is None else input.shape[as_axis("size", dim, input.ndim)]


@method_rule("tolist")
def tolist(op: Any, input: NestedTensor) -> list[Any]:
    return [sequence.tolist() for sequence in input]


@rule("equal is_same_size")
def equal(op: Any, input: Tensor, other: Tensor) -> bool:
    if not (isinstance(input, Tensor) and isinstance(other, Tensor)):
        raise wrong_type(op.__name__, "a Tensor", other if isinstance(input, Tensor) else input)
    return input.shape == other.shape and bool(query(op, input, other))


@plain_rule("allclose")
def allclose(op: Any, /, *args: Any, **kwargs: Any) -> bool:
    return bool(lmmc.isclose(*args, **kwargs).all())

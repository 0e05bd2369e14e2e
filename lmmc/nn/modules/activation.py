"""Activations, and attention, which programs and pickles look for here."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lmmc._arguments import typechecked
from lmmc._errors import invalid
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn import init
from lmmc.nn.modules._layer import (
    Layer,
    check_axes,
    check_chance,
    check_positive,
    new_parameter,
    shown,
    with_settings,
)
from lmmc.nn.modules.linear import NonDynamicallyQuantizableLinear
from lmmc.nn.modules.module import Module

if TYPE_CHECKING:
    from lmmc._typing import Device, DType


@with_settings
class ReLU(Layer):
    """The input where it is positive, and zero elsewhere."""

    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.relu(input, self.inplace)


@with_settings
class ReLU6(Layer):
    """The input, clamped to [0, 6]."""

    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.relu6(input, self.inplace)


@with_settings
class LeakyReLU(Layer):
    """The input where it is positive, and elsewhere times the slope."""

    negative_slope: float = 0.01
    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.leaky_relu(input, self.negative_slope, self.inplace)


@with_settings
class RReLU(Layer):
    """A leaky ReLU whose slopes are random in training, and their mean otherwise."""

    lower: float = 1 / 8
    upper: float = 1 / 3
    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.rrelu(input, self.lower, self.upper, self.training, self.inplace)


class PReLU(Module):
    """A leaky ReLU that learns its slope, or one for each channel."""

    @typechecked
    def __init__(
        self,
        num_parameters: int = 1,
        init: float = 0.25,
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.num_parameters, self.init = num_parameters, init
        self.weight = new_parameter((num_parameters,), device, dtype)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        init.constant_(self.weight, self.init)

    def forward(self, input: Tensor) -> Tensor:
        return F.prelu(input, self.weight)

    def extra_repr(self) -> str:
        return shown(self, "num_parameters")


@with_settings
class ELU(Layer):
    """The input where it is positive, and elsewhere alpha expm1(input)."""

    alpha: float = 1.0
    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.elu(input, self.alpha, self.inplace)


@with_settings
class CELU(Layer):
    """The input where it is positive, and elsewhere alpha expm1(input / alpha)."""

    alpha: float = 1.0
    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.celu(input, self.alpha, self.inplace)


@with_settings
class SELU(Layer):
    """An ELU, scaled so that it keeps a mean of 0 and a variance of 1."""

    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.selu(input, self.inplace)


@with_settings
class GELU(Layer):
    """The input times its normal CDF, or the tanh form of that."""

    approximate: str = "none"

    def forward(self, input: Tensor) -> Tensor:
        return F.gelu(input, self.approximate)

    def extra_repr(self) -> str:
        return f"approximate={self.approximate!r}"


@with_settings
class SiLU(Layer):
    """The input times its sigmoid."""

    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.silu(input, self.inplace)


@with_settings
class Mish(Layer):
    """input tanh(softplus(input))."""

    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.mish(input, self.inplace)


@with_settings
class GLU(Layer):
    """The first half along an axis, times the sigmoid of the second."""

    dim: int = -1

    def forward(self, input: Tensor) -> Tensor:
        return F.glu(input, self.dim)


class Sigmoid(Layer):
    """The logistic function."""

    def forward(self, input: Tensor) -> Tensor:
        return F.sigmoid(input)


class LogSigmoid(Layer):
    """The logarithm of the sigmoid."""

    def forward(self, input: Tensor) -> Tensor:
        return F.logsigmoid(input)


class Tanh(Layer):
    """The hyperbolic tangent."""

    def forward(self, input: Tensor) -> Tensor:
        return F.tanh(input)


class Tanhshrink(Layer):
    """input - tanh(input)."""

    def forward(self, input: Tensor) -> Tensor:
        return F.tanhshrink(input)


class Softsign(Layer):
    """input / (1 + abs(input))."""

    def forward(self, input: Tensor) -> Tensor:
        return F.softsign(input)


@with_settings
class Softplus(Layer):
    """log1p(exp(beta input)) / beta, or the input beyond the threshold."""

    beta: float = 1.0
    threshold: float = 20.0

    def forward(self, input: Tensor) -> Tensor:
        return F.softplus(input, self.beta, self.threshold)


@with_settings
class Hardtanh(Layer):
    """The input, clamped to [min_val, max_val]."""

    min_val: float = -1.0
    max_val: float = 1.0
    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.hardtanh(input, self.min_val, self.max_val, self.inplace)


@with_settings
class Hardsigmoid(Layer):
    """input / 6 + 1 / 2, clamped to [0, 1]."""

    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.hardsigmoid(input, self.inplace)


@with_settings
class Hardswish(Layer):
    """The input times its hard sigmoid."""

    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.hardswish(input, self.inplace)


@with_settings
class Hardshrink(Layer):
    """Zero within `lambd` of zero, and the input elsewhere."""

    lambd: float = 0.5

    def forward(self, input: Tensor) -> Tensor:
        return F.hardshrink(input, self.lambd)

    def extra_repr(self) -> str:
        return str(self.lambd)


@with_settings
class Softshrink(Layer):
    """The input, moved toward zero by up to `lambd`."""

    lambd: float = 0.5

    def forward(self, input: Tensor) -> Tensor:
        return F.softshrink(input, self.lambd)

    def extra_repr(self) -> str:
        return str(self.lambd)


@with_settings
class Threshold(Layer):
    """The value up to the threshold, and the input above it."""

    threshold: float
    value: float
    inplace: bool = False

    def forward(self, input: Tensor) -> Tensor:
        return F.threshold(input, self.threshold, self.value, self.inplace)


@with_settings
class Softmax(Layer):
    """The exponentials, scaled to sum to 1 along an axis."""

    dim: int | None = None

    def forward(self, input: Tensor) -> Tensor:
        return F.softmax(input, self.dim)


@with_settings
class Softmin(Layer):
    """The softmax of the negated input."""

    dim: int | None = None

    def forward(self, input: Tensor) -> Tensor:
        return F.softmin(input, self.dim)


@with_settings
class LogSoftmax(Layer):
    """The logarithm of the softmax."""

    dim: int | None = None

    def forward(self, input: Tensor) -> Tensor:
        return F.log_softmax(input, self.dim)


class Softmax2d(Layer):
    """The softmax over the channels of images."""

    def forward(self, input: Tensor) -> Tensor:
        check_axes(self, input, 3, 4)
        return input.softmax(-3)


class MultiheadAttention(Module):
    """Projects queries, keys and values, attends in each head, and projects the result."""

    @typechecked
    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        check_positive(self, embed_dim=embed_dim, num_heads=num_heads)
        check_chance(self, dropout)
        if embed_dim % num_heads:
            raise invalid(
                f"MultiheadAttention: {num_heads} heads do not divide {embed_dim} features"
            )
        self.embed_dim, self.num_heads, self.head_dim = embed_dim, num_heads, embed_dim // num_heads
        self.kdim = embed_dim if kdim is None else kdim
        self.vdim = embed_dim if vdim is None else vdim
        self.dropout, self.add_zero_attn, self.batch_first = dropout, add_zero_attn, batch_first
        self._qkv_same_embed_dim = is_joint = self.kdim == self.vdim == embed_dim
        for name, shape, wanted in (
            ("in_proj_weight", (3 * embed_dim, embed_dim), is_joint),
            ("q_proj_weight", (embed_dim, embed_dim), not is_joint),
            ("k_proj_weight", (embed_dim, self.kdim), not is_joint),
            ("v_proj_weight", (embed_dim, self.vdim), not is_joint),
            ("in_proj_bias", (3 * embed_dim,), bias),
            ("bias_k", (1, 1, embed_dim), add_bias_kv),
            ("bias_v", (1, 1, embed_dim), add_bias_kv),
        ):
            self.register_parameter(name, new_parameter(shape, device, dtype, wanted))
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for name, parameter in self.named_parameters():
            if name.endswith("_weight"):
                init.xavier_uniform_(parameter)
            elif name.endswith("bias"):
                init.zeros_(parameter)
            elif name.startswith("bias_"):
                init.xavier_normal_(parameter)

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Any]:
        """The result, and the attention's weights if they are needed. True in a mask hides."""
        swaps = self.batch_first and query.ndim == 3
        if swaps:  # one tensor stays one, so that it is projected in one product
            shares_query, shares_key = key is query, value is key
            query = query.transpose(0, 1)
            key = query if shares_query else key.transpose(0, 1)
            value = key if shares_key else value.transpose(0, 1)
        output, weights = F.multi_head_attention_forward(
            query, key, value, self.embed_dim, self.num_heads,
            self.in_proj_weight, self.in_proj_bias, self.bias_k, self.bias_v, self.add_zero_attn,
            self.dropout, self.out_proj.weight, self.out_proj.bias, self.training,
            key_padding_mask, need_weights, attn_mask,
            not self._qkv_same_embed_dim,
            self.q_proj_weight, self.k_proj_weight, self.v_proj_weight,
            average_attn_weights=average_attn_weights, is_causal=is_causal,
        )  # fmt: skip
        return output.transpose(0, 1) if swaps else output, weights

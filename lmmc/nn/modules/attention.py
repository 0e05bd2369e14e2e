"""Attention with several heads."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lmmc._arguments import typechecked
from lmmc._errors import invalid
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn import init
from lmmc.nn.modules._layer import (
    check_chance,
    check_positive,
    new_parameter,
)
from lmmc.nn.modules.linear import NonDynamicallyQuantizableLinear
from lmmc.nn.modules.module import Module

if TYPE_CHECKING:
    from lmmc._typing import Device, DType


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

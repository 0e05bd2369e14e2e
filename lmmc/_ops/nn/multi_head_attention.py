"""Attention with several heads, between its projections."""

from __future__ import annotations

from math import inf, sqrt

from lmmc import _errors, _ops
from lmmc._enums import Status
from lmmc._errors import error, wrong_type
from lmmc._ops._framework.checks import as_int, as_tensors, check_floating
from lmmc._ops._framework.registry import nn_function
from lmmc._ops.nn.attention import attend_in_full
from lmmc._ops.nn.dropout import as_chance
from lmmc._ops.nn.layers import linear, scaled_dot_product_attention
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

OP = "multi_head_attention_forward"


class AttentionError(_errors.ValueError, AssertionError):
    """PyTorch asserts that the operands fit."""


def misfit(message: str) -> _errors.Error:
    return error(Status.DIMENSION_MISMATCH, f"{OP}: {message}", AttentionError)


def of_shape(name: str, tensor: Tensor | None, *shapes: tuple[int, ...]) -> Tensor:
    """The tensor, if it has one of the shapes."""
    if not isinstance(tensor, Tensor):
        raise wrong_type(OP, f"a Tensor as {name}", tensor)
    if tensor.shape not in shapes:
        wanted = " or ".join(map(str, shapes))
        raise misfit(f"{name} must have the shape {wanted}, not {(*tensor.shape,)}")
    return tensor


def projected(x: Tensor, weight: Tensor, bias: Tensor | None, heads: int) -> Tensor:
    """From (length, batch, features) to (batch, heads, length, features of a head)."""
    # The product takes the axes in the order of memory, so that they fold into one.
    if x.is_contiguous():
        rows = linear(x, weight, bias).transpose(0, 1)
    else:
        rows = linear(x.transpose(0, 1), weight, bias)
    return rows.unflatten(2, (heads, rows.shape[2] // heads)).transpose(1, 2)


def keys_or_values(
    letter: str, found: Tensor, static: Tensor | None, extra: Tensor | None, adds_zero: bool
) -> Tensor:
    """Those that were found or else the static ones, and then any that are appended."""
    batch, heads, _, size = found.shape
    if static is not None:
        shape = batch * heads, *getattr(static, "shape", ())[1:2], size
        found = of_shape(f"static_{letter}", static, shape).unflatten(0, (batch, heads))
    parts = [found]
    if extra is not None:
        extra = of_shape(f"bias_{letter}", extra, (1, 1, heads * size), (heads * size,))
        parts.append(extra.reshape(heads, 1, size).expand(batch, -1, -1, -1))
    if adds_zero:
        parts.append(found.new_zeros(batch, heads, 1, size))
    return found if len(parts) == 1 else _ops.cat(parts, 2)


def as_scores(name: str, mask: Tensor, query: Tensor, *shapes: tuple[int, ...]) -> Tensor:
    """A mask as terms of the scores. Here True hides a key."""
    if of_shape(name, mask, *shapes).dtype is dtypes.bool:
        return query.new_zeros(mask.shape).masked_fill_(mask, -inf)
    if not mask.is_floating_point():
        raise misfit(f"{name} must hold bools or floats, not {mask.dtype}")
    return mask


def mask_shapes(query: Tensor, keys: int) -> list[tuple[int, ...]]:
    batch, heads, queries, _ = query.shape
    return [(queries, keys), (batch * heads, queries, keys)]


def joint_mask(
    query: Tensor, keys: int, mask: Tensor | None, padding: Tensor | None, is_batched: bool
) -> Tensor | None:
    """Both masks as one, which broadcasts against (batch, heads, queries, keys)."""
    batch, heads = query.shape[:2]
    if mask is not None:
        mask = as_scores("attn_mask", mask, query, *mask_shapes(query, keys))
        mask = mask.unflatten(0, (batch, heads)) if mask.ndim == 3 else mask
    if padding is None:
        return mask
    padding = as_scores("key_padding_mask", padding, query, (batch, keys)[not is_batched :])
    padding = padding.view(batch, 1, 1, keys)
    return padding if mask is None else mask + padding


@nn_function
def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: bool = True,
    key_padding_mask: Tensor | None = None,
    need_weights: bool = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """Attention over sequences on axis 0, and its weights. It is quicker without `need_weights`."""
    width, heads = as_int(OP, embed_dim_to_check), as_int(OP, num_heads)
    is_batched = query.ndim == 3
    if not (
        query.ndim == key.ndim == value.ndim in (2, 3)
        and (query.shape[1:-1], query.shape[-1]) == (key.shape[1:-1], width)
        and key.shape[:-1] == value.shape[:-1]
    ):
        shapes = ", ".join(str((*x.shape,)) for x in (query, key, value))
        raise misfit(
            f"the query, the key and the value must have the shapes (L, N, {width}), (S, N, K) and "
            f"(S, N, V), all with or all without N, not {shapes}"
        )
    check_floating(OP, query)
    if not 0 < heads <= width or width % heads:
        raise misfit(f"cannot split {width} features among {heads} heads")
    if (bias_k is None) != (bias_v is None):
        raise misfit("bias_k and bias_v must be given together")

    inputs = [x if is_batched else x.unsqueeze(1) for x in (query, key, value)]
    separate = q_proj_weight, k_proj_weight, v_proj_weight
    as_tensors(OP, [x for x in (in_proj_weight, *separate) if x is not None])
    if use_separate_proj_weight:
        given = zip("qkv", separate, inputs, strict=True)
        weights = [of_shape(f"{c}_proj_weight", w, (width, x.shape[2])) for c, w, x in given]
    else:
        weights = [*of_shape("in_proj_weight", in_proj_weight, (3 * width, width)).chunk(3)]
        if not key.shape[-1] == value.shape[-1] == width:
            raise misfit(f"in_proj_weight needs a key and a value of {width} features")
    biases: list[Tensor | None] = [None] * 3
    if in_proj_bias is not None:
        biases = [*of_shape("in_proj_bias", in_proj_bias, (3 * width,)).chunk(3)]
    q, k, v = map(projected, inputs, weights, biases, [heads] * 3)
    k = keys_or_values("k", k, static_k, bias_k, add_zero_attn)
    v = keys_or_values("v", v, static_v, bias_v, add_zero_attn)
    if k.shape != v.shape:
        raise misfit(f"there are {k.shape[2]} keys, but {v.shape[2]} values")

    added = (bias_k is not None) + bool(add_zero_attn)  # keys, which no mask hides
    keys = k.shape[2] - added
    if is_causal and key_padding_mask is None and not (need_weights or added):
        if attn_mask is not None:  # which is promised to be causal
            of_shape("attn_mask", attn_mask, *mask_shapes(q, keys))
        attn_mask = None
    elif is_causal:
        if attn_mask is None:
            attn_mask = q.new_ones(q.shape[2], keys, dtype=dtypes.bool).triu(1)
        is_causal = False
    mask = joint_mask(q, keys, attn_mask, key_padding_mask, is_batched)
    if mask is not None and added:
        mask = _ops.cat((mask, mask.new_zeros(*mask.shape[:-1], added)), -1)

    chance, shares = as_chance(OP, dropout_p) * training, None
    if need_weights:
        attended, shares = attend_in_full(q, k, v, mask, sqrt(heads / width), False, chance)
        shares = (shares.mean(1) if average_attn_weights else shares).to(attended.dtype)
        shares = shares if is_batched else shares.squeeze(0)
    else:
        attended = scaled_dot_product_attention(q, k, v, mask, chance, is_causal)
    merged = attended.permute(2, 0, 1, 3).reshape(query.shape)
    return linear(merged, out_proj_weight, out_proj_bias), shares

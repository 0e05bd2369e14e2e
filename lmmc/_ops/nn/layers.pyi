from lmmc._tensor.tensor import Tensor
from lmmc._typing import Sizes

def padding_row(shape: tuple[int, ...], padding_idx: int) -> int: ...
def linear(input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor: ...
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None,
    max_norm: float | None,
    norm_type: float,
    scale_grad_by_freq: bool,
) -> Tensor: ...
def layer_norm(input: Tensor, normalized_shape: Sizes, *, eps: float) -> Tensor: ...
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None,
    dropout_p: float,
    is_causal: bool,
) -> Tensor: ...

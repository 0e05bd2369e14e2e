# Written by tools/generate. Do not edit.
import builtins
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, SupportsIndex

from lmmc._ops.random.generator import Generator
from lmmc._ops.quantized.tensor import QuantizedTensor
from lmmc._tensor.attributes import Size, memory_format
from lmmc._tensor.device import device as _device
from lmmc._typing import *
from lmmc._tensor.dtypes import dtype as _dtype
from lmmc._tensor.tensor import Tensor

def relu(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """The input where it is positive, and zero elsewhere."""
def relu_(input: Tensor) -> Tensor:
    """`relu`, in place."""
def relu6(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """The input, clamped to [0, 6]."""
def leaky_relu(input: Tensor, negative_slope: builtins.float = 0.01, inplace: builtins.bool = False) -> Tensor:
    """The input where it is positive, else times the slope."""
def leaky_relu_(input: Tensor, negative_slope: builtins.float = 0.01) -> Tensor:
    """`leaky_relu`, in place."""
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """The same as `lmmc.prelu`."""
def elu(input: Tensor, alpha: builtins.float = 1.0, inplace: builtins.bool = False) -> Tensor:
    """The input where it is positive, else alpha expm1(input)."""
def elu_(input: Tensor, alpha: builtins.float = 1.0) -> Tensor:
    """`elu`, in place."""
def selu(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """`elu`, scaled so that it keeps a mean of 0 and a variance of 1."""
def selu_(input: Tensor) -> Tensor:
    """`selu`, in place."""
def celu(input: Tensor, alpha: builtins.float = 1.0, inplace: builtins.bool = False) -> Tensor:
    """The input where it is positive, else alpha expm1(input / alpha)."""
def celu_(input: Tensor, alpha: builtins.float = 1.0) -> Tensor:
    """`celu`, in place."""
def gelu(input: Tensor, approximate: str = "none", *, out: Tensor | None = None) -> Tensor:
    """The input times its normal CDF, or with `approximate="tanh"` the tanh form of that."""
def silu(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """The input times its sigmoid."""
def mish(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """input tanh(softplus(input))."""
def glu(input: Tensor, dim: builtins.int = -1) -> Tensor:
    """The first half along an axis, times the sigmoid of the second."""
def sigmoid(input: Tensor) -> Tensor:
    """The logistic function, 1 / (1 + exp(-input))."""
def logsigmoid(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the sigmoid, without underflow."""
def tanh(input: Tensor) -> Tensor:
    """The hyperbolic tangent."""
def softplus(input: Tensor, beta: builtins.float = 1.0, threshold: builtins.float = 20.0, *, out: Tensor | None = None) -> Tensor:
    """log1p(exp(beta input)) / beta, or the input where beta input exceeds the threshold."""
def softsign(input: Tensor) -> Tensor:
    """input / (1 + abs(input))."""
def hardtanh(input: Tensor, min_val: builtins.float = -1.0, max_val: builtins.float = 1.0, inplace: builtins.bool = False) -> Tensor:
    """The input, clamped to [min_val, max_val]."""
def hardtanh_(input: Tensor, min_val: builtins.float = -1.0, max_val: builtins.float = 1.0) -> Tensor:
    """`hardtanh`, in place."""
def hardsigmoid(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """input / 6 + 1 / 2, clamped to [0, 1]."""
def hardswish(input: Tensor, inplace: builtins.bool = False) -> Tensor:
    """The input times its `hardsigmoid`."""
def hardshrink(input: Tensor, lambd: builtins.float = 0.5, *, out: Tensor | None = None) -> Tensor:
    """Zero where abs(input) <= lambd, and the input elsewhere."""
def softshrink(input: Tensor, lambd: builtins.float = 0.5, *, out: Tensor | None = None) -> Tensor:
    """The input, moved toward zero by up to `lambd`."""
def tanhshrink(input: Tensor) -> Tensor:
    """input - tanh(input)."""
def threshold(input: Tensor, threshold: builtins.float, value: builtins.float, inplace: builtins.bool = False) -> Tensor:
    """The value where input <= threshold, and the input elsewhere."""
def threshold_(input: Tensor, threshold: builtins.float, value: builtins.float) -> Tensor:
    """`threshold`, in place."""
def softmax(input: Tensor, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None) -> Tensor:
    """The exponentials, scaled to sum to 1 along an axis."""
def log_softmax(input: Tensor, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None) -> Tensor:
    """The logarithm of `softmax`, without underflow."""
def softmin(input: Tensor, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None) -> Tensor:
    """The `softmax` of the negated input."""
def dropout(input: Tensor, p: builtins.float = 0.5, training: builtins.bool = True, inplace: builtins.bool = False) -> Tensor:
    """Zeroes each element with the chance `p`, and divides the others by 1 - p."""
def one_hot(tensor: Tensor, num_classes: builtins.int = -1) -> Tensor:
    """A new last axis that is 1 at each class. The default count reads the greatest one."""
def normalize(input: Tensor, p: builtins.float = 2.0, dim: Axes = 1, eps: builtins.float = 1e-12, out: Tensor | None = None) -> Tensor:
    """The input divided by its norm along an axis, or by `eps` if that is greater."""
def conv1d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1, groups: builtins.int = 1) -> Tensor:
    """Correlates signals (N, C, L) with filters (F, C / groups, K). N may be absent."""
def conv2d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1, groups: builtins.int = 1) -> Tensor:
    """Correlates images (N, C, H, W) with filters (F, C / groups, KH, KW). N may be absent."""
def interpolate(input: Tensor, size: Sizes | None = None, scale_factor: builtins.float | Sequence[builtins.float] | None = None, mode: str = "nearest", align_corners: builtins.bool | None = None, recompute_scale_factor: builtins.bool | None = None, antialias: builtins.bool = False) -> Tensor:
    """Resizes the axes after (N, C), in the mode nearest, nearest-exact, linear or bilinear."""
def linear(input: Tensor, weight: Tensor | QuantizedTensor, bias: Tensor | None = None, *, out: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`. The weight may be quantized."""
def embedding(input: Tensor, weight: Tensor | QuantizedTensor, padding_idx: builtins.int | None = None, max_norm: builtins.float | None = None, norm_type: builtins.float = 2.0, scale_grad_by_freq: builtins.bool = False, sparse: builtins.bool = False) -> Tensor:
    """The weight's rows that the input names. The weight may be quantized. Gradients are dense."""
def layer_norm(input: Tensor, normalized_shape: Sizes, weight: Tensor | None = None, bias: Tensor | None = None, eps: builtins.float = 1e-05) -> Tensor:
    """(input - mean) / sqrt(variance + eps) * weight + bias, over the last axes."""
def rms_norm(input: Tensor, normalized_shape: Sizes, weight: Tensor | None = None, eps: builtins.float | None = None) -> Tensor:
    """input / sqrt(mean(input^2) + eps) * weight, over the last axes."""
def scaled_dot_product_attention(query: Tensor, key: Tensor, value: Tensor, attn_mask: Tensor | None = None, dropout_p: builtins.float = 0.0, is_causal: builtins.bool = False, *, scale: builtins.float | None = None, enable_gqa: builtins.bool = False) -> Tensor:
    """softmax(query @ key.mT * scale + mask) @ value. Only dropout stores all the scores."""
def nll_loss(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, ignore_index: builtins.int = -100, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """Minus the log-probability of each target's class, where axis 1 has the classes."""
def cross_entropy(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, ignore_index: builtins.int = -100, reduce: builtins.bool | None = None, reduction: str = "mean", label_smoothing: builtins.float = 0.0) -> Tensor:
    """The loss of logits along axis 1, against class indices or class probabilities."""
def mse_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean", weight: Tensor | None = None) -> Tensor:
    """The squares of the differences."""
def l1_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean", weight: Tensor | None = None) -> Tensor:
    """The magnitudes of the differences."""
def binary_cross_entropy_with_logits(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean", pos_weight: Tensor | None = None) -> Tensor:
    """The loss of `sigmoid(input)` as the chance of each target, without overflow."""
def max_pool1d(input: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, dilation: Sizes = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False) -> Any:
    """The greatest value in each window of signals (N, C, L), and if asked its index."""
def max_pool2d(input: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, dilation: Sizes = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False) -> Any:
    """The greatest value in each window of images (N, C, H, W), and if asked its flat index."""
def avg_pool1d(input: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True) -> Tensor:
    """The mean of each window of signals (N, C, L)."""
def avg_pool2d(input: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True, divisor_override: builtins.int | None = None, *, out: Tensor | None = None) -> Tensor:
    """The mean of each window of images (N, C, H, W)."""
def adaptive_avg_pool2d(input: Tensor, output_size: builtins.int | Sequence[builtins.int | None]) -> Tensor:
    """The means of images (N, C, H, W) over a grid of the given size. None keeps an axis's size."""
def pad(input: Tensor, pad: Shape, mode: str = "constant", value: Number | None = None) -> Tensor:
    """Pads or crops the last axes, last first, as constant, reflect, replicate or circular."""

# Written by tools/generate. Do not edit.
import builtins
from collections.abc import Callable, Iterator, Mapping, Sequence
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
def threshold(input: Tensor, threshold: builtins.float, value: builtins.float, inplace: builtins.bool = False, *, out: Tensor | None = None) -> Tensor:
    """The value where input <= threshold, and the input elsewhere."""
def threshold_(input: Tensor, threshold: builtins.float, value: builtins.float) -> Tensor:
    """`threshold`, in place."""
def softmax(input: Tensor, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None) -> Tensor:
    """The exponentials, scaled to sum to 1 along an axis."""
def log_softmax(input: Tensor, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None) -> Tensor:
    """The logarithm of `softmax`, without underflow."""
def softmin(input: Tensor, dim: builtins.int | None = None, _stacklevel: builtins.int = 3, dtype: DType | None = None) -> Tensor:
    """The `softmax` of the negated input."""
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input1 @ weight[i] @ input2 + bias[i]` for each output i, from vectors on the last axes."""
def one_hot(tensor: Tensor, num_classes: builtins.int = -1) -> Tensor:
    """A new last axis that is 1 at each class. The default count reads the greatest one."""
def normalize(input: Tensor, p: builtins.float = 2.0, dim: Axes = 1, eps: builtins.float = 1e-12, out: Tensor | None = None) -> Tensor:
    """The input divided by its norm along an axis, or by `eps` if that is greater."""
def ctc_loss(log_probs: Tensor, targets: Tensor, input_lengths: Tensor | Sequence[builtins.int], target_lengths: Tensor | Sequence[builtins.int], blank: builtins.int = 0, reduction: str = "mean", zero_infinity: builtins.bool = False) -> Tensor:
    """Minus the log-probability of all the paths that spell each target, with time on axis 0."""
def pairwise_distance(x1: Tensor, x2: Tensor, p: builtins.float = 2.0, eps: builtins.float = 1e-06, keepdim: builtins.bool = False) -> Tensor:
    """The norm of order `p` of `x1 - x2 + eps`, along the last axis."""
def pdist(input: Tensor, p: builtins.float = 2) -> Tensor:
    """The distance of order `p` from each row of a matrix to each later one, as a vector."""
def dropout(input: Tensor, p: builtins.float = 0.5, training: builtins.bool = True, inplace: builtins.bool = False) -> Tensor:
    """Zeroes each element with the chance `p`, and divides the others by 1 - p."""
def dropout1d(input: Tensor, p: builtins.float = 0.5, training: builtins.bool = True, inplace: builtins.bool = False) -> Tensor:
    """`dropout` of whole channels, of the shape (N, C, L) or (C, L)."""
def dropout2d(input: Tensor, p: builtins.float = 0.5, training: builtins.bool = True, inplace: builtins.bool = False) -> Tensor:
    """`dropout` of whole channels. As in PyTorch, axis 0 is the batch, even of three axes."""
def dropout3d(input: Tensor, p: builtins.float = 0.5, training: builtins.bool = True, inplace: builtins.bool = False) -> Tensor:
    """`dropout` of whole channels, which are axis 1 of five axes, and otherwise axis 0."""
def alpha_dropout(input: Tensor, p: builtins.float = 0.5, training: builtins.bool = False, inplace: builtins.bool = False) -> Tensor:
    """The `dropout` that goes with `selu`: it keeps a mean of 0 and a variance of 1."""
def feature_alpha_dropout(input: Tensor, p: builtins.float = 0.5, training: builtins.bool = False, inplace: builtins.bool = False) -> Tensor:
    """`alpha_dropout` of whole channels, which are axis 1."""
def rrelu(input: Tensor, lower: builtins.float = 0.125, upper: builtins.float = 1 / 3, training: builtins.bool = False, inplace: builtins.bool = False) -> Tensor:
    """`leaky_relu` with a uniform draw as each slope, or outside training their mean."""
def rrelu_(input: Tensor, lower: builtins.float = 0.125, upper: builtins.float = 1 / 3, training: builtins.bool = False) -> Tensor:
    """`rrelu`, in place."""
def gumbel_softmax(logits: Tensor, tau: builtins.float = 1, hard: builtins.bool = False, eps: builtins.float = 1e-10, dim: builtins.int = -1) -> Tensor:
    """A soft draw of a class, or if `hard` a one-hot one with its gradient. It needs no `eps`."""
def embedding_bag(input: Tensor, weight: Tensor, offsets: Tensor | None = None, max_norm: builtins.float | None = None, norm_type: builtins.float = 2, scale_grad_by_freq: builtins.bool = False, mode: str = "mean", sparse: builtins.bool = False, per_sample_weights: Tensor | None = None, include_last_offset: builtins.bool = False, padding_idx: builtins.int | None = None) -> Tensor:
    """The "sum", "mean" or "max" of each bag of rows, or 0 if it is empty. Gradients are dense."""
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
def binary_cross_entropy(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """The loss of the input as the chance of each target. No logarithm counts as below -100."""
def kl_div(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean", log_target: builtins.bool = False) -> Tensor:
    """target (log(target) - input). The reduction "batchmean" divides the sum by axis 0's size."""
def poisson_nll_loss(input: Tensor, target: Tensor, log_input: builtins.bool = True, full: builtins.bool = False, size_average: builtins.bool | None = None, eps: builtins.float = 1e-08, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """rate - target log(rate), and if `full` also Stirling's estimate of log(target!)."""
def gaussian_nll_loss(input: Tensor, target: Tensor, var: Tensor | builtins.float, full: builtins.bool = False, eps: builtins.float = 1e-06, reduction: str = "mean") -> Tensor:
    """(log(var) + (input - target)^2 / var) / 2, where `var` counts as at least `eps`."""
def nll_loss(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, ignore_index: builtins.int = -100, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """Minus the log-probability of each target's class, where axis 1 has the classes."""
def cross_entropy(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, ignore_index: builtins.int = -100, reduce: builtins.bool | None = None, reduction: str = "mean", label_smoothing: builtins.float = 0.0) -> Tensor:
    """The loss of logits along axis 1, against class indices or class probabilities."""
def linear_cross_entropy(input: Tensor, linear_weight: Tensor, target: Tensor, *, linear_bias: Tensor | None = None, weight: Tensor | None = None, reduction: str = "mean", ignore_index: builtins.int | None = None, label_smoothing: builtins.float = 0.0, options: None = None) -> Tensor:
    """The `cross_entropy` of a `linear` layer's logits, all of which it stores."""
def mse_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean", weight: Tensor | None = None) -> Tensor:
    """The squares of the differences."""
def l1_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean", weight: Tensor | None = None) -> Tensor:
    """The magnitudes of the differences."""
def smooth_l1_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean", beta: builtins.float = 1.0) -> Tensor:
    """`huber_loss` divided by its `delta`, which is `beta`. At 0 that is `l1_loss`."""
def huber_loss(input: Tensor, target: Tensor, reduction: str = "mean", delta: builtins.float = 1.0, weight: Tensor | None = None) -> Tensor:
    """Half the squares of the differences up to `delta`, and a straight line beyond."""
def binary_cross_entropy_with_logits(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean", pos_weight: Tensor | None = None) -> Tensor:
    """The loss of `sigmoid(input)` as the chance of each target, without overflow."""
def hinge_embedding_loss(input: Tensor, target: Tensor, margin: builtins.float = 1.0, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """The input where the target is 1, and max(0, margin - input) where it is -1."""
def margin_ranking_loss(input1: Tensor, input2: Tensor, target: Tensor, margin: builtins.float = 0, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """max(0, margin - target (input1 - input2)), where a target of 1 ranks input1 higher."""
def cosine_embedding_loss(input1: Tensor, input2: Tensor, target: Tensor, margin: builtins.float = 0, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """1 - cosine of two rows where the target is 1, and max(0, cosine - margin) where it is -1."""
def soft_margin_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """log(1 + exp(-target * input)), for targets of 1 and -1."""
def multilabel_soft_margin_loss(input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """The mean of `binary_cross_entropy_with_logits` over the classes, on the last axis."""
def multi_margin_loss(input: Tensor, target: Tensor, p: builtins.int = 1, margin: builtins.float = 1.0, weight: Tensor | None = None, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """The sum of max(0, margin - x[target] + x[i]) ** p over the other classes i, divided by C."""
def multilabel_margin_loss(input: Tensor, target: Tensor, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """The sum of max(0, 1 - x[j] + x[i]) / C, for each target j up to a -1, and each other i."""
def triplet_margin_loss(anchor: Tensor, positive: Tensor, negative: Tensor, margin: builtins.float = 1.0, p: builtins.float = 2, eps: builtins.float = 1e-06, swap: builtins.bool = False, size_average: builtins.bool | None = None, reduce: builtins.bool | None = None, reduction: str = "mean") -> Tensor:
    """max(0, margin + d(anchor, positive) - d(anchor, negative)), by `pairwise_distance`."""
def triplet_margin_with_distance_loss(anchor: Tensor, positive: Tensor, negative: Tensor, *, distance_function: Callable[[Tensor, Tensor], Tensor] | None = None, margin: builtins.float = 1.0, swap: builtins.bool = False, reduction: str = "mean") -> Tensor:
    """`triplet_margin_loss`, by any distance."""
def multi_head_attention_forward(query: Tensor, key: Tensor, value: Tensor, embed_dim_to_check: builtins.int, num_heads: builtins.int, in_proj_weight: Tensor | None, in_proj_bias: Tensor | None, bias_k: Tensor | None, bias_v: Tensor | None, add_zero_attn: builtins.bool, dropout_p: builtins.float, out_proj_weight: Tensor, out_proj_bias: Tensor | None, training: builtins.bool = True, key_padding_mask: Tensor | None = None, need_weights: builtins.bool = True, attn_mask: Tensor | None = None, use_separate_proj_weight: builtins.bool = False, q_proj_weight: Tensor | None = None, k_proj_weight: Tensor | None = None, v_proj_weight: Tensor | None = None, static_k: Tensor | None = None, static_v: Tensor | None = None, average_attn_weights: builtins.bool = True, is_causal: builtins.bool = False) -> tuple[Tensor, Tensor | None]:
    """Attention over sequences on axis 0, and its weights. It is quicker without `need_weights`."""
def batch_norm(input: Tensor, running_mean: Tensor | None, running_var: Tensor | None, weight: Tensor | None = None, bias: Tensor | None = None, training: builtins.bool = False, momentum: builtins.float = 0.1, eps: builtins.float = 1e-05) -> Tensor:
    """Normalises each channel by the running statistics, or in training by the whole batch's."""
def instance_norm(input: Tensor, running_mean: Tensor | None = None, running_var: Tensor | None = None, weight: Tensor | None = None, bias: Tensor | None = None, use_input_stats: builtins.bool = True, momentum: builtins.float = 0.1, eps: builtins.float = 1e-05) -> Tensor:
    """`batch_norm`, with statistics of its own for each item of the batch."""
def group_norm(input: Tensor, num_groups: builtins.int, weight: Tensor | None = None, bias: Tensor | None = None, eps: builtins.float = 1e-05) -> Tensor:
    """Normalises each group of adjacent channels, in each item of the batch."""
def local_response_norm(input: Tensor, size: builtins.int, alpha: builtins.float = 0.0001, beta: builtins.float = 0.75, k: builtins.float = 1.0) -> Tensor:
    """Divides by (k + alpha * the mean square of the `size` nearest channels) ** beta."""
def cosine_similarity(x1: Tensor, x2: Tensor, dim: builtins.int = 1, eps: builtins.float = 1e-8) -> Tensor:
    """The cosine of the angle between vectors along an axis. No norm counts as less than `eps`."""
def pad(input: Tensor, pad: Shape, mode: str = "constant", value: Number | None = None) -> Tensor:
    """Pads or crops the last axes, last first, as constant, reflect, replicate or circular."""
def adaptive_avg_pool1d(input: Tensor, output_size: builtins.int | Sequence[builtins.int | None]) -> Tensor:
    """The means of signals (N, C, L) over a grid of the given size. None keeps a size."""
def adaptive_avg_pool2d(input: Tensor, output_size: builtins.int | Sequence[builtins.int | None]) -> Tensor:
    """The means of images (N, C, H, W) over a grid of the given size. None keeps a size."""
def adaptive_avg_pool3d(input: Tensor, output_size: builtins.int | Sequence[builtins.int | None]) -> Tensor:
    """The means of volumes (N, C, D, H, W) over a grid of the given size. None keeps a size."""
def adaptive_max_pool1d(input: Tensor, output_size: builtins.int | Sequence[builtins.int | None], return_indices: builtins.bool = False) -> Any:
    """The greatest values over the grid of `adaptive_avg_pool1d`, and if asked their indices."""
def adaptive_max_pool2d(input: Tensor, output_size: builtins.int | Sequence[builtins.int | None], return_indices: builtins.bool = False) -> Any:
    """The greatest values over the grid of `adaptive_avg_pool2d`, and if asked their indices."""
def adaptive_max_pool3d(input: Tensor, output_size: builtins.int | Sequence[builtins.int | None], return_indices: builtins.bool = False) -> Any:
    """The greatest values over the grid of `adaptive_avg_pool3d`, and if asked their indices."""
def fractional_max_pool2d(input: Tensor, kernel_size: Sizes, output_size: Sizes | None = None, output_ratio: builtins.float | Sequence[builtins.float] | None = None, return_indices: builtins.bool = False, _random_samples: Tensor | None = None) -> Any:
    """`max_pool2d` with random steps between the windows, which give a size or a ratio of sizes."""
def fractional_max_pool3d(input: Tensor, kernel_size: Sizes, output_size: Sizes | None = None, output_ratio: builtins.float | Sequence[builtins.float] | None = None, return_indices: builtins.bool = False, _random_samples: Tensor | None = None) -> Any:
    """`max_pool3d` with random steps between the windows, which give a size or a ratio of sizes."""
def conv3d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1, groups: builtins.int = 1) -> Tensor:
    """Correlates volumes (N, C, D, H, W) with filters (F, C / groups, KD, KH, KW)."""
def conv_transpose1d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes = 0, output_padding: Sizes = 0, groups: builtins.int = 1, dilation: Sizes = 1) -> Tensor:
    """The adjoint of `conv1d`, for signals (N, C, L) and filters (C, F / groups, K)."""
def conv_transpose2d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes = 0, output_padding: Sizes = 0, groups: builtins.int = 1, dilation: Sizes = 1) -> Tensor:
    """The adjoint of `conv2d`, for images (N, C, H, W) and filters (C, F / groups, KH, KW)."""
def conv_transpose3d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes = 0, output_padding: Sizes = 0, groups: builtins.int = 1, dilation: Sizes = 1) -> Tensor:
    """The adjoint of `conv3d`, for volumes and filters (C, F / groups, KD, KH, KW)."""
def conv1d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1, groups: builtins.int = 1) -> Tensor:
    """Correlates signals (N, C, L) with filters (F, C / groups, K). N may be absent."""
def conv2d(input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1, groups: builtins.int = 1) -> Tensor:
    """Correlates images (N, C, H, W) with filters (F, C / groups, KH, KW). N may be absent."""
def conv_tbc(input: Tensor, weight: Tensor, bias: Tensor, pad: builtins.int = 0) -> Tensor:
    """`conv1d` of signals (L, N, C) with filters (K, C, F), which gives (L, N, F)."""
def unfold(input: Tensor, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1) -> Tensor:
    """The L windows of images (N, C, H, W), as columns (N, C * KH * KW, L)."""
def fold(input: Tensor, output_size: Sizes, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1) -> Tensor:
    """The adjoint of `unfold`: images in which each element is the sum of its copies."""
def grid_sample(input: Tensor, grid: Tensor, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: builtins.bool | None = None) -> Tensor:
    """Images or volumes read at a grid (N, ..., 2 or 3) of points (x, y, z), each from -1 to 1."""
def affine_grid(theta: Tensor, size: Shape, align_corners: builtins.bool | None = None) -> Tensor:
    """The grid with which `grid_sample` applies matrices (N, 2, 3) or (N, 3, 4), at a shape."""
def interpolate(input: Tensor, size: Sizes | None = None, scale_factor: builtins.float | Sequence[builtins.float] | None = None, mode: str = "nearest", align_corners: builtins.bool | None = None, recompute_scale_factor: builtins.bool | None = None, antialias: builtins.bool = False) -> Tensor:
    """Resizes the axes after (N, C). The mode is nearest, nearest-exact, area, linear, bilinear, trilinear, bicubic or lanczos."""
def upsample(input: Tensor, size: Sizes | None = None, scale_factor: builtins.float | Sequence[builtins.float] | None = None, mode: str = "nearest", align_corners: builtins.bool | None = None) -> Tensor:
    """An older name for `interpolate`."""
def upsample_nearest(input: Tensor, size: Sizes | None = None, scale_factor: builtins.float | Sequence[builtins.float] | None = None) -> Tensor:
    """`interpolate` in the mode nearest."""
def upsample_bilinear(input: Tensor, size: Sizes | None = None, scale_factor: builtins.float | Sequence[builtins.float] | None = None) -> Tensor:
    """`interpolate` in the mode bilinear, with the corners aligned."""
def lp_pool1d(input: Tensor, norm_type: builtins.float, kernel_size: Sizes, stride: Sizes | None = None, ceil_mode: builtins.bool = False) -> Tensor:
    """The root of the sum of the powers in each window of signals (N, C, L)."""
def lp_pool2d(input: Tensor, norm_type: builtins.float, kernel_size: Sizes, stride: Sizes | None = None, ceil_mode: builtins.bool = False) -> Tensor:
    """The root of the sum of the powers in each window of images (N, C, H, W)."""
def lp_pool3d(input: Tensor, norm_type: builtins.float, kernel_size: Sizes, stride: Sizes | None = None, ceil_mode: builtins.bool = False) -> Tensor:
    """The root of the sum of the powers in each window of volumes (N, C, D, H, W)."""
def max_pool1d(input: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, dilation: Sizes = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False) -> Any:
    """The greatest value in each window of signals (N, C, L), and if asked its index."""
def max_pool2d(input: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, dilation: Sizes = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False) -> Any:
    """The greatest value in each window of images (N, C, H, W), and if asked its flat index."""
def avg_pool1d(input: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True) -> Tensor:
    """The mean of each window of signals (N, C, L)."""
def avg_pool2d(input: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True, divisor_override: builtins.int | None = None, *, out: Tensor | None = None) -> Tensor:
    """The mean of each window of images (N, C, H, W)."""
def max_pool3d(input: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, dilation: Sizes = 1, ceil_mode: builtins.bool = False, return_indices: builtins.bool = False) -> Any:
    """The greatest value in each window of volumes (N, C, D, H, W), and if asked its flat index."""
def avg_pool3d(input: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, ceil_mode: builtins.bool = False, count_include_pad: builtins.bool = True, divisor_override: builtins.int | None = None, *, out: Tensor | None = None) -> Tensor:
    """The mean of each window of volumes (N, C, D, H, W)."""
def pixel_shuffle(input: Tensor, upscale_factor: builtins.int) -> Tensor:
    """From (..., C * r * r, H, W) to (..., C, H * r, W * r)."""
def pixel_unshuffle(input: Tensor, downscale_factor: builtins.int) -> Tensor:
    """From (..., C, H * r, W * r) to (..., C * r * r, H, W)."""
def channel_shuffle(input: Tensor, groups: builtins.int) -> Tensor:
    """The channels of (N, C, ...), taken from each of the groups in turn."""
def native_channel_shuffle(input: Tensor, groups: builtins.int) -> Tensor:
    """The channels of (N, C, ...), taken from each of the groups in turn."""
def max_unpool1d(input: Tensor, indices: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, output_size: Shape | None = None) -> Tensor:
    """Zeros, with the values of `max_pool1d` at its indices."""
def max_unpool2d(input: Tensor, indices: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, output_size: Shape | None = None) -> Tensor:
    """Zeros, with the values of `max_pool2d` at its indices."""
def max_unpool3d(input: Tensor, indices: Tensor, kernel_size: Sizes, stride: Sizes | None = None, padding: Sizes = 0, output_size: Shape | None = None) -> Tensor:
    """Zeros, with the values of `max_pool3d` at its indices."""

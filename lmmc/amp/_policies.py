"""The dtype in which autocast runs each op, on each kind of device.

An op that is not listed runs as it is called. Where PyTorch casts an op's operands to the widest
of them, most of lmmc's promote by themselves.
"""

from enum import Enum
from itertools import combinations
from typing import Any


class Policy(Enum):
    LOWER = "the half type that autocast was given"
    FLOAT32 = "float32"
    WIDEST = "float32, if the operands' dtypes differ"


# Names as `name_of` gives them.
PRODUCTS = """addbmm addmm baddbmm bmm conv1d conv2d conv3d conv_tbc conv_transpose1d
    conv_transpose2d conv_transpose3d einsum linalg.matmul linalg.multi_dot linalg.vecdot linear
    matmul mm prelu scaled_dot_product_attention"""
LOSSES = """binary_cross_entropy binary_cross_entropy_with_logits cosine_embedding_loss
    cross_entropy hinge_embedding_loss huber_loss kl_div l1_loss margin_ranking_loss mse_loss
    multi_margin_loss multilabel_margin_loss nll_loss poisson_nll_loss smooth_l1_loss
    soft_margin_loss triplet_margin_loss"""


def table(lower: str, float32: str, widest: str) -> dict[str, Policy]:
    lower, float32 = f"{PRODUCTS} {lower}", f"{LOSSES} {float32}"
    lists = {Policy.LOWER: lower, Policy.FLOAT32: float32, Policy.WIDEST: widest}
    return {name: policy for policy, names in lists.items() for name in names.split()}


ON_CPU = table(
    lower="tensordot",
    float32="""adaptive_avg_pool3d adaptive_max_pool3d avg_pool3d cdist cholesky cholesky_inverse
    cholesky_solve ctc_loss fft.fft fft.fft2 fft.fftn fft.hfft fft.ifft fft.ifft2 fft.ifftn
    fft.ihfft fft.irfft fft.irfft2 fft.irfftn fft.rfft fft.rfft2 fft.rfftn fractional_max_pool2d
    fractional_max_pool3d geqrf grid_sample grid_sampler inverse linalg.cholesky linalg.cholesky_ex
    linalg.cond linalg.eig linalg.eigh linalg.eigvals linalg.eigvalsh linalg.householder_product
    linalg.inv linalg.inv_ex linalg.lstsq linalg.matrix_power linalg.matrix_rank linalg.qr
    linalg.solve linalg.svd linalg.svdvals linalg.tensorinv linalg.tensorsolve lp_pool3d lu lu_solve
    matrix_power max_pool3d max_unpool1d max_unpool2d max_unpool3d nanquantile orgqr ormqr
    pad.reflect pad.replicate pinverse polar prod qr quantile stft svd trace triangular_solve
    view_as_complex""",
    widest="index_copy",
)
ON_GPU = table(
    lower="addmv addr einsum.outer inner mv",
    float32="""acos asin cdist cosh cosine_similarity cumprod cumsum dist erfinv exp expm1
    group_norm interpolate layer_norm linalg.matrix_norm linalg.norm linalg.vector_norm log log10
    log1p log2 log_softmax logsumexp norm normalize pdist pow prod reciprocal renorm rms_norm rsqrt
    sinh softmax softmin softplus sum tan""",
    widest="bilinear grid_sample grid_sampler index_put scatter_add",
)
POLICIES = {"cpu": ON_CPU, "cuda": ON_GPU, "opencl": ON_GPU}
LISTED = ON_CPU.keys() | ON_GPU.keys()


def contracts(arguments: tuple[Any, ...]) -> bool:
    """Whether an einsum sums over an axis that two of its operands share."""
    if isinstance(arguments[0], str):
        inputs, _, output = arguments[0].partition("->")
        axes: list[Any] = [x for term in inputs.split(",") for x in set(term) if x.isalpha()]
        return any(axes.count(axis) > 1 and axis not in output for axis in axes)
    terms = [
        {x for x in term if type(x) is int} for term in arguments if type(term) in (list, tuple)
    ]
    kept = terms.pop() if terms and len(arguments) % 2 else set()
    return any((a & b) - kept for a, b in combinations(terms, 2))


def name_of(module: str, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> str:
    """An op's name, with its module or its form where that decides the policy."""
    if module in ("lmmc.linalg", "lmmc.fft"):
        return f"{module.removeprefix('lmmc.')}.{name}"
    if name == "pad":
        mode = arguments[2] if len(arguments) > 2 else options.get("mode")
        return f"pad.{mode}" if isinstance(mode, str) else name
    if name == "einsum" and arguments:
        return name if contracts(arguments) else "einsum.outer"
    return name

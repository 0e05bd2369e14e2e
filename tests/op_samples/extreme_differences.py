"""Where the answer that tests/extremes_referee.py works out is not the op's."""

from . import fft, linalg, products
from .table import ROWS, extremes_differ, functional

ENDS = "inf minus_inf"
INTEGERS = "past_2_24 past_2_53"


def names_in(module):
    return " ".join({row.name for row in ROWS if row.calls.__module__ == module.__name__})


def layers(names):
    return " ".join(functional(names))


def is_loud(fault):
    return not fault.is_silent


LINALG, TRANSFORMS = names_in(linalg), names_in(fft)
CONVOLUTIONS = "conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d conv_tbc"
PRODUCTS = f"{names_in(products)} {layers(f'linear affine_grid {CONVOLUTIONS}')}"

# The answer depends on the dtype, or the elements are not quantities.
extremes_differ("byte char short int long", "they saturate")
extremes_differ("bincount repeat_interleave nn.functional.one_hot", "they are sizes", INTEGERS)
extremes_differ("isfinite isinf isneginf isposinf frexp nan_to_num", "inf is no limit", ENDS)
extremes_differ("frac fmod remainder", "they have no limit", ENDS)
extremes_differ("sin cos tan sinc", "float64 cannot hold the argument", "past_2_53")
extremes_differ("nn.functional.rms_norm", "its default eps is the dtype's", "slight small")
extremes_differ(
    "polygamma",
    "far below zero, PyTorch takes a step for each integer",
    "large huge greatest constant_far large64 greatest64 minus_inf",
)
extremes_differ(
    "linalg.householder_product orgqr ormqr linalg.lu_solve lu_solve linalg.ldl_solve",
    "packed factors that are moved are factors no longer",
)
extremes_differ(
    LINALG, "the matrix is singular, or all but", "far constant constant_far",
    lambda fault: fault.kind != "result" or is_loud(fault),
)  # fmt: skip
extremes_differ("linalg.matrix_rank linalg.lstsq", "the rank is the dtype's", "far")

# As docs/python.md says under "Accuracy".
extremes_differ(
    f"{PRODUCTS} {LINALG} {TRANSFORMS} {layers('scaled_dot_product_attention')}",
    "the magnitudes of the terms in a sum of products must add up to a number",
    "greatest greatest64",
    is_loud,
)
extremes_differ(
    f"{PRODUCTS} {LINALG} {TRANSFORMS} cov corrcoef cosine_similarity renorm "
    + layers("layer_norm rms_norm normalize scaled_dot_product_attention"),
    "an infinity makes NaN of what it is mixed with",
    ENDS,
    is_loud,
)
extremes_differ(
    f"{PRODUCTS} {LINALG} {TRANSFORMS} cov corrcoef",
    "in a matrix product, zero times infinity is NaN",
    when=lambda fault: fault.kind == "masked" and is_loud(fault),
)

extremes_differ(
    f"softmax log_softmax {layers('softmax log_softmax softmin')}",
    "a line of nothing but -inf has no limit",
    ENDS,
    lambda fault: fault.kind == "result" and is_loud(fault),
)
extremes_differ("nn.functional.nll_loss", "infinite weights have no mean", ENDS, is_loud)
extremes_differ(
    "logcumsumexp",
    "PyTorch adds the logarithm of the incoming gradient to the elements, which lose it",
    "large huge greatest large64 greatest64",
    lambda fault: fault.kind == "gradient" and fault.is_silent,
)


def is_gradient(fault):
    return fault.kind == "gradient"


def holds_zero(fault):
    return fault.text.startswith(("holds 0 ", "holds 0.0 ", "holds 0j "))


LOSSES = layers("cross_entropy mse_loss l1_loss binary_cross_entropy_with_logits")
extremes_differ(
    "cdist", "differences that round alike tie for the greatest", "constant_far", is_gradient
)
extremes_differ("renorm", "magnitudes that round alike tie for the greatest", "far", is_gradient)
extremes_differ(
    "cov nn.functional.mse_loss",
    "the result underflows, and the gradient of a weight is made of it",
    "small small64",
    lambda fault: is_gradient(fault) and holds_zero(fault),
)
extremes_differ(
    layers("cross_entropy binary_cross_entropy_with_logits"),
    "the logarithm of a chance overflows, or its product with a target does",
    "greatest greatest64",
    is_loud,
)
extremes_differ(
    f"{LOSSES} gradient",
    "a weight or a coordinate must be finite",
    ENDS,
    lambda fault: fault.kind == "result" and is_loud(fault),
)
extremes_differ(
    "gradient", "PyTorch's weights do not sum to 0", "constant constant_far", holds_zero
)
extremes_differ(
    "gradient",
    "the gradient of a coordinate passes through a slope over a width",
    "small greatest greatest64",
    lambda fault: is_gradient(fault) and is_loud(fault),
)
extremes_differ("histc", "PyTorch rounds a tiny negative number up to the edge 0", "small small64")
extremes_differ("histc histogram histogramdd", "infinity is in no range", ENDS, is_loud)
extremes_differ(
    "histogram",
    "around one large value, PyTorch's edges coincide",
    "large huge greatest large64 greatest64",
    lambda fault: fault.text.startswith("holds 0.0 for 1.0,"),
)
extremes_differ(
    "linalg.eig", "a residual is all rounding error", when=lambda fault: " for 0j," in fault.text
)
extremes_differ(
    "linalg.svd svd", "the gradient of U^H U is all rounding error", "slight", is_gradient
)
extremes_differ(
    "linalg.solve_ex",
    "the matrix is singular in float32",
    "far",
    lambda fault: " for 0.0," in fault.text,
)
extremes_differ("linalg.lstsq", "the rank is 0 beside a solution of NaN", ENDS, holds_zero)
extremes_differ("lu", "infinities tie for a pivot, so the rows come in another order", ENDS)
extremes_differ(
    "norm", "the nuclear norm has a kink at a singular matrix", "constant_far", is_gradient
)
extremes_differ(
    "logsumexp",
    "the logarithm of a complex sum near 1 has the error of its terms",
    "slight",
    lambda fault: fault.kind == "result" and fault.is_silent and "j)" in fault.text,
)

ATTENTION = layers("scaled_dot_product_attention")
extremes_differ(ATTENTION, "scores that round alike share the weight", "far", is_gradient)
extremes_differ(
    ATTENTION,
    "a score is rounded to the dtype once its mask is added",
    "constant_far",
    lambda fault: fault.kind == "result" and fault.is_silent,
)
extremes_differ(ATTENTION, "a score of -inf hides its key, even the only one", ENDS, holds_zero)


extremes_differ("lcm", "it wraps, and PyTorch then drops the sign", "past_2_53")
extremes_differ("igammac", "PyTorch loses Euler's constant beside a tiny shape", "small small64")
extremes_differ(
    "logaddexp",
    "the difference of two phases overflows",
    "greatest",
    lambda fault: is_gradient(fault) and "nanj" in fault.text,
)
extremes_differ(
    "index_add cumulative_trapezoid",
    "a running total in float64 has nothing wider to go to",
    "greatest64",
    is_loud,
)

"""Where the gradients of the dense ops differ from PyTorch's, or from finite differences."""

import warnings

from .table import gradient_differs


def has_ties(x, *_, **__):
    return x.unique().numel() < x.numel()


def has_a_zero(x, *_, **__):
    return (x == 0).any()


def is_empty(x, /, *_, **__):
    return x.numel() == 0


def writes_a_place_twice(input, dim, index, *values, reduce=None, **_):
    places = index.sort(dim).values if -index.ndim <= dim < index.ndim else index.view(-1)[:0]
    return reduce is None and places.numel() and (places.diff(dim=dim) == 0).any()


def has_no_freedom(x, *arguments, **options):
    with warnings.catch_warnings(action="ignore"):
        return not x.var(*arguments, **options).isfinite().all()


# There is no gradient.
gradient_differs("histc histogram histogramdd", "nor has PyTorch one", skips="refused")
gradient_differs("apply_ map_ map2_ set_", "nor has PyTorch one", skips="refused")
gradient_differs("igamma igammac", "nor has PyTorch one for the shape", skips="first")
gradient_differs("linspace logspace", "the ends are read as numbers", skips="refused")
gradient_differs("resize_ resize_as_", "they raise, unless nothing changes", skips="all")

# Finite differences do not apply.
gradient_differs("tensor", "it makes a new leaf", skips="slopes")
gradient_differs("sign sgn", "they jump at zero", has_a_zero, skips="slopes")
gradient_differs("cosine_similarity", "eps is less than the step", has_a_zero, skips="slopes")
gradient_differs(
    "nextafter",
    "as in PyTorch, it is zero at a tie",
    lambda a, b: a.shape == b.shape and (a == b).any(),
    skips="slopes",
)

# lmmc chooses otherwise.
gradient_differs(
    "sort argsort msort topk kthvalue median nanmedian mode quantile nanquantile",
    "among equal elements, the gradient goes to the one that a stable sort picks",
    has_ties,
)
gradient_differs("eq ne lt le gt ge", "in place, a comparison with a tensor is still constant")
gradient_differs("trapezoid", "an empty input still requires grad", is_empty)
gradient_differs("vander", "a column of ones still requires grad", lambda x, N=2, *_, **__: N == 1)
gradient_differs("logsumexp", "an empty sum has no logarithm", is_empty, skips="second")
gradient_differs(
    "logit",
    "outside its domain the slope is NaN, which only a gradient of zero hides",
    lambda x, eps=None: eps in (None, -1) and ((x < 0) | (x > 1)).any(),
    skips="second",
)
gradient_differs(
    "xlogy",
    "outside its domain the slope is NaN, which only a gradient of zero hides",
    lambda x, y: hasattr(y, "shape") and (y < 0).any(),
    skips="second",
)
gradient_differs("var std var_mean std_mean", "the result is not finite", has_no_freedom)
gradient_differs(
    "digamma", "its slope at a pole is infinite", lambda x: ((x <= 0) & (x == x.round())).any()
)

# PyTorch's gradient is not the derivative.
gradient_differs("scatter", "it also gives one to overwritten values", writes_a_place_twice)
gradient_differs(
    "scatter_reduce index_reduce",
    "it counts an element that is not included among the ties",
    lambda input, dim, index, src, reduce, include_self=True: (
        reduce in ("amin", "amax")
        and not include_self
        and (input.view(-1, 1) == src.view(-1)).any()
    ),
)
gradient_differs(
    "scatter_reduce",
    "it refuses complex numbers, except in place, where it does not conjugate",
    lambda input, *_, **__: input.is_complex(),
)
gradient_differs("logical_not logical_and logical_or logical_xor", "in place, it passes one on")
gradient_differs("as_strided_scatter", "it gives the input the gradient of src")
gradient_differs("polar", "it takes the magnitude as positive", lambda abs, angle: (abs <= 0).any())
gradient_differs(
    "block_diag", "it misplaces what follows an empty block", lambda *xs: any(map(is_empty, xs))
)
gradient_differs(
    "ldexp", "it takes a negative power of 2 as an integer", lambda x, n: n.dtype != x.dtype
)
gradient_differs(
    "cosine_similarity",
    "it differentiates a norm that eps has replaced",
    lambda x1, x2, dim=1, eps=0: eps > 1,
)
gradient_differs(
    "gradient",
    "it weighs by integer coordinates in float32",
    lambda x, spacing=None, **_: (
        isinstance(spacing, list) and str(getattr(spacing[0], "dtype", "")) == "torch.int64"
    ),
)


def is_below_equal_bounds(x, min=None, max=None):
    are_tensors = hasattr(min, "dtype") and hasattr(max, "dtype")
    return are_tensors and not x.is_complex() and ((x < min) & (min == max)).any()


gradient_differs("clamp", "PyTorch gives neither bound the gradient", is_below_equal_bounds)

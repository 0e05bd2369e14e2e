"""The losses of nn.functional that are less common than those in nn.py."""

from .extreme_differences import ENDS, holds_zero, is_gradient, is_loud, layers
from .table import FLOATS, call, differs, extremes_differ, functional, gradient_differs, samples

# Each reduction, each with a shape of its own.
CASES = [((3, 4), {"reduction": "none"}), ((5,), {}), ((2, 3), {"reduction": "sum"})]


def signs(make, *shape):
    return make.of(make.rng.choice([-1, 1], shape), "int64")


@samples(*functional("huber_loss smooth_l1_loss"), dtypes=FLOATS, slack=2)
def _(make):
    for shape, options in [*CASES, ((0,), {})]:
        yield call(make(*shape, low=-2, high=2), make(*shape, low=-2, high=2), **options)
    yield call(make(3), make(4))
    yield call(make(3), make(3), reduction="most")


@samples(*functional("huber_loss"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    yield call(make(3, 4), make(3, 4), delta=5.0, weight=make(3, 4, low=1, high=2))
    yield call(make(3), make(3), weight=make(4))
    yield call(make(3), make(3), delta=0.0)


@samples(*functional("smooth_l1_loss"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    for beta in (5.0, 0.0, -1.0):
        yield call(make(3, 4), make(3, 4), reduce=False, beta=beta)


@samples(*functional("binary_cross_entropy"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    def chances(*shape):
        return make(*shape, low=0.05, high=0.95)

    for shape, options in CASES:
        yield call(chances(*shape), chances(*shape), **options)
    yield call(chances(3, 4), chances(3, 4), make(4, low=0, high=2))
    yield call(chances(3, 4), chances(4))
    yield call(make.of([1.5]), chances(1))
    yield call(chances(1), make.of([-1]))


@samples(*functional("kl_div"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    for shape, options in [*CASES, ((3, 4), {"reduction": "batchmean"})]:
        yield call(make(*shape), make(*shape, low=0.1, high=1), **options)
    yield call(make(3, 4), make(4, low=-3, high=0), reduction="batchmean", log_target=True)
    yield call(make(3), make(4))


@samples(*functional("poisson_nll_loss"), dtypes=FLOATS, finite=True, slack=4)
def _(make):
    for shape, options in CASES:
        yield call(make(*shape, low=-2, high=2), make(*shape, low=0), **options)
    yield call(make(3, 4, low=1), make(3, 4, low=0, high=4), False, True, eps=0.5, reduce=False)


@samples(*functional("gaussian_nll_loss"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    for shape, options in CASES:
        yield call(make(*shape), make(*shape), make(*shape, low=1), **options)
    for variance in (make(3, low=1), make(3, 1, low=1), 2.0, make(4, low=1), make.of([1, -1, 1])):
        yield call(make(3, 4), make(3, 4), variance, full=True)
    yield call(make(4), make(4), make.of([0.5, 1, 3, 4]), eps=2.0)


gradient_differs(
    layers("gaussian_nll_loss"),
    "the gradient passes straight through the floor under var",
    lambda *_, eps=0, **__: eps > 0,
    skips="slopes",
)


@samples(*functional("hinge_embedding_loss soft_margin_loss"), dtypes=FLOATS, slack=2)
def _(make):
    for shape, options in CASES:
        yield call(make(*shape), signs(make, *shape), **options)
    yield call(make(3, 4), signs(make, 4), size_average=False)
    yield call(make(3), signs(make, 4))


@samples(*functional("margin_ranking_loss"), dtypes=FLOATS, slack=2)
def _(make):
    for shape, options in CASES:
        yield call(make(*shape), make(*shape), signs(make, *shape), 1.5, **options)
    yield call(make(3, 1), make(3, 1), signs(make, 3))


@samples(*functional("cosine_embedding_loss"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    for shape, options in CASES:
        yield call(make(*shape), make(*shape), signs(make, *shape[:-1]), -0.25, **options)
    yield call(make(3, 4), make(3, 4), signs(make, 3, 1))


@samples(*functional("multilabel_soft_margin_loss"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    for shape, options in CASES:
        yield call(make(*shape), make.indices(2, *shape), **options)
    yield call(make(2, 3, 4), make(2, 3, 4, low=0, high=1), make(4, low=0), reduction="none")


@samples(*functional("multi_margin_loss"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    for shape, options in [*CASES, ((0, 3), {"reduction": "none"})]:
        yield call(make(*shape), make.indices(3, *shape[:-1]), **options)
    yield call(make(3, 4), make.indices(4, 3), 2, 2.5, make.of([0.5, 1, 2, 3]))
    yield call(make(4), make.indices(4, 1), reduction="none")
    yield call(make(3, 4), make.indices(4, 3), p=3)
    yield call(make(3, 4), make.indices(4, 2))
    yield call(make(1, 4), make.of([4], "int64"))
    yield call(make(1, 4), make.of([-1], "int64"))


@samples(*functional("multilabel_margin_loss"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    labels = make.of([[3, 0, -1, 1], [2, 2, 1, -1], [-1, 0, 1, 2], [0, 1, 2, 3]], "int64")
    for _, options in CASES:
        yield call(make(4, 4), labels, **options)
    yield call(make(3), make.of([1, -1, 0], "int64"), reduction="none")
    yield call(make(2), make.of([2, -1], "int64"))
    yield call(make(4), labels)


@samples(
    *functional("triplet_margin_loss triplet_margin_with_distance_loss"),
    dtypes=FLOATS,
    finite=True,
    slack=2,
)
def _(make):
    for shape, options in CASES:
        yield call(make(*shape), make(*shape), make(*shape), margin=5.0, swap=True, **options)
    yield call(make(3, 4), make(3, 4), make(1, 4))
    yield call(make(3, 4), make(3, 4), make(4))
    yield call(make(4), make(4), make(4), margin=0.0)


@samples(*functional("triplet_margin_loss"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    yield call(make(3, 4), make(3, 4), make(3, 4), 4.0, 1, 0.5)


@samples(*functional("triplet_margin_with_distance_loss"), dtypes=FLOATS, finite=True, slack=2)
def _(make):
    yield call(make(3), make(3), make(3), distance_function=lambda a, b: (a - b).abs())


@samples(*functional("ctc_loss"), dtypes=["float32", "float64"], finite=True, slack=2)
def _(make):
    def logs(*shape):
        return make(*shape, low=-3, high=0)

    def whole(values):
        return make.of(values, "int64")

    padded, lengths = whole([[1, 1, 2], [2, 3, 3], [3, 3, 3]]), whole([3, 1, 0])
    for _, options in CASES:
        yield call(logs(5, 3, 4), padded, whole([5, 3, 2]), lengths, **options)
    yield call(logs(4, 2, 4), whole([0, 0, 1, 2]), (3, 4), (3, 1), 3, zero_infinity=True)
    yield call(logs(4, 3), whole([1, 2]), whole(4), whole(2), reduction="none")
    yield call(logs(2, 1, 3), whole([[1, 2, 1, 2]]), [2], [4])
    yield call(logs(5, 3, 4), padded, whole([6, 3, 2]), lengths)
    yield call(logs(5, 3, 4), padded, whole([5, 3]), lengths)
    yield call(logs(5, 3, 4), padded, whole([5, 3, 2]), whole([4, 1, 0]))
    yield call(logs(5, 3, 4), padded, whole([5, 3, 2]), lengths, blank=4)
    yield call(logs(4, 2, 4), whole([1, 2, 3]), (4, 4), (1, 1))


gradient_differs(layers("ctc_loss"), "PyTorch's is the derivative only after log_softmax")


@samples(*functional("linear_cross_entropy"), dtypes=FLOATS, finite=True, slack=8)
def _(make):
    def small(*shape):
        return make(*shape, low=-1, high=1)

    yield call(small(3, 5), small(4, 5), make.indices(4, 3), ignore_index=1, label_smoothing=0.25)
    yield call(small(3, 5), small(4, 2, 5), make.indices(4, 3, 2), linear_bias=small(4, 2))
    yield call(small(5), small(4, 5), make(4, low=0, high=1), reduction="sum")
    yield call(small(3, 5), small(4, 6), make.indices(4, 3))


differs(
    layers("linear_cross_entropy"),
    "lmmc has no chunked form",
    lambda *_, options=None, **__: options is not None,
)

TRIPLETS = "triplet_margin_loss triplet_margin_with_distance_loss"
extremes_differ(
    layers(f"huber_loss smooth_l1_loss gaussian_nll_loss poisson_nll_loss {TRIPLETS}"),
    "a term overflows, though the loss would not",
    "greatest greatest64",
    is_loud,
)
extremes_differ(
    layers("cosine_embedding_loss ctc_loss"),
    "an infinity makes NaN of what it is mixed with",
    ENDS,
    is_loud,
)
extremes_differ(
    layers("binary_cross_entropy"),
    "PyTorch's bound on the slope also flattens the slope of log(1 - input)",
    "small small64",
    is_gradient,
)
extremes_differ(
    layers("cosine_embedding_loss"), "1 - cosine has the cosine's error", "constant", holds_zero
)
extremes_differ(
    layers(TRIPLETS),
    "PyTorch loses the margin beside two equal distances",
    "large huge greatest large64 greatest64",
    lambda fault: " for 0.0," in fault.text,
)
extremes_differ(
    layers(TRIPLETS),
    "the distances are rounded before they are subtracted",
    "far",
    lambda fault: fault.kind == "result" and fault.is_silent,
)

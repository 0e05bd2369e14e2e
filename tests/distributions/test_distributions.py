"""Distributions, against PyTorch's and SciPy's, and at their edges."""

import itertools
import math
import pickle

import pytest
import scipy.special

import lmmc
from lmmc.distributions import (
    Bernoulli,
    Categorical,
    Distribution,
    Independent,
    Normal,
    Uniform,
    kl_divergence,
    register_kl,
)
from lmmc.testing import assert_close

# `a` has the shape (2, 3), `b` has (3,), and both lie in (0, 1).
KINDS = [
    "Normal(a, b)",
    "Normal(0.5, a)",
    "Uniform(-a, b)",
    "Uniform(-1, a + 1)",
    "Bernoulli(a)",
    "Bernoulli(logits=a + b * 4 - 2)",
    "Categorical(a)",
    "Categorical(logits=b * 3)",
    "Independent(Normal(a, b), 1)",
    "Independent(Bernoulli(a), 2)",
]
FACTS = """d.mean d.mode d.variance d.stddev d.entropy() d.perplexity() d.log_prob(x) d.cdf(x)
d.icdf(a) d.probs d.logits d.enumerate_support() d.enumerate_support(False) d.log_prob(x[0])
d.expand((4,*d.batch_shape)).entropy() d.sample((4,1))*0 d.rsample((0,))
d.support.check(x-0.5)""".split()


def names_in(library):
    a = library.tensor([[0.2, 0.5, 0.9], [0.05, 0.6, 0.3]], dtype=library.float64)
    b = library.tensor([0.7, 0.1, 0.4], dtype=library.float64)
    kinds = {name: getattr(library.distributions, name) for name in lmmc.distributions.__all__}
    return kinds | {"a": a.requires_grad_(), "b": b.requires_grad_()}


def outcome(library, text, names):
    """The value and its gradients, or None if there is no such thing."""
    try:
        value = eval(text, names)
    except (NotImplementedError, AttributeError):
        return None
    total = value.sin().sum() + 0 * names["a"].sum() + 0 * names["b"].sum()
    slopes = library.autograd.grad(total, (names["a"], names["b"]), retain_graph=True)
    found = [value, *slopes] if value.isfinite().all() else [value]
    return [lmmc.from_dlpack(x.detach()) for x in found]


@pytest.mark.parametrize("text", KINDS)
def test_against_pytorch(torch, text):
    lmmc.manual_seed(0)
    ours, theirs = names_in(lmmc), names_in(torch)
    ours["d"], theirs["d"] = eval(text, ours), eval(text, theirs)
    ours["x"] = ours["d"].sample((5,))
    theirs["x"] = torch.from_dlpack(ours["x"])
    assert repr(ours["d"]) == repr(theirs["d"]).replace("torch", "lmmc")
    for fact in FACTS:
        if not text.startswith("Categorical") or fact not in ("d.mean", "d.variance", "d.stddev"):
            expected = outcome(torch, fact, theirs)
            assert_close(outcome(lmmc, fact, ours), expected, equal_nan=True, msg=fact)


def test_divergences_against_pytorch(torch):
    for p, q in itertools.product(KINDS, repeat=2):
        if p[0] == q[0] != "I" or p == q or {p[0], q[0]} == {"N", "U"}:
            text = f"kl_divergence({p}, {q})"
            ours, theirs = (outcome(each, text, names_in(each)) for each in (lmmc, torch))
            assert_close(ours, theirs, msg=text)


@pytest.mark.any_device
@pytest.mark.parametrize("text", KINDS)
def test_draws_follow_the_density(text):
    lmmc.manual_seed(0)
    d = eval(text, names_in(lmmc))
    x = d.sample((4000,))
    assert x.shape == (4000, *d.batch_shape, *d.event_shape) and not x.requires_grad
    assert_close(-d.log_prob(x).mean(0), d.entropy(), rtol=0, atol=0.08)
    if isinstance(d, Categorical):
        assert_close(lmmc.nn.functional.one_hot(x, 3).double().mean(0), d.probs, rtol=0, atol=0.03)
    else:
        assert_close([x.mean(0), x.std(0)], [d.mean, d.stddev], rtol=0, atol=0.04)


@pytest.mark.parametrize("text", KINDS)
def test_on_meta_and_compiled(text):
    names = names_in(lmmc)
    a, b = names["a"], names["b"]
    make = eval(f"lambda a, b: {text}", names)

    def score(a, b):
        d = make(a, b)
        return d.log_prob(d.sample((2,))) + d.entropy() + kl_divergence(d, d)

    lmmc.manual_seed(0)
    expected = score(a, b)
    assert score(a.to("meta"), b.to("meta")).shape == expected.shape
    (compiled := lmmc.compile(score)).graph(a, b)
    lmmc.manual_seed(0)
    assert compiled(a, b).equal(expected)
    assert (
        pickle.loads(pickle.dumps(make(a.detach(), b.detach())))
        .entropy()
        .equal(make(a, b).entropy())
    )


def test_rsample_has_gradients():
    loc, scale = (lmmc.tensor(x, requires_grad=True) for x in (1.0, 2.0))
    x = Normal(loc, scale).rsample()
    assert_close(lmmc.autograd.grad(x, (loc, scale)), (lmmc.tensor(1.0), (x - 1) / 2))
    x = Uniform(loc, scale).rsample()
    assert_close(lmmc.autograd.grad(x, (loc, scale)), (2 - x, x - 1))


@pytest.mark.parametrize(
    ("dtype", "least", "rtol"), [(lmmc.float32, -37, 2e-5), (lmmc.float64, -300, 1e-12)]
)
def test_the_normals_tails_are_accurate(dtype, least, rtol):
    d = Normal(lmmc.zeros((), dtype=dtype), 1)
    p = lmmc.cat([lmmc.logspace(least, -1, 40, dtype=dtype), lmmc.linspace(0, 1, 41, dtype=dtype)])
    z = lmmc.tensor(scipy.special.ndtri(p.double().numpy()), dtype=dtype)
    assert_close(d.icdf(p), z, rtol=rtol, atol=0)
    assert_close(d.cdf(z), p, rtol=rtol * 2, atol=0)
    assert d.icdf(lmmc.tensor([-0.1, 1.1, math.nan])).isnan().all()


def test_what_is_impossible_has_no_effect():
    logits = lmmc.tensor([0.0, -math.inf, 1.0], requires_grad=True)
    kept = logits[::2].detach().requires_grad_()
    for measure in (
        Categorical.entropy,
        lambda d: kl_divergence(d, Categorical(logits=d.logits * 2)),
    ):
        masked, plain = measure(Categorical(logits=logits)), measure(Categorical(logits=kept))
        (slope,), (expected,) = lmmc.autograd.grad(masked, logits), lmmc.autograd.grad(plain, kept)
        assert_close([masked, slope[::2], slope[1].item()], [plain, expected, 0.0])
    for d in (
        Bernoulli(lmmc.tensor([0.0, 1.0])),
        Bernoulli(logits=lmmc.tensor([-math.inf, math.inf])),
    ):
        assert d.log_prob(lmmc.tensor([[0], [1]])).tolist() == [[0, -math.inf], [-math.inf, 0]]
        assert d.entropy().tolist() == kl_divergence(d, d).tolist() == [0, 0]
    assert Categorical(lmmc.tensor([1e-20, 1])).log_prob(lmmc.tensor(0)) == pytest.approx(
        -20 * math.log(10)
    )


def test_a_zero_probability_leaves_gradients_finite():
    probs = lmmc.tensor([0.25, 0, 0.75], requires_grad=True)
    d = Categorical(probs)
    (d.log_prob(lmmc.tensor(0)) + d.entropy() + Bernoulli(probs).entropy().sum()).backward()
    assert probs.grad.isfinite().all()


def test_a_draw_leaves_later_gradients_intact():
    logits = lmmc.zeros(2, requires_grad=True)
    d = Categorical(logits=logits)
    with lmmc.no_grad():
        d.sample()
    assert d.probs.requires_grad


def test_a_uniform_draw_is_never_its_upper_bound():
    d = Uniform(lmmc.tensor(256.0, dtype=lmmc.bfloat16), 260)
    assert d.log_prob(d.sample((100,))).isfinite().all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Normal(a, -b{})", "scale must be positive"),
        ("Normal(a * float('nan'), b{})", "loc must be a number"),
        ("Uniform(a, a{})", "low must be below high"),
        ("Uniform(0, 1{}).log_prob(a + 1)", "a value must be between"),
        ("Bernoulli(a + 1{})", r"probs must be in \[0, 1\]"),
        ("Bernoulli(a{}).log_prob(a)", "a value must be 0 or 1"),
        ("Categorical(-a{})", "probs must be at least 0"),
        ("Categorical(a * 0{})", "positive sum"),
        ("Categorical(b{}).log_prob(a)", "a value must be whole"),
    ],
)
def test_validation(text, message):
    with pytest.raises(ValueError, match=message):
        eval(text.format(""), names_in(lmmc))
    eval(text.format(", validate_args=False"), names_in(lmmc))


def test_shapes_that_do_not_fit():
    d = Normal(lmmc.zeros(3), 1)
    for attempt in (
        lambda: d.log_prob(lmmc.ones(2)),
        lambda: d.expand([2]),
        lambda: Independent(d, 2),
    ):
        with pytest.raises(ValueError, match="^(Normal|Independent)"):
            attempt()


def test_a_users_distribution():
    class Point(Distribution):
        arg_constraints = {"at": lmmc.distributions.constraints.positive}

        def __init__(self, at):
            self.at = at
            super().__init__(at.shape)

        def rsample(self, sample_shape=()):
            return self.at.expand(self._extended_shape(sample_shape))

    class Standard(Normal):
        pass

    point = Point(lmmc.ones(2)).expand((3, 2))
    assert point.sample((4,)).shape == (4, 3, 2)
    with pytest.raises(NotImplementedError, match="no formula for Point and Standard"):
        kl_divergence(point, Standard(0, 1))
    register_kl(Point, Normal)(lambda p, q: p.at)
    assert kl_divergence(point, Standard(0, 1)) is point.at

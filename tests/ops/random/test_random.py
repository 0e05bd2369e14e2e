"""Random tensors, against SciPy's distributions. Every test is seeded."""

import copy
import itertools
import pickle
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import lmmc

from samples import INTEGERS, refused, threads, values_of

N = 20_001
FLOATS = [lmmc.float16, lmmc.bfloat16, lmmc.float32, lmmc.float64]
UNLIKELY = 1e-4

CONTINUOUS = {
    "rand": (lambda t, g: lmmc.rand(N, dtype=t.dtype, generator=g), stats.uniform()),
    "rand_like": (lambda t, g: lmmc.rand_like(t, generator=g), stats.uniform()),
    "randn": (lambda t, g: lmmc.randn(N, dtype=t.dtype, generator=g), stats.norm()),
    "randn_like": (lambda t, g: lmmc.randn_like(t, generator=g), stats.norm()),
    "normal": (lambda t, g: lmmc.normal(t.fill_(2), 3, generator=g), stats.norm(2, 3)),
    "normal of std": (lambda t, g: lmmc.normal(1, t.fill_(2), generator=g), stats.norm(1, 2)),
    "uniform_": (lambda t, g: t.uniform_(-2, 3, generator=g), stats.uniform(-2, 5)),
    "normal_": (lambda t, g: t.normal_(1, 2, generator=g), stats.norm(1, 2)),
    "log_normal_": (lambda t, g: t.log_normal_(1, 0.5, generator=g), stats.lognorm(0.5, 0, np.e)),
    "exponential_": (lambda t, g: t.exponential_(4, generator=g), stats.expon(0, 0.25)),
    "cauchy_": (lambda t, g: t.cauchy_(1, 2, generator=g), stats.cauchy(1, 2)),
}
DISCRETE = {
    "randint": (lambda t, g: lmmc.randint(-3, 4, (N,), generator=g), stats.randint(-3, 4)),
    "randint_like": (lambda t, g: lmmc.randint_like(t, 5, generator=g), stats.randint(0, 5)),
    "random_": (lambda t, g: t.random_(2, 9, generator=g), stats.randint(2, 9)),
    "bernoulli_": (lambda t, g: t.bernoulli_(0.3, generator=g), stats.bernoulli(0.3)),
    "bernoulli": (lambda t, g: t.fill_(0.75).bernoulli(generator=g), stats.bernoulli(0.75)),
    "geometric_": (lambda t, g: t.geometric_(0.4, generator=g), stats.geom(0.4)),
    "poisson": (lambda t, g: lmmc.poisson(t.fill_(3), g), stats.poisson(3)),
}


def seeded(seed=1):
    return lmmc.Generator().manual_seed(seed)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("name", CONTINUOUS)
def test_continuous_distributions(name, dtype):
    draw, law = CONTINUOUS[name]
    drawn = draw(lmmc.empty(2 * N, dtype=dtype)[::-2], seeded())
    assert (drawn.dtype, drawn.shape) == (dtype, (N,))
    values = values_of(drawn).astype(float)
    assert stats.kstest(values, law.cdf).pvalue > UNLIKELY
    assert stats.spearmanr(values[:-1], values[1:]).pvalue > UNLIKELY


@pytest.mark.parametrize("name", DISCRETE)
def test_discrete_distributions(name):
    draw, law = DISCRETE[name]
    values, counts = np.unique(draw(lmmc.empty(N), seeded()).numpy(), return_counts=True)
    assert law.pmf(values).sum() > 0.999
    for value, count in zip(values, counts, strict=True):
        assert stats.binomtest(count, N, law.pmf(value)).pvalue > UNLIKELY


@pytest.mark.parametrize("name", CONTINUOUS | DISCRETE)
def test_a_seed_decides_the_values_on_any_number_of_threads(name):
    draw, _ = (CONTINUOUS | DISCRETE)[name]
    with threads(1):
        alone = draw(lmmc.empty(N), seeded())
    lmmc.manual_seed(1)
    assert draw(lmmc.empty(N), None).equal(alone)
    assert not draw(lmmc.empty(N), None).equal(alone)


def test_float64_uniforms_are_numpys():
    expected = np.random.default_rng(7).random(5)
    assert lmmc.rand(5, dtype=lmmc.float64, generator=seeded(7)).tolist() == expected.tolist()


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_the_upper_end_is_never_reached(dtype):
    assert lmmc.rand(N, dtype=dtype, generator=seeded()).max() < 1
    high = 1 + 2 * lmmc.finfo(dtype).eps
    drawn = lmmc.empty(100, dtype=dtype).uniform_(1, high, generator=seeded())
    assert 1 <= drawn.min() < drawn.max() < high
    assert lmmc.empty(2, dtype=dtype).uniform_(**{"from": 3, "to": 3}).tolist() == [3, 3]


def test_complex_numbers_have_two_random_parts():
    normal = lmmc.randn(N, dtype=lmmc.complex64, generator=seeded()).numpy()
    uniform = lmmc.rand(N, dtype=lmmc.complex128, generator=seeded()).numpy()
    for part in (np.real, np.imag):
        assert stats.kstest(part(normal), stats.norm(0, 0.5**0.5).cdf).pvalue > UNLIKELY
        assert stats.kstest(part(uniform), stats.uniform().cdf).pvalue > UNLIKELY


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_span_their_dtype(dtype):
    limits, tensor = np.iinfo(dtype), lmmc.empty(3000, dtype=getattr(lmmc, dtype))
    for bounds, low in [((), 0), ((limits.min, None), limits.min)]:
        values = tensor.random_(*bounds, generator=seeded()).tolist()
        assert low <= min(values) < low + (limits.max - low) / 100
        assert max(values) > limits.max - (limits.max - low) / 100


@pytest.mark.parametrize("high", [3 * 2**30, 3 * 2**62])
def test_a_range_that_does_not_divide_a_word_is_even(high):
    values = lmmc.randint(high, (N,), dtype=lmmc.uint64, generator=seeded()).numpy()
    assert stats.chisquare(np.bincount((values % 3).astype(int))).pvalue > UNLIKELY


def test_every_permutation_is_as_likely():
    generator = seeded()
    counts = Counter(tuple(lmmc.randperm(4, generator=generator).tolist()) for _ in range(2400))
    assert sorted(counts) == list(itertools.permutations(range(4)))
    assert stats.chisquare(list(counts.values())).pvalue > UNLIKELY
    assert lmmc.randperm(0).shape == (0,)
    assert lmmc.randperm(3, out=lmmc.empty(0, dtype=lmmc.int8)).sum() == 3


def test_multinomial_follows_the_weights():
    weights = lmmc.tensor([0, 1, 2, 0, 5, 0.0])
    counts = np.bincount(weights.multinomial(N, True, generator=seeded()).numpy(), minlength=6)
    assert counts[[0, 3, 5]].sum() == 0
    assert stats.chisquare(counts[[1, 2, 4]], np.array([1, 2, 5]) * N / 8).pvalue > UNLIKELY

    rows = weights.expand(N, 6).multinomial(2, generator=seeded()).tolist()
    pairs, w = Counter(map(tuple, rows)), weights.tolist()
    assert sorted(pairs) == list(itertools.permutations([1, 2, 4], 2))
    expected = [N * w[i] / 8 * w[j] / (8 - w[i]) for i, j in pairs]
    assert stats.chisquare(list(pairs.values()), expected).pvalue > UNLIKELY


def test_shapes_and_layouts():
    like = lmmc.empty(3, 4).T
    assert lmmc.randint_like(like, 1, 2).stride() == lmmc.randn_like(like).stride() == (1, 4)
    assert lmmc.normal(lmmc.zeros(3, 1), lmmc.ones(2)).shape == (3, 2)
    assert lmmc.normal(5, 0, (2,)).tolist() == [5, 5]
    assert like.bernoulli_(lmmc.tensor([0.0, 1, 0])).tolist() == [[0, 1, 0]] * 4
    out = lmmc.empty(0, dtype=lmmc.float64)
    assert lmmc.randn(2, 3, out=out) is out and out.shape == (2, 3)
    for name in ("uniform_", "normal_", "exponential_", "random_", "bernoulli_"):
        assert [getattr(lmmc.empty(shape), name)().shape for shape in [(), (0,)]] == [(), (0,)]


def test_a_generator_can_be_saved_and_restored():
    generator = seeded(2**64 + 5)
    lmmc.rand(3, generator=generator)
    twins = [generator.clone_state(), copy.copy(generator), pickle.loads(pickle.dumps(generator))]
    expected = lmmc.rand(3, generator=generator)
    for twin in twins:
        assert twin.initial_seed() == 5
        assert lmmc.rand(3, generator=twin).equal(expected)

    assert lmmc.seed() == lmmc.initial_seed() == lmmc.default_generator.initial_seed()
    state, expected = lmmc.get_rng_state(), lmmc.rand(3)
    lmmc.set_rng_state(state)
    assert lmmc.rand(3).equal(expected)


def test_the_layout_of_a_saved_state_is_fixed():
    position = np.random.PCG64(9).state["state"]
    fields = [(1, 8), (9, 8), (position["state"], 16), (position["inc"], 16)]
    expected = b"".join(value.to_bytes(size, "little") for value, size in fields)
    assert bytes(seeded(9).get_state().tolist()) == expected


@pytest.mark.parametrize(
    ("kind", "message", "call"),
    [
        (TypeError, "Generator", lambda t: t.normal_(generator=1)),
        (TypeError, "int64", lambda t: t.long().uniform_()),
        (TypeError, "real number", lambda t: t.normal_("1")),
        (ValueError, "range", lambda t: t.uniform_(1, 0)),
        (ValueError, "range", lambda t: t.uniform_(-3e38, 3e38)),
        (ValueError, "std", lambda t: t.normal_(0, -1)),
        (ValueError, "std", lambda t: lmmc.normal(0, -t)),
        (ValueError, "lambd", lambda t: t.exponential_(0)),
        (ValueError, "between", lambda t: t.geometric_(1)),
        (ValueError, "chance", lambda t: t.bernoulli_(t + 1)),
        (ValueError, "chance", lambda t: t.bernoulli_(float("nan"))),
        (OverflowError, "cannot hold", lambda t: t.random_(2**25)),
        (OverflowError, "cannot hold", lambda t: lmmc.randperm(300, dtype=lmmc.uint8)),
        (ValueError, "rate", lambda t: lmmc.poisson(-t)),
        (ValueError, "finite", lambda t: (t / 0).multinomial(1)),
        (ValueError, "positive weights", lambda t: t.multinomial(4)),
        (ValueError, "positive weights", lambda t: (t * 0).multinomial(1, True)),
        (ValueError, "state", lambda t: lmmc.set_rng_state(t.byte())),
    ],
)
def test_refusals_change_nothing(kind, message, call):
    tensor = lmmc.ones(3)
    with refused(kind, message):
        call(tensor)
    assert tensor.tolist() == [1, 1, 1]

"""Libraries written to the standard take and give lmmc tensors, with the answers NumPy gets."""

import numpy as np
import pytest
from scipy import fft, special, stats
from scipy.cluster import hierarchy, vq

import lmmc
import lmmc.array_api as xp

rng = np.random.default_rng(0)
A, B = rng.standard_normal((2, 30, 8))


def assert_matches(ours, theirs, tolerance=1e-9):
    if isinstance(theirs, tuple):
        for our_item, their_item in zip(ours, theirs, strict=True):
            assert_matches(our_item, their_item, tolerance)
    else:
        assert isinstance(ours, lmmc.Tensor)
        assert ours.shape == np.shape(theirs)
        np.testing.assert_allclose(ours.numpy(), theirs, tolerance, tolerance)


SCIPY_CALLS = {
    "stats.describe": lambda a, b: tuple(stats.describe(a)),
    "stats.zscore": lambda a, b: stats.zscore(a, axis=1),
    "stats.skew": lambda a, b: stats.skew(a, bias=False),
    "stats.gmean": lambda a, b: stats.gmean(abs(a)),
    "stats.entropy": lambda a, b: stats.entropy(abs(a), abs(b)),
    "stats.pearsonr": lambda a, b: tuple(stats.pearsonr(a, b)),
    "stats.ttest_ind": lambda a, b: tuple(stats.ttest_ind(a, b, equal_var=False)),
    "stats.rankdata": lambda a, b: stats.rankdata(a, axis=0),
    "stats.quantile": lambda a, b: stats.quantile(a, 0.3),
    "special.logsumexp": lambda a, b: special.logsumexp(a, axis=1, b=abs(b)),
    "special.softmax": lambda a, b: special.softmax(a, axis=0),
    "special.erf": lambda a, b: special.erf(a),
    "special.gammainc": lambda a, b: special.gammainc(abs(a), abs(b)),
    "special.xlogy": lambda a, b: special.xlogy(a, abs(b)),
    "fft.fft": lambda a, b: fft.fft(a + 1j * b, axis=0),
    "fft.rfftn": lambda a, b: fft.irfftn(fft.rfftn(a, norm="ortho"), s=(30, 8), axes=(0, 1)),
    "fft.dct": lambda a, b: fft.dct(a),
    "fft.fftshift": lambda a, b: fft.fftshift(a),
    "cluster.whiten": lambda a, b: vq.whiten(a),
    "cluster.vq": lambda a, b: vq.vq(a, b[:4, :]),
    "cluster.kmeans2": lambda a, b: vq.kmeans2(a, a[:3, :], minit="matrix"),
    "cluster.linkage": lambda a, b: hierarchy.linkage(a, "ward"),
}


@pytest.mark.parametrize("name", SCIPY_CALLS)
def test_scipy(name):
    call = SCIPY_CALLS[name]
    assert_matches(call(lmmc.tensor(A), lmmc.tensor(B)), call(A, B))


@pytest.fixture(scope="module")
def digits():
    import sklearn
    from sklearn.datasets import load_digits

    images, labels = load_digits(return_X_y=True)
    with sklearn.config_context(array_api_dispatch=True):
        yield images[:, images.std(0) > 0], labels


def on_both(run, *arrays):
    return run(*map(lmmc.tensor, arrays)), run(*arrays)


@pytest.mark.peers
@pytest.mark.parametrize("solver", ["full", "covariance_eigh"])
def test_pca(digits, solver):
    from sklearn.decomposition import PCA

    def run(images):
        model = PCA(10, svd_solver=solver).fit(images)
        codes = model.transform(images)
        return codes, model.inverse_transform(codes), model.explained_variance_ratio_

    assert_matches(*on_both(run, digits[0]), 1e-7)


@pytest.mark.peers
def test_ridge(digits):
    from sklearn.linear_model import Ridge

    def run(images, labels):
        model = Ridge(alpha=2, solver="svd").fit(images, labels)
        return model.coef_, model.predict(images)

    assert_matches(*on_both(run, digits[0], digits[1].astype(float)), 1e-7)


@pytest.mark.peers
def test_linear_discriminant_analysis(digits):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    def run(images, labels):
        model = LinearDiscriminantAnalysis().fit(images, labels)
        return model.predict(images), model.predict_proba(images), abs(model.transform(images))

    assert_matches(*on_both(run, *digits), 1e-6)


@pytest.mark.peers
def test_metrics(digits):
    from sklearn import metrics

    images, labels = digits
    guesses = np.where(images[:, 20] > 3, labels, 0)

    def scores(labels, guesses):
        return [
            metrics.accuracy_score(labels, guesses),
            metrics.f1_score(labels, guesses, average="macro"),
        ]

    def errors(values, guesses):
        return [metrics.r2_score(values, guesses), metrics.mean_absolute_error(values, guesses)]

    np.testing.assert_allclose(*on_both(scores, labels, guesses), 1e-6)
    np.testing.assert_allclose(*on_both(errors, labels.astype(float), guesses.astype(float)), 1e-12)
    assert_matches(*on_both(metrics.confusion_matrix, labels, guesses))
    assert_matches(*on_both(metrics.pairwise.cosine_similarity, images[:50]))


@pytest.mark.peers
def test_einops():
    import einops
    from einops import array_api

    def run(module, a, b):
        packed, shapes = module.pack([a, b[:, 0]], "i *")
        return (
            module.rearrange(a, "(h w) (c d) -> c h (w d)", h=5, c=2),
            module.rearrange([a, b], "two i j -> j (two i)"),
            module.repeat(a, "i j -> (i 2) j 3"),
            *(module.reduce(a, "(i 3) j -> i", how) for how in ("mean", "max", "sum", "prod")),
            packed,
            *module.unpack(packed, shapes, "i *"),
        )

    assert_matches(run(array_api, xp.asarray(A), xp.asarray(B)), run(einops, A, B))

"""The kernels, on sizes that take them past one group of threads."""

import numpy as np
import pytest
from kernel_cases import CASES

import lmmc
import lmmc.nn.functional as F
from lmmc._gpu.kernels import conv, nn, quantized

from samples import EPSILON, name_of, sample, tensor_of, values_of


def results_on(device, case):
    rng = np.random.default_rng(0)

    def make(*shape, dtype="float32"):
        return tensor_of(sample(rng, shape, dtype), dtype).to(device)

    return CASES[case](make)


def check_case(gpu, case):
    pairs = zip(results_on(gpu, case), results_on("cpu", case), strict=True)
    for number, (ours, theirs) in enumerate(pairs):
        assert (ours.device, ours.dtype) == (gpu, theirs.dtype)
        expected, tolerance = values_of(theirs), 32 * EPSILON.get(name_of(theirs.dtype), 0)
        size = np.abs(expected).max()
        np.testing.assert_allclose(values_of(ours), expected, 0, tolerance * size, False, number)


@pytest.mark.parametrize("case", CASES)
def test_against_the_cpu(gpu, case):
    check_case(gpu, case)


@pytest.mark.parametrize(
    ("module", "case"), [(conv, "images"), (nn, "attention"), (quantized, "quantized")]
)
def test_work_that_is_done_in_parts(gpu, module, case, monkeypatch):
    monkeypatch.setattr(module, "SCRATCH_ELEMENTS", 1500)
    check_case(gpu, case)


def test_sums_are_wider_than_their_elements(gpu):
    tenths = lmmc.full((3_000_000,), 0.1, device=gpu)
    exact = np.float32(float(np.float32(0.1)) * len(tenths))
    zeros = lmmc.zeros(len(tenths), dtype=lmmc.int64, device=gpu)
    assert tenths.sum().item() == tenths.cumsum(0)[-1].item() == exact
    assert tenths[:1].new_zeros(1).index_add(0, zeros, tenths).item() == exact
    assert lmmc.tensor([1e16, 1, -1e16, 1] * 3000, dtype=float, device=gpu).sum().item() == 6000


@pytest.mark.parametrize("dtype", [lmmc.float32, lmmc.float64])
def test_nothing_leaves_the_range_on_the_way(gpu, dtype):
    great, tiny = lmmc.finfo(dtype).max / 4, lmmc.finfo(dtype).tiny * 4
    pattern = lmmc.tensor([3, 3, -3, -3, 1, 3, -1, -1], dtype=dtype, device=gpu)
    values = pattern.cpu().double().numpy()

    def check(result, expected):
        np.testing.assert_allclose(result.cpu().double(), expected, 8 * lmmc.finfo(dtype).eps)

    for unit in (great, tiny):
        x = pattern * unit
        check(x.sum(), 2 * unit)
        check(x.abs().mean(), 2.25 * unit)
        check(x.std(), values.std(ddof=1) * unit)
        check((x / 4).norm(), np.linalg.norm(values) / 4 * unit)
        check(F.layer_norm(x, [8], eps=0), (values - values.mean()) / values.std())
        check(F.avg_pool1d(x[None], 2)[0], values.reshape(4, 2).mean(1) * unit)
    check(pattern.new_tensor([great, great, 1 / 8 / great**0.5, 8 / great**0.5]).prod(), great)
    check((pattern + 1 / lmmc.finfo(dtype).eps).var(), values.var(ddof=1))
    keys = pattern[:, None] * great
    check(F.scaled_dot_product_attention(keys[:1], keys, keys.abs()), [[3 * great]])


def test_sixteen_axes_that_cannot_merge(gpu):
    rng = np.random.default_rng(0)
    arrays = [rng.standard_normal((2,) * 16).transpose(rng.permutation(16)) for _ in range(7)]
    result = lmmc.compile(lambda *xs: sum(xs[1:], xs[0]))(*[lmmc.tensor(x).to(gpu) for x in arrays])
    np.testing.assert_array_equal(result.cpu(), sum(arrays))

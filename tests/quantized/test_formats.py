"""What quantizing gives."""

import numpy as np
import pytest
from by_the_book import FORMATS, LARGEST, VALUES, expanded, per_weight, values_of

import lmmc

from samples import sample, tensor_of

pytestmark = pytest.mark.parametrize("format", FORMATS)

CASES = [((37, 300), 32), ((16, 64), 1), ((2, 9, 70), 7), ((601,), 290), ((18, 530), 2**62)]


def quantized(values, format, group_size=32):
    return lmmc.quantize(lmmc.tensor(np.asarray(values, "float32")), format, group_size)


@pytest.mark.parametrize(("shape", "group_size"), CASES)
def test_each_weight_takes_the_nearest_code(format, shape, group_size, isa):
    rng = np.random.default_rng(0)
    weights = sample(rng, shape, "float32") ** 3
    q = lmmc.quantize(tensor_of(weights, "float32", rng), format, group_size)
    groups = -(-shape[-1] // group_size)
    assert (q.shape, q.scales.shape, q.group_size) == (shape, (*shape[:-1], groups), group_size)
    assert q.is_quantized
    assert not q.dequantize().is_quantized
    np.testing.assert_array_equal(q.dequantize().numpy(), expanded(q))
    scaled = weights / per_weight(q.scales.numpy(), group_size, shape[-1])
    distance = np.abs(scaled - values_of(q))
    np.testing.assert_array_equal(distance, np.abs(scaled[..., None] - VALUES[format]).min(-1))
    assert distance.max() <= {"fp8": 16, "fp4": 1}.get(format, 0.5)
    bits = int(format[-1])
    assert q.nbytes == np.prod(shape[:-1]) * (-(-shape[-1] * bits // 32) * 4 + 2 * groups)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_the_result_depends_on_the_values_alone(format, dtype, isa):
    rng = np.random.default_rng(1)
    weights = sample(rng, (3, 11, 290), dtype)
    expected = quantized(weights, format).dequantize()
    assert lmmc.quantize(tensor_of(weights, dtype, rng), format).dequantize().equal(expected)


def test_the_error_on_normal_weights(format, isa):
    weights = np.random.default_rng(2).standard_normal((64, 512))
    error = (quantized(weights, format).dequantize().numpy() - weights).std()
    assert error < {"int8": 0.0056, "int4": 0.09, "fp8": 0.025, "fp4": 0.095}[format]


@pytest.mark.parametrize("scale", [2.0**-120, 0.25, 2.0**110])
def test_weights_that_the_format_holds_are_kept(format, scale, isa):
    values = VALUES[format][np.abs(VALUES[format]) <= LARGEST[format]] * scale
    np.testing.assert_array_equal(quantized(values, format, 256).dequantize().numpy(), values)


def test_a_strange_group_affects_no_other(format, isa):
    weights = np.ones((2, 7, 4), "float32")
    largest = np.finfo("float32").max
    weights[0, 0], weights[0, 1:5, 1], weights[0, 5] = 0, [np.nan, np.inf, -np.inf, 1e30], 1e-44
    weights[0, 6, :2] = largest, -largest
    q = quantized(weights.reshape(2, -1), format, 4)
    result = q.dequantize().numpy().reshape(weights.shape)
    assert q.scales[0, 0] == 0
    assert not result[0, [0, 5]].any()
    assert np.isnan(result[0, 1:4]).all()
    assert not values_of(q)[0, :16].any()
    np.testing.assert_allclose(result[0, 4], [0, 1e30, 0, 0], 0.01)
    np.testing.assert_allclose(result[0, 6], [largest, -largest, 0, 0], 0.14)
    np.testing.assert_allclose(result[1], 1, 0.01)


@pytest.mark.parametrize("shape", [(0,), (0, 5), (5, 0), (2, 0, 40)])
def test_no_weights(format, shape):
    q = quantized(np.zeros(shape), format)
    assert q.dequantize().shape == q.int_repr().shape == shape
    assert (q.nbytes, q.scales.shape) == (0, (*shape[:-1], -(-shape[-1] // 32)))


def test_bad_arguments_are_refused(format):
    weights = lmmc.ones(2, 4)
    for kind, words, arguments in [
        (ValueError, "one of int8, int4, fp8, fp4", (weights, format.upper())),
        (TypeError, "name of a format", (weights, lmmc.int8)),
        (ValueError, "at least 1, not 0", (weights, format, 0)),
        (TypeError, "float", (weights, format, 2.0)),
        (TypeError, "int32", (weights.int(), format)),
        (TypeError, "complex64", (weights.cfloat(), format)),
        (ValueError, "rank 1", (weights[0, 0], format)),
    ]:
        with pytest.raises(kind, match=f"^quantize: .*{words}"):
            lmmc.quantize(*arguments)

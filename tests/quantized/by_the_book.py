"""The quantized formats and their stored layout, in NumPy, as docs/quantization.md gives them."""

import numpy as np


def small_floats(exponent_bits, mantissa_bits):
    codes = np.arange(1 << exponent_bits + mantissa_bits)
    exponent, fraction = codes >> mantissa_bits, codes % 2**mantissa_bits / 2**mantissa_bits
    bias = 2 ** (exponent_bits - 1) - 1
    sizes = (fraction + (exponent > 0)) * 2.0 ** (np.maximum(exponent, 1) - bias)
    return np.concatenate([sizes, -sizes])


# The value of each stored code.
VALUES = {
    "int8": np.arange(256.0) - 128,
    "int4": np.arange(16.0) - 8,
    "fp8": small_floats(4, 3),
    "fp4": small_floats(2, 1),
}
FORMATS = list(VALUES)
LARGEST = {"int8": 127, "int4": 7, "fp8": 448, "fp4": 6}


def per_weight(scales, group_size, columns):
    return scales[..., np.arange(columns) // group_size]


def values_of(q):
    codes = q.int_repr().numpy()
    return codes.astype("float64") if q.format.startswith("int") else VALUES[q.format][codes]


def expanded(q):
    return values_of(q) * per_weight(q.scales.numpy(), q.group_size, q.shape[-1])


def by_rows(items, rows):
    strips = np.split(items, np.arange(16, rows, 16) * (len(items) // rows))
    return np.concatenate([strip.reshape(len(items) // rows, -1).T for strip in strips])


def from_stored(codes, scales, format, shape, group_size):
    rows, bits = int(np.prod(shape[:-1])), int(format[-1])
    words = by_rows(codes.view("<u4"), rows)
    codes = (words[..., None] >> np.arange(0, 32, bits) & 2**bits - 1).reshape(rows, -1)
    scales = (by_rows(scales, rows).astype("uint32") << 16).view("float32")
    values = VALUES[format][codes[:, : shape[-1]]]
    return (values * per_weight(scales, group_size, shape[-1])).reshape(shape)

"""Results of 32 MB or more, which bypass the cache once their memory has been written before."""

import numpy as np
import pytest

import lmmc

from samples import assert_same, random_values, threads

LARGE = 32 << 20
COLUMNS = 2001


def large_matrix(dtype, seed, result_size=None):
    rows = LARGE // (result_size or np.dtype(dtype).itemsize) // COLUMNS + 1
    return np.resize(random_values(np.random.default_rng(seed), (10_007,), dtype), (rows, COLUMNS))


def check_written_between_guards(op, operands, expected, offset):
    """The output starts `offset` elements into memory that is written already."""
    memory = lmmc.from_numpy(np.empty(offset + expected.size + 64, expected.dtype)).fill_(1)
    out = memory[offset : offset + expected.size].view(expected.shape)
    op(*map(lmmc.from_numpy, operands), out=out)
    assert_same(out, expected)
    assert (memory[:offset] == 1).all() and (memory[-64:] == 1).all()


@pytest.mark.parametrize("offset", [0, 3])
@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "complex128"])
def test_every_kind_of_operand(dtype, offset):
    a, b = large_matrix(dtype, 0), large_matrix(dtype, 1)
    for other in (b, b[0], b[:, :1].copy(), b[0, 0, ...], b[::-1, ::-1]):
        check_written_between_guards(lmmc.add, (a, other), a + other, offset)


def test_results_of_another_dtype():
    a = large_matrix("int16", 0, result_size=1)
    check_written_between_guards(lmmc.lt, (a, a[1]), a < a[1], 5)
    a = large_matrix("int16", 0, result_size=8)
    check_written_between_guards(lambda x, out: out.copy_(x), (a,), a.astype("float64"), 1)


def test_short_rows_and_gaps_between_rows():
    a = large_matrix("int32", 0)
    triples = a.reshape(-1, 3)
    check_written_between_guards(lmmc.mul, (triples, triples[1]), triples * triples[1], 1)
    wider = lmmc.ones(len(a), COLUMNS + 5, dtype=lmmc.int32)
    lmmc.neg(lmmc.from_numpy(a), out=wider[:, 5:])
    assert_same(wider, np.pad(-a, ((0, 0), (5, 0)), constant_values=1))


def test_complex_numbers_that_straddle_cache_lines():
    a = large_matrix("complex128", 0)
    memory = np.empty(2 * a.size + 1)
    start = 1 - memory.ctypes.data // 8 % 2
    out = lmmc.from_numpy(memory[start:][: 2 * a.size].view("complex128").reshape(a.shape)).zero_()
    assert_same(lmmc.neg(lmmc.from_numpy(a), out=out), -a)


@pytest.mark.parametrize("count", [1, 3])
def test_fresh_and_reused_memory_give_the_same(count):
    a = large_matrix("float32", 0)
    x, expected = lmmc.from_numpy(a), a * a[0] + a
    fused = lmmc.compile(lambda x: x * x[0] + x)
    lmmc.empty_cache()
    with threads(count):
        for _ in range(2):
            assert_same(x * x[0] + x, expected)
            assert_same(fused(x), expected)

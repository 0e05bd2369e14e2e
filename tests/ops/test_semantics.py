"""The rules on which lmmc differs from PyTorch, an example each."""

import math

import numpy as np

import lmmc

from samples import refused


def test_negative_steps():
    base = lmmc.arange(5)
    assert base[::-2].tolist() == [4, 2, 0]
    assert base[::-2].base is base


def test_inputs_are_read_first():
    a = lmmc.tensor([[1, 2, 4, 8]] * 3)
    a[:, 1:] += a[:, :-1]
    assert a.tolist() == [[1, 3, 6, 12]] * 3


def test_self_overlap_is_refused_except_by_a_fill():
    repeated = lmmc.ones(1).expand(3)
    with refused(ValueError, "overlaps itself"):
        repeated.add_(1)
    assert repeated.fill_(2).tolist() == [2, 2, 2]


def test_read_only_memory_stays_read_only():
    tensor = lmmc.from_numpy(np.frombuffer(bytes(16), "float32"))
    for view in [
        tensor,
        tensor[1:],
        tensor.view(2, 2).T,
        tensor.view(lmmc.int8),
        next(iter(tensor)),
    ]:
        assert view.readonly
        for write in [view.fill_, view.add_, view.copy_, lambda x, v=view: lmmc.add(v, x, out=v)]:
            with refused(ValueError, "read-only"):
                write(1)
    assert not tensor.clone().readonly


def test_reductions_are_accurate():
    ones = lmmc.ones(17_000_000, 2)
    assert ones.sum(0).tolist() == [17_000_000] * 2


def test_conversion_rounds_once():
    assert lmmc.tensor(1 + 2**-11 + 2**-30, dtype=lmmc.float64).half().item() == 1.0009765625


def test_float_to_integer_saturates():
    assert lmmc.tensor([math.inf, math.nan]).int().tolist() == [2147483647, 0]


def test_integer_arithmetic_wraps():
    assert (lmmc.tensor(-(2**63)) // -1).item() == -(2**63)


def test_integer_division_by_zero_raises():
    with refused(ZeroDivisionError):
        lmmc.tensor([1]) // 0


def test_a_number_never_wraps():
    small = lmmc.tensor([1], dtype=lmmc.int8)
    with refused(OverflowError):
        small + 1000
    assert small < 1000


def test_promotion_ignores_rank():
    assert (lmmc.ones(2) + lmmc.tensor(1, dtype=lmmc.float64)).dtype is lmmc.float64


def test_wide_unsigned_dtypes_are_full_dtypes():
    for dtype in (lmmc.uint16, lmmc.uint32, lmmc.uint64):
        a = lmmc.tensor([1, 2], dtype=dtype)
        assert (a + a).max().item() == 4


def test_the_floating_point_mode_is_left_alone():
    lmmc.full((100_000,), -100.0).exp()
    assert math.ulp(0) * 3 / 3 > 0

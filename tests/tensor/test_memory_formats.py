"""channels_last and channels_last_3d, and `dim_order`."""

import itertools

import numpy as np
import pytest

import lmmc

from samples import assert_same, random_array, refused

STRIDES = {lmmc.channels_last: (60, 1, 15, 3), lmmc.channels_last_3d: (360, 1, 90, 18, 3)}


@pytest.mark.parametrize("memory_format", STRIDES)
def test_whatever_takes_a_format(memory_format):
    strides, option = STRIDES[memory_format], {"memory_format": memory_format}
    array = random_array(np.random.default_rng(0), (2, 3, 4, 5, 6)[: len(strides)])
    x = lmmc.from_numpy(array)
    copies = [method(**option) for method in (x.clone, x.contiguous, x.to, x.cpu, x.float)]
    for copy in copies:
        assert_same(copy, array)
        assert copy.owns_data and copy.contiguous(**option) is copy.to(**option) is copy
    made = [lmmc.empty(x.shape, **option), lmmc.zeros_like(x, **option), x.double(**option)]
    made += [lmmc.full_like(x, 1, **option), lmmc.empty(0).resize_(x.shape, **option)]
    made += [lmmc.empty(0).resize_as_(copy, memory_format=lmmc.preserve_format)]
    made += [copy.clone(), copy + 1, lmmc.ones_like(copy)]
    for tensor in copies + made:
        assert tensor.stride() == strides
        assert tensor.is_contiguous(**option) and not tensor.is_contiguous()
        assert tensor.dim_order() == (0, *range(2, len(strides)), 1)


def test_a_format_needs_its_rank():
    x = lmmc.ones(2, 3, 4)
    assert not x.is_contiguous(memory_format=lmmc.channels_last)
    for method in (x.clone, x.contiguous, x.to, x.int):
        with refused(ValueError, "needs 4 axes"):
            method(memory_format=lmmc.channels_last)
        with refused(TypeError, "memory_format"):
            method(memory_format="channels_last")


def test_one_channel_is_in_both_formats():
    x = lmmc.ones(2, 1, 3, 4)
    assert x.contiguous(memory_format=lmmc.channels_last) is x
    assert x.dim_order() == (0, 1, 2, 3)
    assert x.dim_order(ambiguity_check=[lmmc.contiguous_format]) == (0, 1, 2, 3)
    for check in (True, [lmmc.contiguous_format, lmmc.channels_last]):
        with refused(ValueError, "several orders"):
            x.dim_order(ambiguity_check=check)


def test_dim_order_undoes_a_permutation():
    for order in itertools.permutations(range(4)):
        x = lmmc.empty(2, 3, 4, 10)[::-1, ..., ::2].permute(order)
        assert x.dim_order(ambiguity_check=True) == tuple(np.argsort(order))


def test_against_pytorch(torch):
    for shape in itertools.product([1, 2, 3], repeat=4):
        for order in itertools.permutations(range(4)):
            theirs, ours = torch.empty(shape).permute(order), lmmc.empty(shape).permute(order)
            assert ours.is_contiguous(memory_format=lmmc.channels_last) == theirs.is_contiguous(
                memory_format=torch.channels_last
            )
            assert ours.permute(ours.dim_order()).is_contiguous()
            assert 1 in shape or ours.dim_order() == theirs.dim_order()

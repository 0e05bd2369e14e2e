"""Views, against NumPy's and PyTorch's."""

import numpy as np
import pytest

import lmmc

from samples import assert_same, broadcastable_shape, random_array, random_shape, refused


def assert_view(tensor, array):
    """The same elements at the same addresses."""
    assert_same(tensor, array)
    if array.size:
        assert tensor.data_ptr() == array.ctypes.data
        for size, ours, theirs in zip(array.shape, tensor.stride(), array.strides, strict=True):
            assert size == 1 or ours * array.itemsize == theirs
    assert tensor.is_contiguous() == array.flags.c_contiguous


def refactored(rng, count):
    shape = []
    for _ in range(rng.integers(0, 5)):
        shape.append(int(rng.choice([n for n in range(1, min(count, 40) + 1) if count % n == 0])))
        count //= shape[-1]
    return rng.permutation([*shape, count]).tolist()


def test_reshape_copies_only_when_numpy_does():
    rng = np.random.default_rng(0)
    for _ in range(2000):
        shape = random_shape(rng, 4, (1, 2, 3, 4, 6))
        array = np.broadcast_to(random_array(rng, broadcastable_shape(rng, shape)), shape)
        tensor, shape = lmmc.from_numpy(array), refactored(rng, array.size)
        if rng.random() < 0.3:
            shape[rng.integers(len(shape))] = -1
        expected = array.reshape(shape)
        if np.may_share_memory(expected, array):
            assert_view(tensor.reshape(shape), expected)
            assert_view(tensor.view(*shape), expected)
        else:
            assert_same(tensor.reshape(shape), expected)
            assert tensor.reshape(shape).owns_data
            with refused(ValueError, "cannot be viewed"):
                tensor.view(shape)


def test_axis_views():
    rng = np.random.default_rng(1)
    for _ in range(300):
        array = random_array(rng, (*random_shape(rng), 3))
        tensor, rank = lmmc.from_numpy(array), array.ndim
        order, (i, j) = rng.permutation(rank), rng.integers(-rank, rank, 2)
        assert_view(tensor.permute(*order), array.transpose(order))
        assert_view(tensor.transpose(i, j), array.swapaxes(i, j))
        assert_view(tensor.T, array.T)
        assert_view(tensor.unsqueeze(i), np.expand_dims(array, i))
        assert_view(tensor.squeeze(), array.squeeze())
        assert_view(tensor.squeeze(i), array.squeeze(i) if array.shape[i] == 1 else array)
        assert_view(tensor.select(-1, -2), array[..., -2])
        wider = (2, *(4 if size == 1 else size for size in array.shape))
        assert_view(tensor.expand(*wider[:-1], -1), np.broadcast_to(array, wider))


def test_rank_0_and_16():
    scalar = lmmc.tensor(5)
    views = [scalar.T, scalar.t(), scalar.squeeze(0), scalar.permute(()), scalar.view(())]
    assert [view.tolist() for view in views] == [5] * 5
    deep = scalar.view((1,) * 16)
    assert deep.T.sum(15).ndim == 15
    for grow in [lambda: deep.unsqueeze(0), lambda: deep.expand((1,) * 17)]:
        with refused(ValueError, "rank 17"):
            grow()


def test_empty_tensors():
    empty = lmmc.zeros(0, 3)
    assert empty.T.reshape(-1, 5).shape == (0, 5)
    assert lmmc.ones(1).expand(0).shape == (0,)
    with refused(ValueError):
        empty.reshape(0, -1)


def test_views_as_another_dtype():
    array = np.arange(24, dtype="int32").reshape(4, 6)
    tensor = lmmc.from_numpy(array)
    for dtype in ["uint8", "float32", "int64", "complex64"]:
        assert_view(tensor[::-2].view(getattr(lmmc, dtype)), array[::-2].view(dtype))
    for unfit in [tensor.T, tensor[:, :3], tensor[:, 1:3], tensor[0, 0]]:
        with refused(ValueError):
            unfit.view(lmmc.int64)


def test_as_strided_stays_inside_the_storage():
    tail = lmmc.arange(10)[4:]
    assert tail.storage_offset() == 4
    assert tail.as_strided((2, 2), (-4, 5)).tolist() == [[4, 9], [0, 5]]
    assert tail.as_strided((2,), (9,), 0).tolist() == [0, 9]
    for arguments in [
        ((7,), (1,)),
        ((2,), (-5,)),
        ((1,), (1,), 10),
        ((1,), (1,), -1),
        ((1,), (1,), -(2**63)),
        ((3,), (2**62,)),
        ((2, 2), (2**59, 2**59)),
    ]:
        with refused(IndexError, "outside"):
            tail.as_strided(*arguments)


@pytest.mark.parametrize(
    ("kind", "name", "arguments"),
    [
        (ValueError, "reshape", (4,)),
        (ValueError, "reshape", (-1, -1)),
        (ValueError, "reshape", (-2, -3)),
        (ValueError, "reshape", (2**62 + 3, 2, 4)),
        (TypeError, "reshape", (2.0, 3)),
        (ValueError, "permute", (0,)),
        (ValueError, "permute", (0, 0)),
        (IndexError, "permute", (0, 2)),
        (IndexError, "transpose", (0, -3)),
        (IndexError, "select", (0, 2)),
        (IndexError, "unsqueeze", (3,)),
        (IndexError, "squeeze", (2,)),
        (IndexError, "size", (2,)),
        (ValueError, "expand", (3,)),
        (ValueError, "expand", (4, 3)),
        (ValueError, "expand", (-1, 2, 3)),
        (ValueError, "expand", (2**62, 2, 3)),
        (OverflowError, "expand", (2**64, 2, 3)),
        (ValueError, "as_strided", ((2,), (1, 1))),
    ],
)
def test_bad_arguments(kind, name, arguments, no_leaks):
    with refused(kind, name):
        getattr(lmmc.ones(2, 3), name)(*arguments)


def test_result_strides_match_pytorch(torch):
    rng = np.random.default_rng(2)
    calls = [
        lambda library, a, b: a + b,
        lambda library, a, b: b < a,
        lambda library, a, b: a.exp(),
        lambda library, a, b: a * 2,
        lambda library, a, b: a.clone(),
        lambda library, a, b: a.double(),
        lambda library, a, b: a.contiguous(),
        lambda library, a, b: a.sum(0),
        lambda library, a, b: library.zeros_like(a),
        lambda library, a, b: library.where(b > 0, a, b),
    ]
    for _ in range(300):
        shape = (*random_shape(rng, 3, (2, 3, 4)), 2)
        arrays = [random_array(rng, each) for each in (shape, broadcastable_shape(rng, shape))]
        arrays = [x[(*(slice(None, None, np.sign(s)) for s in x.strides), ...)] for x in arrays]
        for call in calls:
            expected = call(torch, *map(torch.from_numpy, arrays))
            assert call(lmmc, *map(lmmc.from_numpy, arrays)).stride() == expected.stride()


def test_derived_views():
    rng = np.random.default_rng(3)
    for _ in range(300):
        array = random_array(rng, (*random_shape(rng, 3), 4, 6))
        tensor, rank = lmmc.from_numpy(array), array.ndim
        (i, j), (k, m) = rng.permutation(rank)[:2], rng.permutation(rank)[:2] - rank
        offset, size, step = rng.integers(-5, 6), rng.integers(0, 7), rng.integers(1, 4)
        assert_view(tensor.diagonal(offset, i, j), array.diagonal(offset, i, j))
        assert_view(tensor.movedim((i, j), (k, m)), np.moveaxis(array, (i, j), (k, m)))
        windows = np.lib.stride_tricks.sliding_window_view(array, size, -1)[..., ::step, :]
        assert_view(tensor.unfold(-1, size, step), windows)
        assert_view(tensor.unflatten(-1, (2, -1)), array.reshape(*array.shape[:-1], 2, 3))
        assert_view(tensor.narrow(-1, -4, 3), array[..., 2:5])
        for ours, theirs in zip(
            tensor.tensor_split(5, i), np.array_split(array, 5, i), strict=True
        ):
            assert_view(ours, theirs)


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_the_parts_of_complex_numbers(dtype):
    rng = np.random.default_rng(4)
    for _ in range(100):
        array = random_array(rng, random_shape(rng), dtype)
        tensor = lmmc.from_numpy(array)
        assert_view(tensor.real, array.real)
        assert_view(tensor.imag, array.imag)
        assert_same(lmmc.view_as_real(tensor), np.stack([array.real, array.imag], -1))
        assert_view(lmmc.view_as_complex(lmmc.view_as_real(tensor)), array)


def test_assigning_to_the_parts():
    z = lmmc.tensor([1 + 2j, 3 + 4j])
    z.real = z.imag[::-1]
    z.imag = 7
    z.imag += z.real
    assert z.tolist() == [4 + 11j, 2 + 9j]
    with refused(TypeError, "imag"):
        lmmc.ones(2).imag = 1
    with refused(ValueError, "read-only"):
        lmmc.frombuffer(bytes(8), dtype=lmmc.complex64).real = 1


def test_what_cannot_be_viewed_as_complex():
    for unfit in [lmmc.ones(3), lmmc.ones(()), lmmc.ones(2, 2).T, lmmc.ones(2, 3)[:, :2]]:
        with refused(ValueError, "view_as_complex"):
            lmmc.view_as_complex(unfit)
    with refused(TypeError, "float16"):
        lmmc.view_as_complex(lmmc.ones(2).half())


def test_derived_views_at_the_limits():
    deep = lmmc.ones((1,) * 16, dtype=lmmc.complex64)
    assert deep.imag.ndim == deep.flatten(0, 0).ndim == 16
    for grow in [lambda x: x.unfold(0, 1, 1), lambda x: x.unflatten(0, (1, 1)), lmmc.view_as_real]:
        with refused(ValueError, "rank 17"):
            grow(deep)
    x, huge = lmmc.arange(6).view(2, 3), 2**63 - 1
    assert x.unfold(0, 1, huge).tolist() == [[[0], [1], [2]]]
    assert x.diagonal(huge).shape == x.diagonal(-huge - 1).shape == (0,)
    assert len(x.split(huge)) == 1 and len(x.chunk(huge)) == 2
    with refused(IndexError):
        x.narrow(1, 1, huge)
    with refused(ValueError, "too large"):
        x[0, 0].expand(2**40).unfold(0, 2**39, 1)


def test_views_are_read_only_if_their_source_is():
    x = lmmc.frombuffer(bytes(32), dtype=lmmc.complex64).view(2, 2)
    views = [x.diagonal(), x.unfold(0, 1, 1), x.imag, x.unflatten(0, (1, 2)), x.ravel()]
    views += [*x.unbind(), *x.chunk(2), lmmc.view_as_real(x), x.as_subclass(lmmc.Tensor), x.new(x)]
    assert all(view.readonly for view in views)

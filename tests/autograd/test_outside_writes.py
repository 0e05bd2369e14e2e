"""Writes to a saved tensor by another library, which only a checksum can notice."""

import numpy as np
import pytest

import lmmc
from lmmc.autograd import grad


def leaf(size):
    return lmmc.linspace(0.5, 1, size, dtype=lmmc.float64, requires_grad=True)


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32", "complex128"])
@pytest.mark.parametrize("shape", [(), (2, 3), (64, 48)])
def test_a_buffer_that_is_refilled_before_backward_is_noticed(dtype, shape):
    buffer, weight = np.ones(shape, dtype), leaf(1)
    losses = [(weight * lmmc.from_numpy(view)).abs().sum() for view in (buffer, buffer.T)]
    buffer[...] = 2
    for loss in losses:
        with pytest.raises(ValueError, match="modified through an array or buffer"):
            loss.backward()


EXPORTS = {
    "numpy": lambda x: x.numpy(),
    "dlpack": lambda x: lmmc.from_dlpack(x.__dlpack__()).numpy(),
    "view": lambda x: np.asarray(x.detach()[...]),
}
LAYOUTS = {
    "dense": lambda x: x,
    "transposed": lambda x: x.T,
    "gapped": lambda x: x[::-1, ::2],
    "rows": lambda x: x[1:, 1:],
    "windows": lambda x: x.unfold(1, 3, 2),
    "broadcast": lambda x: x[:, :1].expand(5, 3),
}


@pytest.mark.parametrize("is_early", [True, False])
@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_write_through_an_export_is_noticed_at_just_the_saved_elements(layout, export, is_early):
    held = LAYOUTS[layout](lmmc.arange(55).view(5, 11)).flatten().tolist()
    for place in range(55):
        x, weight = lmmc.ones(5, 11), leaf(1)
        array = EXPORTS[export](x) if is_early else None
        loss = (weight * LAYOUTS[layout](x)).sum()
        (array if is_early else EXPORTS[export](x)).flat[place] = -1
        if place in held:
            with pytest.raises(ValueError, match="modified through an array or buffer"):
                loss.backward()
        else:
            assert grad(loss, weight)[0].item() == len(held)


@pytest.mark.parametrize("change", [np.negative, np.flip, lambda a: np.roll(a, 8)])
def test_a_change_of_signs_or_of_order_is_noticed(change):
    y = leaf(4096).exp()
    array = y.detach().numpy()
    array[...] = change(array)
    with pytest.raises(ValueError, match="result that exp saved"):
        y.sum().backward()


def test_an_export_reaches_every_op_that_still_holds_the_memory():
    x, weight = lmmc.ones(3), leaf(1)
    losses = [(weight * x).sum() for _ in range(9)][1::3]
    x.numpy()[1] = 2
    for loss in losses:
        with pytest.raises(ValueError, match="modified through an array or buffer"):
            loss.backward()


def test_an_array_that_gives_its_buffer_back_still_counts_as_an_export():
    x = lmmc.ones(3)
    array = np.ndarray(3, np.float32, buffer=x)
    loss = (leaf(1) * x).sum()
    array[1] = 2
    with pytest.raises(ValueError, match="modified through an array or buffer"):
        loss.backward()


def test_shared_memory_may_be_written_from_outside():
    x = lmmc.ones(3).share_memory_()
    loss = (leaf(1) * x).sum()
    x.numpy()[:] = 2
    loss.backward()

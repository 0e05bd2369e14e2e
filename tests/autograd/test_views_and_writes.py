"""Gradients through views, indexing, joins and writes.

Each program is linear, so NumPy gives its exact Jacobian by running it on unit vectors.
"""

import random

import numpy as np
import pytest

import lmmc
from lmmc.autograd import grad, gradcheck, gradgradcheck

pytestmark = pytest.mark.any_device


def leaf(*shape, dtype=lmmc.float64):
    generator = lmmc.Generator().manual_seed(0)
    return lmmc.randn(shape, dtype=dtype, generator=generator).requires_grad_()


def copied(x):
    return x * 1


def random_view(rng, x, may_repeat):
    """A function that takes the same view of an array or of a tensor."""
    xp = lambda x: np if isinstance(x, np.ndarray) else lmmc  # noqa: E731
    if x.ndim == 0:
        return lambda x: x[None]
    axis, other = rng.randrange(x.ndim), rng.randrange(x.ndim)
    before, size = (slice(None),) * axis, x.shape[axis]
    piece = slice(rng.choice([None, rng.randrange(size)]), None, rng.choice([1, 2, -1, -2]))
    position = rng.randrange(size)
    choices = [
        lambda x: x[(*before, piece)],
        lambda x: x[(*before, position, ...)],
        lambda x: x.swapaxes(axis, other),
        lambda x: x[(*before, None)],
    ]
    if may_repeat:
        width = rng.randint(1, size)
        choices += [
            lambda x: x.reshape(-1),
            lambda x: x.reshape(tuple(x.shape)[::-1]),
            lambda x: xp(x).broadcast_to(x, (2, *x.shape)),
            lambda x: x.diagonal(0, axis, other) if axis != other else x,
            lambda x: (
                np.lib.stride_tricks.sliding_window_view(x, width, axis)
                if xp(x) is np
                else x.unfold(axis, width, 1)
            ),
        ]
    return rng.choice(choices)


def random_views(rng, x, may_repeat):
    views = []
    for _ in range(rng.randint(0, 4)):
        views.append(random_view(rng, x, may_repeat))
        x = views[-1](x)

    def take(x):
        for view in views:
            x = view(x)
        return x

    return take


def random_program(rng, shape):
    model = np.zeros(shape)
    early, late = (random_views(rng, model, may_repeat) for may_repeat in (False, True))
    writes = [(random_views(rng, model, False), rng.randrange(4)) for _ in range(rng.randint(0, 3))]

    def program(x, buffer):
        seen = early(buffer)  # taken before anything requires grad
        buffer += x
        for target, kind in writes:
            view = target(buffer)
            if kind == 0:
                view *= 3
            elif kind == 1:
                view += target(x)
            else:
                view[...] = 0 if kind == 2 else 2 * target(x)
        return [seen, late(buffer), late(x)]

    return program


@pytest.mark.parametrize("create_graph", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_random_programs_have_the_gradient_that_numpy_gives(seed, create_graph, no_leaks):
    rng, shape = random.Random(seed), (2, 3, 4)
    for _ in range(40):
        program, order = random_program(rng, shape), rng.sample(range(3), 3)
        stored = [shape[order.index(axis)] for axis in range(3)]
        x, buffer = (lmmc.zeros(stored, dtype=lmmc.float64).permute(order) for _ in range(2))
        outputs = program(x.requires_grad_(), buffer)
        arrays = [np.random.default_rng(seed).integers(9, size=y.shape) * 1.0 for y in outputs]
        seeds = [lmmc.tensor(np.array(array), requires_grad=True) for array in arrays]
        units = np.eye(24).reshape(24, *shape)
        images = [program(unit, np.zeros(shape)) for unit in units]
        expected = [sum(map(np.vdot, image, arrays)) for image in images]
        (found,) = grad(outputs, x, seeds, create_graph=create_graph)
        assert found.reshape(-1).tolist() == expected
        if create_graph:  # the gradient of the transposed map is the map
            probe = np.arange(24.0).reshape(shape)
            again = grad(found, seeds, lmmc.tensor(probe), materialize_grads=True)
            for ours, theirs in zip(again, program(probe, np.zeros(shape)), strict=True):
                assert ours.tolist() == theirs.tolist()


def assigned(x, index, value):
    y = copied(x)
    y[index] = value
    return y


def written_to_an_array(x):
    buffer = lmmc.from_numpy(np.zeros((2, 3, 4)))
    row = buffer[1]
    buffer[1, :, 1:] = x[:, :3]
    return row


def rearranged(x):
    y = copied(x)
    row = y[1]
    y.t_().unsqueeze_(0).mul_(y.sin().detach() * 0 + 2)
    return y, row


def through_parts(z):
    w = copied(z)
    w.imag[0] = z.real[1] ** 2
    lmmc.view_as_real(w)[1:, :, 0] *= 2
    return w


PROGRAMS = {
    "picks": lambda x: (x[[0, 0, 2], 1:], x[x.detach() > 0], x[:, None, [[1], [1]]]),
    "assign picks": lambda x: assigned(x, ([0, 2], slice(1, 3)), x[1, :2] ** 2),
    "assign repeats": lambda x: assigned(x, [0, 0], x[1:] ** 2),
    "assign a mask": lambda x: assigned(x, x.detach() > 0, x[0, 0] ** 2),
    "accumulate": lambda x: x.index_put((lmmc.tensor([1, 1]),), x[:2] ** 2, accumulate=True),
    "cat": lambda x: lmmc.cat([x, lmmc.zeros(0), x[:, :1] ** 2, x[:, :0]], -1),
    "stack": lambda x: lmmc.stack([x, lmmc.ones(3, 4), x * x], -1),
    "own operand": lambda x: (y := copied(x)).mul_(y),
    "rows of one tensor": lambda x: (y := copied(x))[0].mul_(y[1]),
    "out": lambda x: (lmmc.mul(x, x, out=copied(x)), lmmc.exp(x, out=x.new_empty(0))),
    "joined out": lambda x: lmmc.cat([x, x * x], out=x.new_empty(0)),
    "opaque out": lambda x: lmmc.linalg.inv(x[:, 1:], out=x.new_empty(0)),
    "as_strided": lambda x: x[1:].as_strided((3, 3), (1, 2)) ** 2,
    "merged transposes": lambda x: copied(x.T)[:, 1:].T.view(-1)[1::3] ** 2,
    "reshaped result": lambda x: x.T.reshape(2, 6) ** 2,
    "array": written_to_an_array,
    "rearranged": rearranged,
    "as complex": lambda x: lmmc.view_as_complex(x.view(3, 2, 2)).T ** 2,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_two_orders_match_finite_differences(name):
    assert gradcheck(PROGRAMS[name], leaf(3, 4))
    assert gradgradcheck(PROGRAMS[name], leaf(3, 4))


def test_writes_to_the_parts_of_complex_numbers():
    assert gradcheck(through_parts, leaf(2, 2, dtype=lmmc.complex128))
    assert gradgradcheck(through_parts, leaf(2, 2, dtype=lmmc.complex128))


def test_a_view_sees_what_flows_through_its_own_views():
    rows = leaf(3, 2)[1:]
    assert grad(rows.T[0].sum(), rows)[0].tolist() == [[1, 0], [1, 0]]


def test_a_repeated_tensor_has_its_own_gradient_or_raises():
    x = leaf(2)
    repeated = x.expand(2, 2)
    assert grad((repeated * lmmc.eye(2)).sum(), repeated)[0].tolist() == [[1, 0], [0, 1]]
    assert grad(repeated[0].sum(), x)[0].tolist() == [1, 1]
    with pytest.raises(lmmc.Error, match="repeats its elements"):
        grad(repeated[0].sum(), repeated)
    alone = lmmc.ones(1).expand(3).requires_grad_()
    assert grad(alone[1], alone)[0].tolist() == [0, 1, 0]


def test_many_rows_take_linear_time():
    """A full-size gradient for each row would come to 400 GB."""
    x, out = lmmc.ones(10_000, 500, requires_grad=True), lmmc.empty(10_000, 500)
    for i, row in enumerate(x.unbind()):
        out[i] = row
    out.sum().backward()
    assert (x.grad == 1).all()


@pytest.mark.parametrize(
    "write",
    [
        lambda x: x.add_(1),
        lambda x: x[0].zero_(),
        lambda x: x.__setitem__(([0], [1]), 5),
        lambda x: x.__setitem__((0, 0), 5),
        lambda x: x.uniform_(),
        lambda x: x.t_(),
        lambda x: x.resize_(9),
        lambda x: x.set_(lmmc.ones(2, 2).double()),
        lambda x: x.apply_(abs),
        lambda x: lmmc.cat([lmmc.ones(2, 2)], out=x),
    ],
)
def test_a_leaf_refuses_writes(write):
    x = leaf(2, 2)
    with pytest.raises(lmmc.Error):
        write(x)
    assert x.tolist() == leaf(2, 2).tolist()


def test_writes_that_cannot_be_recorded_are_refused():
    y = copied(leaf(3))
    with lmmc.no_grad():
        unrecorded = y[:2]
    with pytest.raises(lmmc.Error, match="no_grad"):
        unrecorded.mul_(2)
    with pytest.raises(lmmc.Error, match="share memory"):
        lmmc.zeros(1).expand(3).fill_(y[0])
    with pytest.raises(lmmc.Error, match="requires grad"):
        y.apply_(abs)
    with pytest.raises(lmmc.Error, match="drop elements"):
        y.as_strided_((1,), (1,))


def test_what_is_overwritten_has_a_gradient_of_zero():
    x = leaf(3)
    for overwrite in (lambda y: y.zero_(), lambda y: y.normal_()):
        assert grad(overwrite(copied(x)).sum(), x)[0].tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    "write",
    [
        lambda target, rows: target.__setitem__(slice(None), rows),
        lambda target, rows: target.__setitem__([1, 0], rows),
        lambda target, rows: target.copy_(rows),
    ],
)
def test_tensors_in_an_assigned_list_keep_their_gradients(write):
    def filled(x):
        target = lmmc.zeros(2, 2, dtype=x.dtype)
        write(target, [[x[1] * x[0], 5.0], x.exp()])
        return target

    x = lmmc.tensor([0.5, 2.0], dtype=lmmc.float64, requires_grad=True)
    assert sorted(filled(x).view(-1).tolist()) == sorted([1, 5, *x.exp().tolist()])
    assert lmmc.autograd.gradcheck(filled, x)

"""`from lmmc.typed cimport *`: owners, rows, and threads."""

from pathlib import Path

import numpy as np
import pytest
import scipy.signal
import scipy.spatial
from toolchain import build_extension

import lmmc

from samples import assert_same, random_array, refused, threads

pytestmark = pytest.mark.usefixtures("no_leaks")
EXAMPLES = Path(__file__).parents[2] / "examples" / "cython"


def test_rows_of_any_layout_are_read_and_written(typed_user):
    rng = np.random.default_rng(0)
    for _ in range(20):
        a, b = random_array(rng, (4, 5)), random_array(rng, (5,), "int16")
        whole = np.zeros((8, 7), "float32")
        typed_user.add_rows(lmmc.from_numpy(a), b, whole[::-2, 1:6])
        np.testing.assert_array_equal(whole[::-2, 1:6], a + b)
        assert not whole[::2].any() and not whole[:, ::6].any()
        x = random_array(rng, (2, 3, 4, 5), "uint8")
        assert typed_user.element(x, 1, 2, 3, 4) == (x[1, 2, 3, 4], x[1, 2, 0, 4])


@pytest.mark.parametrize(
    ("position", "bad", "kind", "message"),
    [
        (0, "None", TypeError, "not NoneType"),
        (0, "lmmc.ones(2, 3).double()", TypeError, "ConstFloat32: expected lmmc.float32, not"),
        (0, "lmmc.ones(2, 3, requires_grad=True)", BufferError, "requires grad"),
        (0, "lmmc.ones(2, 3, device='meta')", NotImplementedError, "meta"),
        (1, "lmmc.ones(1, 3).short()", ValueError, r"expected 1 axes, not the shape \(1, 3\)"),
        (1, "[1, 2, 3]", TypeError, "not list"),
        (2, "lmmc.ones(3, 2).T", ValueError, "contiguous along its last axis"),
        (2, "lmmc.ones(3).expand(2, 3)", ValueError, "overlaps itself"),
        (2, "np.broadcast_to(np.ones((2, 3), 'f'), (2, 3))", ValueError, "read-only"),
    ],
)
def test_a_refusal_lets_go_of_the_other_arguments(typed_user, position, bad, kind, message):
    arguments = [lmmc.ones(2, 3), lmmc.ones(3).short(), lmmc.ones(2, 3)]
    arguments[position] = eval(bad)
    with refused(kind, message):
        typed_user.add_rows(*arguments)


def test_an_untyped_owner_takes_any_strides_and_an_ops_result(typed_user):
    x, held = lmmc.arange(6).view(2, 3).T, typed_user.held
    assert held(x, 2, dtype=lmmc.int64, writable=True).stride() == (1, 3)
    assert held(x, contiguous=True).stride() == (2, 1)
    assert_same(held(shape=(2, 1), dtype=lmmc.int8), np.zeros((2, 1), "int8"))
    assert typed_user.product(x, np.ones(2)).tolist() == [3, 5, 7]
    for arguments, options in [((), {}), ((x,), {"shape": (1,)}), ((x,), {"dtype": 99})]:
        with pytest.raises(lmmc.Error):
            held(*arguments, **options)


@pytest.mark.parametrize("way", ["owner", "declared", "undeclared"])
def test_backward_notices_a_write(typed_user, way):
    x = lmmc.ones(2, 3)
    loss = (x * lmmc.ones(1, requires_grad=True)).sum()
    if way == "owner":
        typed_user.add_rows(x, np.zeros(3, "int16"), x)
    else:
        typed_user.zero_first(x, way == "declared")
    with refused(ValueError, "through an array" if way == "undeclared" else "in-place"):
        loss.backward()


@pytest.mark.unsanitized("OpenMP's threads are never joined")
def test_views_are_private_in_prange(typed_user):
    x = np.zeros((20_000, 3), "float32")
    typed_user.fill_rows(x)
    np.testing.assert_array_equal(x, np.arange(20_000)[:, None] * [0, 1, 1])


@pytest.mark.parametrize("count", [1, 4])
def test_a_tasks_failure_reaches_the_caller(typed_user, count):
    with threads(count):
        x = np.arange(1.0, 100_001)
        typed_user.invert_all(x)
        np.testing.assert_array_equal(x, 1 / np.arange(1.0, 100_001))
        for place in 0, 60_000, -1:
            with refused(ZeroDivisionError, "^invert: 100% zero$"):
                typed_user.invert_all(np.where(x == x[place], 0, x))


@pytest.mark.parametrize("language", ["c", "c++"])
def test_the_examples(language, tmp_path):
    source, rng = tmp_path / "all" / "examples.pyx", np.random.default_rng(0)
    source.parent.mkdir()
    source.write_text("".join(f'include "{path}"\n' for path in EXAMPLES.glob("*.pyx")))
    examples = build_extension(source, tmp_path, language=language)

    u = rng.random((7, 9))
    inner = (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4
    assert_same(examples.relax(u), np.pad(inner, 1))
    a, b = rng.random((300, 5)), rng.random((200, 5))
    np.testing.assert_allclose(examples.distances(a, b), scipy.spatial.distance.cdist(a, b), 1e-14)
    for dtype in "float32", "float64", "complex128":
        x = random_array(rng, (3, 50, 4), dtype)
        expected, _ = scipy.signal.lfilter([0.25], [1, -0.75], x, 1, 0.75 * x[:, :1])
        result = examples.smooth(x, 0.25, dim=1).numpy()
        assert result.dtype == dtype
        np.testing.assert_allclose(result, expected, 0, 8 * np.finfo(dtype).eps)

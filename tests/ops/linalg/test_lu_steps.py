"""The native LU, QR and triangular kernels against LAPACK, on each instruction set."""

import numpy as np
import pytest
import scipy.linalg
from normwise import assert_near
from test_linalg import adjoint, each_dtype, normal, wide

import lmmc
from lmmc import linalg

from samples import bytes_of, tensor_of, threads

# Whole in a kernel, halved, wide, and one narrow panel.
SHAPES = [(1, 1), (1, 4), (4, 1), (7, 7), (37, 21), (21, 37), (133, 133), (20, 500), (1100, 17)]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@each_dtype
def test_lu_picks_the_pivots_that_lapack_does(rng, dtype, isa):
    for shape in SHAPES:
        A = normal(rng, dtype, *shape)
        packed, pivots = scipy.linalg.lu_factor(wide(A))
        ours = linalg.lu_factor(tensor_of(A, dtype, rng))
        assert ours.pivots.tolist() == (pivots + 1).tolist()
        assert_near(ours.LU, packed, 8 + min(shape))
        P, L, U = map(wide, lmmc.lu_unpack(*ours))
        assert_near(lmmc.tensor(A), P @ L @ U, 16)


@each_dtype
def test_lu_goes_on_past_a_zero_pivot(rng, dtype):
    A = normal(rng, dtype, 2, 260, 260)
    A[1, :, 70] = 0
    packed, pivots, info = linalg.lu_factor_ex(lmmc.tensor(A))
    assert info.tolist() == [0, 71]
    P, L, U = map(wide, lmmc.lu_unpack(packed, pivots))
    assert_near(lmmc.tensor(A), P @ L @ U, 32)
    assert linalg.det(lmmc.tensor(A))[1] == 0
    assert [part[1].item() for part in linalg.slogdet(lmmc.tensor(A))] == [0, -np.inf]


@each_dtype
@pytest.mark.parametrize("order", [1, 5, 64, 65])
def test_lu_solves_each_form_of_system(rng, dtype, order, isa):
    dominant = normal(rng, dtype, 2, 1, order, order) / (4 * order) + np.eye(order)
    A, B = dominant[..., rng.permutation(order), :].astype(dtype), normal(rng, dtype, 3, order, 70)
    factors, b = linalg.lu_factor(lmmc.tensor(A)), tensor_of(B, dtype, rng)
    for flips, inverse in [
        (False, np.linalg.inv(wide(A))),
        (True, np.linalg.inv(adjoint(wide(A)))),
    ]:
        assert_near(linalg.lu_solve(*factors, b, adjoint=flips), inverse @ B)
        X = linalg.lu_solve(*factors, b.mH, left=False, adjoint=flips)
        assert_near(X, adjoint(B) @ inverse)


@each_dtype
def test_small_triangles(rng, dtype, isa):
    for order, columns in [(1, 1), (3, 1), (9, 5), (33, 65), (64, 130)]:
        A = (normal(rng, dtype, order, order) / (2 * order) + 2 * np.eye(order)).astype(dtype)
        B = normal(rng, dtype, order, columns)
        for upper, unit in np.ndindex(2, 2):
            unread = np.tri(order, k=unit - 1, dtype=bool)
            a = tensor_of(np.where(unread if upper else unread.T, np.nan, A), dtype, rng)
            options = {"upper": bool(upper), "unitriangular": bool(unit)}
            expected = scipy.linalg.solve_triangular(wide(A), B, 0, not upper, unit)
            assert_near(linalg.solve_triangular(a, tensor_of(B, dtype, rng), **options), expected)


def test_a_singular_triangle_spoils_only_what_depends_on_its_zero():
    A, B = lmmc.tensor([[2.0, 0], [1, 0]]), lmmc.ones(2, 1)
    assert linalg.solve_triangular(A, B, upper=False).tolist() == [[0.5], [np.inf]]


@each_dtype
def test_a_pivot_may_be_too_small_to_invert(dtype, isa):
    tiny = float(np.finfo(dtype).smallest_normal) / 64
    A = lmmc.tensor(np.array([[2 * tiny, 2], [tiny, 3]], dtype))
    assert linalg.lu_factor(A).LU.tolist() == [[2 * tiny, 2], [0.5, 2]]
    U = lmmc.tensor(np.array([[tiny, tiny], [0, 2 * tiny]], dtype))
    assert linalg.solve_triangular(U, U, upper=True).tolist() == [[1, 0], [0, 1]]


@each_dtype
def test_reflectors_are_those_of_lapack(rng, dtype, isa):
    for shape in SHAPES:
        A = normal(rng, dtype, *shape)
        (packed, tau), _ = scipy.linalg.qr(wide(A), mode="raw")
        ours, roundings = tensor_of(A, dtype, rng).geqrf(), 8 + min(shape)
        assert_near(ours.a, packed, roundings)
        assert_near(ours.tau, tau, roundings)
        if shape[0] >= shape[1]:
            assert_near(lmmc.orgqr(*ours), np.linalg.qr(wide(A))[0], roundings)


@each_dtype
@pytest.mark.parametrize("order", [6, 130])
def test_qr_at_either_end_of_the_range(rng, dtype, order):
    A, limits = normal(rng, dtype, order + 9, order), np.finfo(dtype)
    Q, R = np.linalg.qr(wide(A))
    for scale in (2.0 ** (limits.minexp + 30), 2.0 ** (limits.maxexp - 10)):
        ours = linalg.qr(lmmc.tensor(A) * scale)
        assert_near(ours.Q, Q, 64)
        assert_near(ours.R * (1 / scale), R, 64)
    Q = linalg.qr(lmmc.tensor(A) * float(limits.smallest_subnormal * 64)).Q
    assert_near(Q.mH @ Q, np.eye(order), 16)


@each_dtype
@pytest.mark.parametrize("spoiler", [np.nan, np.inf])
def test_qr_does_not_hide_what_is_not_finite(rng, dtype, spoiler, isa):
    for order, row in [(2, 0), (2, 1), (70, 0), (70, 9)]:
        A = normal(rng, dtype, order, order)
        A[row, 0] = spoiler
        assert np.isnan(np.linalg.qr(A)[0]).any()
        assert linalg.qr(lmmc.tensor(A)).Q.isnan().any()


@each_dtype
def test_large_determinants(rng, dtype):
    A = (normal(rng, dtype, 3, 270, 270) / 60 + 1.25 * np.eye(270)).astype(dtype)
    A[1, [0, 150]] = A[1, [150, 0]]
    sign, magnitude = np.linalg.slogdet(wide(A))
    ours = linalg.slogdet(lmmc.tensor(A))
    assert_near(ours.sign, sign, 32)
    assert_near(ours.logabsdet, magnitude)
    assert_near(linalg.det(lmmc.tensor(A)), sign * np.exp(magnitude), 256)


def test_a_determinant_does_not_overflow_on_its_way():
    A = lmmc.tensor([1e200] * 149 + [-1e200] + [1e-200] * 150, dtype=lmmc.float64).diag()
    assert A.det().item() == pytest.approx(-1)


@pytest.mark.parametrize("shape", [(260, 260), (300, 9, 9)])
def test_threads_change_no_bit_of_the_factors(rng, shape):
    A, results = lmmc.tensor(normal(rng, "float32", *shape)), set()
    for count in (1, 2, 7):
        with threads(count):
            factors = linalg.lu_factor(A)
            parts = (*factors, linalg.lu_solve(*factors, A), *linalg.qr(A), A.det())
            results.add(tuple(map(bytes_of, parts)))
    assert len(results) == 1

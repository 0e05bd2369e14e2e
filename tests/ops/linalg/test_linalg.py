"""What the samples do not reach: blocked algorithms, failures, and non-finite matrices."""

import pickle
import subprocess
import sys

import mpmath
import numpy as np
import pytest
from normwise import assert_near

import lmmc
from lmmc import linalg
from lmmc.capi import Status

from op_samples.linalg import adjoint
from op_samples.table import LAPACK
from samples import tensor_of

each_dtype = pytest.mark.parametrize("dtype", LAPACK)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def normal(rng, dtype, *shape):
    real, imaginary = rng.standard_normal((2, *shape))
    return (real + 1j * imaginary if "complex" in dtype else real).astype(dtype)


def wide(array):
    return np.asarray(array).astype(np.promote_types(np.asarray(array).dtype, "float64"))


@each_dtype
@pytest.mark.parametrize("upper", [False, True])
def test_large_triangles(rng, dtype, upper):
    A = (normal(rng, dtype, 2, 131, 131) / 30 + 2 * np.eye(131)).astype(dtype)
    B = normal(rng, dtype, 131, 5)
    triangle = wide(np.triu(A) if upper else np.tril(A))
    A[triangle == 0] = np.nan
    a, b = tensor_of(A, dtype, rng), tensor_of(B, dtype, rng)
    assert_near(linalg.solve_triangular(a, b, upper=upper), np.linalg.inv(triangle) @ B)
    unit = np.where(np.eye(131, dtype=bool), 1, triangle)
    X = linalg.solve_triangular(a, b.mT, upper=upper, left=False, unitriangular=True)
    assert_near(X, B.T @ np.linalg.inv(unit))
    inverse = np.linalg.inv(adjoint(triangle) @ triangle if upper else triangle @ adjoint(triangle))
    assert_near(a.cholesky_inverse(upper), inverse)
    assert_near(b.cholesky_solve(a, upper), inverse @ B)


@each_dtype
@pytest.mark.parametrize("shape", [(2, 200, 135), (135, 200), (150, 7)])
def test_large_qr(rng, dtype, shape):
    A = normal(rng, dtype, *shape)
    a = tensor_of(A, dtype, rng)
    for mode in ("reduced", "complete"):
        Q, R = np.linalg.qr(wide(A), mode)
        ours = linalg.qr(a, mode)
        assert_near(ours.Q, Q, 256)  # the last columns are as sensitive as A is ill-conditioned
        assert_near(ours.R, R, 256)
        assert_near(ours.Q @ ours.R, A)
    Q, packed = wide(ours.Q), a.geqrf()
    assert_near(lmmc.ormqr(*packed, a), Q @ A)
    assert_near(lmmc.ormqr(*packed, a, transpose=True), adjoint(Q) @ A)
    assert_near(lmmc.ormqr(*packed, a.mT, left=False), A.swapaxes(-2, -1) @ Q)


def long_determinant(A):
    """Of a dominant diagonal. In double, NumPy's own is several roundings off."""
    U = A.astype(np.clongdouble)
    for k in range(len(U)):
        U[k + 1 :, k:] -= np.outer(U[k + 1 :, k] / U[k, k], U[k, k:])
    return U.diagonal().prod()


@each_dtype
def test_large_systems(rng, dtype):
    A = (normal(rng, dtype, 140, 140) / 60 + np.eye(140)).astype(dtype)
    a, inverse = tensor_of(A, dtype, rng), np.linalg.inv(wide(A))
    assert_near(a.inverse(), inverse)
    assert_near(a.det(), long_determinant(A))
    if a.real.itemsize == 4:  # its logarithms are large, and their sum would round coarsely
        assert_near((a * 1.5).det(), np.linalg.det(wide((a * 1.5).numpy())))
    assert_near(a.mT.lu_solve(*a.lu()), inverse @ A.T)
    assert_near(linalg.lstsq(a, a.mT).solution, inverse @ A.T, 64)
    symmetric = a + a.mH
    X = linalg.ldl_solve(*linalg.ldl_factor(symmetric, hermitian=True), a, hermitian=True)
    assert_near(X, np.linalg.solve(wide(symmetric), A))


@each_dtype
@pytest.mark.parametrize("batch", [(), (2,)])
def test_triangles_with_many_right_hand_sides(rng, dtype, batch):
    A = np.tril(normal(rng, dtype, *batch, 60, 60) / 30 + 2 * np.eye(60)).astype(dtype)
    B = normal(rng, dtype, 3, 1, 60, 300)
    X = linalg.solve_triangular(tensor_of(A, dtype, rng), tensor_of(B, dtype, rng), upper=False)
    assert_near(X, np.linalg.inv(wide(A)) @ B)


@each_dtype
@pytest.mark.parametrize("shape", [(300, 40), (3, 4000), (2000, 9), (0, 200, 150)])
def test_qr_of_dependent_columns(rng, dtype, shape):
    A = normal(rng, dtype, *shape)
    A[..., 2], A[..., 5] = A[..., 1], 0
    Q, R = linalg.qr(tensor_of(A, dtype, rng))
    assert_near(Q @ R, A)
    assert_near(Q.mH @ Q, np.broadcast_to(np.eye(Q.size(-1)), (Q.mH @ Q).shape))
    assert not R.tril(-1).any()


@each_dtype
@pytest.mark.parametrize("shape", [(90, 60), (60, 90)])
@pytest.mark.parametrize(("least", "rank"), [(0.1, 60), (0.0101, 60), (0.0099, 59), (0, 59)])
def test_large_lstsq_drops_just_the_small_singular_values(rng, dtype, shape, least, rank):
    U, _, Vh = np.linalg.svd(wide(normal(rng, dtype, 2, 1, *shape)), full_matrices=False)
    A = ((U * [*np.linspace(1, 0.5, 59), least]) @ Vh).astype(dtype)
    B = normal(rng, dtype, 1, 3, shape[0], 2)
    ours = linalg.lstsq(tensor_of(A, dtype, rng), tensor_of(B, dtype, rng), 0.01)
    assert ours.rank.tolist() == [[rank], [rank]]
    assert_near(ours.solution, np.linalg.pinv(wide(A), 0.01) @ B, 8 / max(least, 0.01))


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_large_lstsq_at_any_scale(rng, scale):
    A, b = normal(rng, "float32", 90, 60), normal(rng, "float32", 90)
    expected = np.linalg.lstsq(wide(A), b, None)[0]
    assert_near(linalg.lstsq(lmmc.tensor(A) * scale, lmmc.tensor(b)).solution * scale, expected, 16)
    A[:, 1] = A[:, 0]
    assert linalg.lstsq(lmmc.tensor(A) * scale, lmmc.tensor(b)).rank == 59


@pytest.mark.parametrize("end", [200, 1e7])
def test_lstsq_fits_a_long_line(end):
    x = lmmc.linspace(0, end, 100_000)
    A, y = lmmc.stack((lmmc.ones_like(x), x), 1), (50 + 2 * x).requires_grad_()
    fit = linalg.lstsq(A, y)
    inverse = np.linalg.pinv(wide(A))
    assert fit.rank == 2
    np.testing.assert_allclose(fit.solution.detach(), inverse @ wide(y.detach()), 1e-6)
    fit.solution[0].backward()
    assert_near(y.grad, inverse[0])
    if end == 200:
        assert linalg.matrix_rank(A) == linalg.matrix_rank(A.T) == 2
        assert_near(linalg.pinv(A), inverse)


@each_dtype
@pytest.mark.parametrize("shape", [(33, 3), (128, 3), (100_000, 3), (400, 50), (3000, 50)])
def test_rounding_adds_no_rank_to_a_long_matrix(rng, dtype, shape):
    product = normal(rng, dtype, shape[0], 2) @ normal(rng, dtype, 2, shape[1])
    for A, rank in [(product, 2), (np.full(shape, 0.1, dtype), 1)]:
        for a in (lmmc.tensor(A), lmmc.tensor(A).T):
            assert linalg.matrix_rank(a) == linalg.lstsq(a, a[:, :1]).rank == rank


def test_lstsq_names_an_rcond_that_is_no_number():
    with pytest.raises(lmmc.Error, match=r"linalg\.lstsq.*real number"):
        linalg.lstsq(lmmc.eye(2), lmmc.eye(2), "small")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_matrix_exp_at_every_degree_of_its_series(dtype):
    for angle in np.geomspace(1e-9, 2, 300).astype(dtype):
        cosine, sine = np.cos(float(angle)), np.sin(float(angle))
        ours = lmmc.tensor(np.array([[0, -angle], [angle, 0]], dtype)).matrix_exp()
        assert_near(ours, np.array([[cosine, -sine], [sine, cosine]]), 2)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("fast", [-60, -1e8, -1e30])
def test_matrix_exp_keeps_slow_rates_beside_fast_ones(dtype, fast):
    for rows in (
        [[fast, 0], [0, 1]],
        [[-3, 0, 0], [1, fast, 0], [2, -fast, 1]],
        [[fast, 0, 0], [0, 0, -1], [0, 1, 0]],
        [[fast, -fast], [1, -1]],
    ):
        A = np.array(rows, dtype)
        with mpmath.workdps(80):
            expected = np.array(mpmath.expm(mpmath.matrix(A.tolist())).tolist(), dtype=float)
        ours, eps = lmmc.tensor(A).matrix_exp().numpy(), np.finfo(dtype).eps
        condition = 1 + abs(np.log(abs(expected) + 1e-300))
        assert (abs(ours - expected) <= 8 * eps * condition * abs(expected)).all()
    A = lmmc.tensor(np.diag([fast, 1]).astype(dtype), requires_grad=True)
    A.matrix_exp()[1, 1].backward()
    assert_near(A.grad, np.diag([0, np.e]))


def test_ldl_solve_broadcasts(rng):
    A, B = normal(rng, "float64", 2, 1, 3, 3), normal(rng, "float64", 4, 3, 2)
    A = A + adjoint(A) + 9 * np.eye(3)
    X = linalg.ldl_solve(*linalg.ldl_factor(lmmc.tensor(A)), lmmc.tensor(B))
    assert_near(X, np.linalg.inv(A) @ B)


@pytest.mark.parametrize("dtype", [*LAPACK, "float16"])
@pytest.mark.parametrize("size", [1e-3, 0.15, 0.4, 3])
def test_matrix_exp(rng, dtype, size):
    A = (normal(rng, dtype, 4, 4) * size).astype(dtype)
    with mpmath.workdps(40):
        expected = np.array(mpmath.expm(mpmath.matrix(wide(A).tolist())).tolist(), dtype=complex)
    condition = 1 + np.linalg.norm(wide(A))  # no less, for any algorithm
    assert_near(lmmc.tensor(A).matrix_exp(), expected, 2 * condition)


@each_dtype
@pytest.mark.parametrize("order", [1, 2, 5, 8])
def test_info_is_the_first_bad_pivot(rng, dtype, order):
    A, definite = normal(rng, dtype, order + 1, order, order), np.zeros((order + 1, order, order))
    definite[:] = np.eye(order) + 0.1
    for column in range(order):
        A[column + 1, :, column] = A[column + 1, :, -1] = 0
        definite[column + 1, column, column] = -1
    a, expected = lmmc.tensor(A), list(range(order + 1))
    inverse, info = linalg.inv_ex(a)
    assert info.tolist() == linalg.solve_ex(a, a).info.tolist() == expected
    assert inverse.isfinite().flatten(1).all(1).tolist() == [True] + [False] * order
    assert linalg.cholesky_ex(lmmc.tensor(definite.astype(dtype))).info.tolist() == expected


@pytest.mark.parametrize(
    ("op", "status"),
    [
        (linalg.inv, Status.SINGULAR_MATRIX),
        (lambda A: linalg.solve(A, lmmc.ones(2)), Status.SINGULAR_MATRIX),
        (linalg.lu_factor, Status.SINGULAR_MATRIX),
        (linalg.ldl_factor, Status.SINGULAR_MATRIX),
        (lmmc.cholesky_inverse, Status.SINGULAR_MATRIX),
        (linalg.cholesky, Status.NOT_POSITIVE_DEFINITE),
        (lambda A: linalg.svd(A / A.sum((-2, -1), True)), Status.CONVERGENCE_FAILED),
    ],
)
def test_a_failure_names_its_batch_element(op, status):
    A = lmmc.eye(2).expand(2, 3, 2, 2).clone()
    A[1, 2] = 0
    for matrices, place in [(A, r"batch element \(1, 2\): "), (A[1], "batch element 2: ")]:
        with pytest.raises(linalg.LinAlgError, match=place) as caught:
            op(matrices)
        assert isinstance(caught.value, lmmc.Error)
        assert pickle.loads(pickle.dumps(caught.value)).status == status
    with pytest.raises(linalg.LinAlgError, match=r"^[\w.]+: the matrix"):
        op(A[1, 2])


UNARY = """cholesky cholesky_ex cond det eig eigh eigvals eigvalsh inv inv_ex ldl_factor lu
    lu_factor matrix_exp matrix_rank pinv qr slogdet svd svdvals"""


@each_dtype
@pytest.mark.parametrize("special", [np.nan, np.inf])
def test_non_finite_matrices_are_quiet_and_leave_the_rest_alone(rng, capfd, dtype, special):
    A = (normal(rng, dtype, 2, 30, 30) + 30 * np.eye(30)).astype(dtype)
    A[1, 7, 3] = special
    a = lmmc.tensor(A)
    for op in [getattr(linalg, name) for name in UNARY.split()] + [lambda A: linalg.lstsq(A, A)]:
        try:
            together, alone = op(a), op(a[:1])
        except linalg.LinAlgError:
            continue
        if isinstance(alone, tuple):
            together, alone = together[0], alone[0]
        np.testing.assert_array_equal(together[:1], alone)
    assert linalg.eigvalsh(a)[1].isnan().all()
    assert linalg.eigvalsh(a, "U").isfinite().all()
    assert capfd.readouterr() == ("", "")


def test_an_infinity_gives_a_solution_its_limit_or_nan():
    assert lmmc.tensor([[np.inf, 1], [0, 2]]).inverse().tolist() == [[0, 0], [0, 0.5]]
    assert linalg.solve(lmmc.tensor([[2, np.inf], [1, 1]]), lmmc.ones(2)).isnan().all()
    with pytest.raises(linalg.LinAlgError, match="infinity"):
        linalg.matrix_rank(lmmc.tensor([[2, np.inf], [1, 1]]))


def test_finite_matrices_whose_sum_overflows():
    A = lmmc.eye(4) * 1e38
    for values in (linalg.svdvals(A), linalg.eigvalsh(A), linalg.eigvals(A).real):
        assert_near(values, np.full(4, 1e38))


@pytest.mark.parametrize(
    "pivots", [[0, 2], [1, 3], [-3, -3], [-1, 2], [1, -2], [1], [-(2**31)] * 2]
)
def test_ldl_solve_refuses_pivots_that_lapack_would_follow_out_of_bounds(pivots):
    with pytest.raises(lmmc.Error, match="pivot"):
        linalg.ldl_solve(lmmc.eye(2), lmmc.tensor(pivots, dtype=lmmc.int32), lmmc.eye(2))


WITHOUT_SCIPY = """
import sys
sys.modules["scipy"] = None
import lmmc
A = lmmc.eye(3)
for name in "inv inv_ex det lu cholesky cholesky_ex qr svd eig eigh pinv matrix_exp".split():
    getattr(lmmc.linalg, name)(A)
lmmc.linalg.solve(A, A), lmmc.linalg.lstsq(A, A), A.cholesky_solve(A), lmmc.fft.fftn(A)
try:
    lmmc.linalg.ldl_factor(A)
except ImportError as refusal:
    print(isinstance(refusal, lmmc.Error), refusal)
"""


def test_only_ldl_factors_need_scipy_and_say_so():
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_SCIPY], text=True)
    expected = "True linalg.ldl_factor: needs SciPy; install it with: pip install scipy\n"
    assert printed == expected

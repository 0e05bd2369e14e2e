"""Gradients of delegated ops in the degenerate and ambiguous cases that the sample table lacks."""

import numpy as np
import pytest

import lmmc
from lmmc import linalg
from lmmc.autograd import grad

both_kinds = pytest.mark.parametrize("dtype", [lmmc.float64, lmmc.complex128], ids=str)
any_shape = pytest.mark.parametrize("shape", [(3, 3), (4, 2), (2, 4), (2, 3, 2)], ids=str)


def noise(shape, dtype, seed=0):
    return lmmc.randn(shape, dtype=dtype, generator=lmmc.Generator().manual_seed(seed))


def weighted(outputs):
    """A real loss to which every element matters."""
    outputs = outputs if isinstance(outputs, tuple) else (outputs,)
    return sum((x * noise(x.shape, x.dtype, 9 + i)).real.sum() for i, x in enumerate(outputs))


def gradient_of(function, x):
    x = x.detach().requires_grad_()
    return grad(function(x), x)[0]


def check_against_differences(loss, inputs, step=1e-6):
    """Along one random direction for each input."""
    leaves = [x.detach().requires_grad_() for x in inputs]
    for i, found in enumerate(grad(loss(*leaves), leaves)):
        direction = noise(found.shape, found.dtype, 20 + i)
        ahead, behind = (
            loss(*leaves[:i], leaves[i] + direction * shift, *leaves[i + 1 :]).item()
            for shift in (step, -step)
        )
        assert_near((found.conj() * direction).real.sum(), (ahead - behind) / (2 * step), 1e-6)


def check_two_orders(function, *inputs):
    def loss(*inputs):
        return weighted(function(*inputs))

    def slope(*inputs):
        return weighted(tuple(grad(loss(*inputs), inputs, create_graph=True)))

    check_against_differences(loss, inputs)
    check_against_differences(slope, inputs)


def assert_near(actual, expected, tolerance=1e-10):
    np.testing.assert_allclose(actual.detach().numpy(), expected, rtol=tolerance, atol=tolerance)


def projectors(vectors):
    """One for each column, which its phase does not change."""
    return vectors.unsqueeze(-2) * vectors.conj().unsqueeze(-3)


def cofactors(A):
    def minor(i, j):
        return np.linalg.det(np.delete(np.delete(A, i, 0), j, 1))

    return np.array([[(-1) ** (i + j) * minor(i, j) for j in range(len(A))] for i in range(len(A))])


@both_kinds
def test_hermitian_eigenvectors(dtype):
    def system(A):
        values, vectors = linalg.eigh(A + A.mH)
        return values, projectors(vectors)

    check_two_orders(system, noise((2, 3, 3), dtype))
    check_two_orders(lambda A: linalg.eigvalsh(A + A.mH, "U"), noise((3, 3), dtype))


@both_kinds
def test_general_eigenvectors(dtype):
    def system(A):
        values, vectors = linalg.eig(A)
        return (projectors(vectors) * values.exp()).sum(-1)

    check_two_orders(system, noise((3, 3), dtype))
    check_two_orders(lambda A: linalg.eigvals(A).exp().sum(-1), noise((2, 3, 3), dtype))


@both_kinds
@any_shape
def test_singular_vectors(shape, dtype):
    def system(A):
        U, S, Vh = linalg.svd(A, full_matrices=False)
        return projectors(U), S, projectors(Vh.mH), U @ Vh

    check_two_orders(system, noise(shape, dtype))
    check_two_orders(lambda A: projectors(A.svd().V), noise(shape, dtype))


@both_kinds
@any_shape
@pytest.mark.parametrize("mode", ["reduced", "r"])
def test_qr(shape, dtype, mode):
    check_two_orders(lambda A: tuple(linalg.qr(A, mode)), noise(shape, dtype))


@both_kinds
@pytest.mark.parametrize(
    "basis",
    [lambda A: linalg.svd(A).U, lambda A: linalg.svd(A.mH).Vh.mH, lambda A: A.qr(some=False).Q],
)
def test_the_span_of_the_extra_vectors_has_a_gradient_and_their_choice_has_none(basis, dtype):
    check_two_orders(lambda A: projectors(basis(A)[:, 2:]).sum(-1), noise((4, 2), dtype))
    with pytest.raises(lmmc.Error, match="arbitrary vectors that follow the first 2"):
        gradient_of(lambda A: weighted(basis(A)[:, 2:]), noise((4, 2), dtype))


@pytest.mark.parametrize(("factor", "place"), [(linalg.eigh, 1), (linalg.eig, 1), (linalg.svd, 0)])
def test_a_loss_that_depends_on_phases_is_refused(factor, place):
    with pytest.raises(lmmc.Error, match=f"linalg.{factor.__name__}: .* phases"):
        gradient_of(lambda A: weighted(factor(A)[place]), noise((3, 3), lmmc.complex128))


@pytest.mark.parametrize(
    "values",
    [
        linalg.eigvals,
        linalg.eigvalsh,
        linalg.svdvals,
        lambda A: linalg.eig(A).eigenvalues,
        lambda A: linalg.eigh(A).eigenvalues,
        lambda A: linalg.svd(A).S,
    ],
)
def test_repeated_values_do_no_harm_to_a_loss_of_the_values(values):
    A = lmmc.tensor([2, 2, 2, 5], dtype=lmmc.float64).diag()
    assert_near(gradient_of(lambda A: values(A).real.square().sum(), A), 2 * A.numpy())


def test_each_eigenvalue_of_a_large_matrix_gets_its_own_gradient():
    """At this order, LAPACK's path depends on whether it is asked for vectors."""
    A = noise((160, 160), lmmc.float32)
    found = gradient_of(lambda A: linalg.eigvals(A).square().real.sum(), A)
    assert_near(found, 2 * A.numpy().T, 2e-2)


SINGULAR = [
    [[1, 2, 0], [2, 4, 0], [0, 0, 1]],
    [[1, 2, 3], [4, 5, 6], [7, 8, 9]],
    [[0, 0, 0], [0, 1, 0], [0, 0, 1]],
    [[1, 2, 3], [2, 4, 6], [4, 8, 12]],
    [[0, 0, 0], [0, 0, 0], [0, 0, 0]],
    [[2, 1, 0], [1, 3, 1], [0, 1, 4]],  # and one that is not
]


@pytest.mark.parametrize("dtype", [lmmc.float32, lmmc.float64, lmmc.complex128], ids=str)
@pytest.mark.parametrize("scale", [1, 0.1, 1e-6, 1e6])
def test_a_singular_determinant_has_the_cofactors_as_its_gradient(dtype, scale):
    A = lmmc.tensor(SINGULAR, dtype=dtype) * (scale * (1 + 1j) if dtype.is_complex else scale)
    expected = np.array([cofactors(matrix) for matrix in A.cdouble().numpy()]).conj() / scale**2
    tolerance = 1e-5 if dtype is lmmc.float32 else 1e-12
    assert_near(gradient_of(lambda A: A.det().real.sum(), A) / scale**2, expected, tolerance)
    assert_near(gradient_of(lambda A: A.det().real, A[0]) / scale**2, expected[0], tolerance)


@both_kinds
def test_a_singular_determinant_has_second_derivatives(dtype):
    A = lmmc.tensor(SINGULAR, dtype=dtype)[[0, 2, 3, 4, 5]].requires_grad_()
    direction = noise(A.shape, lmmc.float64)
    (first,) = grad(A.det().real.sum(), A, create_graph=True)
    (second,) = grad((first * direction).real.sum(), A)
    pairs = zip(A.detach().numpy(), direction.numpy(), strict=True)
    assert_near(second, [(cofactors(a + e) - cofactors(a - e)) / 2 for a, e in pairs])  # quadratic


def test_a_singular_matrix_spoils_only_its_own_gradient():
    A = lmmc.tensor(SINGULAR, dtype=lmmc.float64)[[0, 5]]
    for function in (
        lmmc.logdet,
        lambda A: linalg.inv_ex(A)[0],
        lambda A: linalg.solve_ex(A, A)[0],
    ):
        found = gradient_of(lambda A, function=function: function(A).sum(), A)
        assert found.isfinite().all((1, 2)).tolist() == [False, True]


@both_kinds
@pytest.mark.parametrize(("rows", "columns"), [(4, 3), (3, 4), (3, 3)])
def test_pseudo_inverses_among_matrices_of_low_rank(rows, columns, dtype):
    factors = noise((rows, 2), dtype), noise((2, columns), dtype, 1)
    check_two_orders(lambda X, Y: linalg.pinv(X @ Y, rtol=1e-10), *factors)
    check_two_orders(
        lambda X, Y, b: linalg.lstsq(X @ Y, b, 1e-10).solution, *factors, noise(rows, dtype, 2)
    )


@both_kinds
def test_the_extras_of_least_squares(dtype):
    def extras(A, B):
        _, residuals, _, values = linalg.lstsq(A, B, driver="gelsd")
        return residuals, values

    check_two_orders(extras, noise((1, 3, 2), dtype), noise((2, 3, 2), dtype, 1))


@both_kinds
@pytest.mark.parametrize("upper", [False, True])
def test_cholesky_and_what_is_solved_with_it(dtype, upper):
    def results(root, B):
        factor = linalg.cholesky(root @ root.mH + lmmc.eye(3), upper=upper)
        return factor, B.cholesky_solve(factor, upper), factor.cholesky_inverse(upper)

    check_two_orders(results, noise((3, 3), dtype), noise((3, 2), dtype, 1))


@pytest.mark.parametrize("size", [1e-20, 1, 1e20])
def test_the_exponential_is_as_accurate_for_a_gradient_of_any_size(size):
    A = noise((4, 4), lmmc.float32)
    found = gradient_of(lambda A: A.matrix_exp().trace() * size, A)
    values, vectors = np.linalg.eig(A.double().numpy().T)
    assert_near(found / size, (vectors * np.exp(values)) @ np.linalg.inv(vectors), 1e-5)


def test_low_rank_factors():
    def product(X, Y):
        lmmc.manual_seed(0)
        U, S, V = lmmc.svd_lowrank(X @ Y, q=2, niter=1)
        return (U * S) @ V.mH

    check_two_orders(product, noise((4, 2), lmmc.float64), noise((2, 3), lmmc.float64, 1))


@pytest.mark.parametrize(
    "fill",
    ["uniform_", "normal_", "log_normal_", "exponential_", "cauchy_", "bernoulli_", "random_"],
)
def test_a_random_fill_overwrites_the_history_of_what_it_fills(fill):
    x = lmmc.ones(4, requires_grad=True)
    with pytest.raises(lmmc.Error, match="leaf"):
        getattr(x, fill)()
    assert x.tolist() == [1] * 4
    y = x * 2
    getattr(y[1:3], fill)()
    assert grad(y.sum(), x)[0].tolist() == [2, 0, 0, 2]


def test_draws_from_tensors_that_need_gradients():
    p = lmmc.full((3,), 0.5, requires_grad=True)
    assert not lmmc.rand_like(p).requires_grad
    assert grad((p.bernoulli() + lmmc.poisson(p) + p).sum(), p)[0].tolist() == [1, 1, 1]
    with pytest.raises(lmmc.Error, match=r"normal.*randn_like"):
        lmmc.normal(p, p).sum().backward()


FACTORIES = [(name, (3,)) for name in ("rand", "randn", "hann_window", "hamming_window")]
FACTORIES += [(f"{name}_window", (3,)) for name in ("blackman", "bartlett", "kaiser")]
FACTORIES += [("randint", (5, (3,))), ("randperm", (3,)), ("normal", (0, 1, (3,)))]
FACTORIES += [("fftfreq", (3,)), ("rfftfreq", (3,))]


@pytest.mark.parametrize(("name", "arguments"), FACTORIES)
def test_factories_make_leaves(name, arguments):
    factory = getattr(lmmc.fft if name.endswith("freq") else lmmc, name)
    made = factory(*arguments, dtype=lmmc.float32, requires_grad=True)
    assert made.requires_grad
    assert made.is_leaf


def test_factories_after_a_model_make_leaves():
    model = lmmc.ones(3, requires_grad=True) * 2
    for factory, *bounds in [(lmmc.rand_like,), (lmmc.randn_like,), (lmmc.randint_like, 5)]:
        made = factory(model, *bounds, requires_grad=True)
        assert made.requires_grad
        assert made.is_leaf

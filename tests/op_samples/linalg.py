"""Linear algebra. The matrices are well conditioned, so that two LAPACKs agree on them."""

import numpy as np

from .table import (
    COMPLEX,
    FLOATS,
    INEXACT,
    LAPACK,
    attr,
    call,
    differs,
    gradient_differs,
    samples,
)

SQUARE = [(1, 1), (4, 4), (2, 3, 3), (2, 1, 5, 5), (0, 0), (2, 0, 0), (0, 3, 3)]
ANY_SHAPE = [*SQUARE, (5, 3), (3, 5), (2, 4, 2), (2, 2, 4), (0, 3), (3, 0), (0, 3, 2)]
SYSTEMS = [((3, 3), (3, 2)), ((2, 3, 3), (2, 3, 1)), ((3, 3), (2, 2, 3, 4)), ((2, 3, 3), (3, 4))]
SYSTEMS += [((2, 1, 3, 3), (4, 3, 2)), ((0, 0), (0, 2)), ((3, 3), (3, 0)), ((0, 3, 3), (3, 2))]
INF = float("inf")
MATRIX_ORDERS = ["fro", "nuc", 1, -1, 2, -2, INF, -INF]


def lapack_samples(*names, **options):
    """A factorization's error is that of some tens of roundings, and not of a few."""
    return samples(*names, **{"dtypes": LAPACK, "finite": True, "slack": 16} | options)


def adjoint(array):
    return array.conj().swapaxes(-2, -1)


def noise(make, *shape):
    real, imaginary = make.rng.uniform(-1, 1, (2, *shape))
    return real + 1j * imaginary if make.dtype in COMPLEX else real


def conditioned(make, *shape, rank=None):
    """An array whose singular values are between 1 and 3, or 0 after the first `rank`."""
    U, S, Vh = np.linalg.svd(noise(make, *shape), full_matrices=False)
    S = make.rng.uniform(1, 3, S.shape)
    return (U * S[..., None, :])[..., :rank] @ Vh[..., :rank, :]


def matrices(make, *shape, rank=None):
    return make.of(conditioned(make, *shape, rank=rank))


def positive_definite(make, *shape):
    root = conditioned(make, *shape)
    return make.of(root @ adjoint(root))


def hermitian(make, *shape):
    """Indefinite, with eigenvalues between 1 and 3 in magnitude."""
    Q = np.linalg.svd(noise(make, *shape))[0]
    values = make.rng.uniform(1, 3, shape[:-1]) * make.rng.choice([-1, 1], shape[:-1])
    return make.of((Q * values[..., None, :]) @ adjoint(Q))


def dominant(make, *shape):
    """Both triangles are well conditioned, and the diagonal is positive."""
    eye = np.eye(shape[-1])
    return make.of(noise(make, *shape) * (1 - eye) / 2 + eye * make.rng.uniform(1, 2, shape))


def swaps(make, *shape, rows):
    return make.of(make.indices(rows, *shape).array + 1, "int32")


def transposed(shape):
    return (*shape[:-2], shape[-1], shape[-2])


def not_square(make):
    yield from [call(make(2, 3)), call(make(3)), call(make()), call(make(2, 2, dtype="int64"))]


SINGULAR = [[[2, 0, 0], [0, 1, 0], [0, 0, 4]], [[1, 2, 0], [2, 4, 0], [0, 0, 1]]]


@lapack_samples("linalg.inv", "inverse", "linalg.det", "det", "linalg.slogdet", "slogdet", "logdet")
def _(make):
    yield from (call(matrices(make, *shape)) for shape in SQUARE)
    yield call(make.of(SINGULAR))
    yield from not_square(make)


differs(
    "logdet",
    "PyTorch gives a singular complex matrix the phase NaN, though its own slogdet gives sign 0",
    lambda A: A.is_complex() and A.ndim > 1 and A.size(-1) == A.size(-2) and (A.det() == 0).any(),
)


@lapack_samples("linalg.inv_ex")
def _(make):
    yield from (call(matrices(make, *shape)) for shape in SQUARE)
    yield call(make.of(SINGULAR), check_errors=True)
    yield from not_square(make)


@lapack_samples("linalg.solve", "linalg.solve_ex")
def _(make):
    for a, b in SYSTEMS:
        yield call(matrices(make, *a), make(*b))
        yield call(matrices(make, *a), make(*transposed(b)), left=False)
    for a, b in [((3, 3), (3,)), ((2, 3, 3), (3,)), ((3, 3, 3), (3, 3)), ((3, 3), (2,))]:
        yield call(matrices(make, *a), make(*b))
    yield call(matrices(make, 3, 3), make(3), left=False)
    yield call(matrices(make, 2, 3, 3), make(4, 3, 1))
    yield call(matrices(make, 3, 3), make())
    yield call(matrices(make, 3, 2), make(3, 1))


@lapack_samples("linalg.solve_triangular")
def _(make):
    for a, b in [*SYSTEMS, ((3, 3), (3,)), ((3, 3), (2, 2))]:
        for upper in (False, True):
            yield call(dominant(make, *a), make(*b), upper=upper)
            yield call(dominant(make, *a), make(*b), upper=upper, unitriangular=True)
    for a, b in SYSTEMS:
        yield call(dominant(make, *a), make(*transposed(b)), upper=True, left=False)


@lapack_samples("triangular_solve")
def _(make):
    for a, b in [*SYSTEMS, ((3, 3), (2, 2))]:
        yield call(make(*b), dominant(make, *a))
        yield call(make(*b), dominant(make, *a), False, unitriangular=True)
        yield call(make(*b), dominant(make, *a), transpose=True)


@lapack_samples("linalg.cholesky", "linalg.cholesky_ex", "cholesky")
def _(make):
    for shape in SQUARE:
        yield call(positive_definite(make, *shape))
        yield call(positive_definite(make, *shape), upper=True)
    for upper in (False, True):
        yield call(make.of(dominant(make, 3, 3).array + np.eye(3)), upper=upper)
    yield from not_square(make)


@lapack_samples("linalg.cholesky", "cholesky", "cholesky_inverse")
def _(make):
    yield call(make.of(np.diag([1, 0, 1])))


@lapack_samples("cholesky_solve")
def _(make):
    for a, b in [*SYSTEMS, ((3, 3), (3,))]:
        yield call(make(*b), dominant(make, *a))
        yield call(make(*b), dominant(make, *a), upper=True)


@lapack_samples("cholesky_inverse")
def _(make):
    for shape in SQUARE:
        yield call(dominant(make, *shape))
        yield call(dominant(make, *shape), upper=True)
    yield from not_square(make)


def in_order(library, values, A):
    """Along a slanted line, which parts conjugate pairs."""
    order = (values.real + 0.37 * values.imag).argsort(-1)
    return values.real.gather(-1, order), values.imag.gather(-1, order)


def eigen_residuals(library, result, A):
    values, vectors = result
    residuals = A.to(vectors.dtype) @ vectors - vectors * values.unsqueeze(-2)
    return in_order(library, values, A), residuals, vectors.abs().square().sum(-2)


def eigen_samples(make):
    yield from (call(matrices(make, *shape)) for shape in SQUARE)
    yield from not_square(make)


lapack_samples("linalg.eig", canonical=eigen_residuals)(eigen_samples)
lapack_samples("linalg.eigvals", canonical=in_order)(eigen_samples)


def eigen_product(library, result, *arguments):
    values, vectors = result
    return values, (vectors * values.unsqueeze(-2)) @ vectors.mH, vectors.mH @ vectors


def hermitian_samples(make):
    yield from (call(hermitian(make, *shape)) for shape in SQUARE)
    yield from (call(dominant(make, 2, 4, 4), UPLO) for UPLO in "LUuX")
    yield from not_square(make)


lapack_samples("linalg.eigh", canonical=eigen_product)(hermitian_samples)
lapack_samples("linalg.eigvalsh")(hermitian_samples)


def singular_product(library, result, *arguments):
    U, S, V = result
    V, count = V.mH if hasattr(result, "Vh") else V, S.size(-1)
    return S, (U[..., :count] * S.unsqueeze(-2)) @ V[..., :count].mH, U.mH @ U, V.mH @ V


@lapack_samples("linalg.svd", "svd", canonical=singular_product)
def _(make):
    for shape in ANY_SHAPE:
        yield from (call(matrices(make, *shape), *flag) for flag in [(), (False,), (True,)])
    yield call(matrices(make, 2, 4, 3), compute_uv=False)
    yield call(matrices(make, 3, 3), driver="gesvd")
    yield call(make.of([[1, np.nan], [0, 1]]))
    yield call(make(3))


@lapack_samples("linalg.svdvals", "linalg.qr", "qr", "geqrf", "pinverse", "linalg.pinv")
def _(make):
    yield from (call(matrices(make, *shape)) for shape in ANY_SHAPE)
    yield call(make(3))


@lapack_samples("linalg.qr")
def _(make):
    for mode in ("complete", "r", "raw"):
        yield from (call(matrices(make, *shape), mode) for shape in ANY_SHAPE)


@lapack_samples("qr")
def _(make):
    yield from (call(matrices(make, *shape), some=False) for shape in ANY_SHAPE)


def reflectors(make, *shape, count):
    return make.of(noise(make, *shape) / 2), make.of(noise(make, *shape[:-2], count))


@lapack_samples("linalg.householder_product", "orgqr")
def _(make):
    for shape, count in [((4, 4), 4), ((5, 3), 3), ((2, 5, 3), 2), ((3, 2), 0), ((0, 3, 2), 2)]:
        yield call(*reflectors(make, *shape, count=count))
    yield call(*reflectors(make, 0, 0, count=0))
    yield call(*reflectors(make, 2, 3, count=2))
    yield call(*reflectors(make, 3, 2, count=3))
    yield call(make(2, 3, 3), make(3))


@lapack_samples("ormqr")
def _(make):
    for shape, count in [((4, 4), 4), ((5, 3), 3), ((2, 3, 5), 3), ((3, 2), 0), ((0, 3, 2), 2)]:
        for transpose in (False, True):
            Q, other = reflectors(make, *shape, count=count), (*shape[:-1], 2)
            yield call(*Q, make(*other), transpose=transpose)
            yield call(*Q, make(*transposed(other)), False, transpose)
    yield call(*reflectors(make, 3, 3, count=3), make(4, 3))


@lapack_samples("linalg.lu", "linalg.lu_factor", "linalg.lu_factor_ex", "lu")
def _(make):
    yield from (call(matrices(make, *shape)) for shape in ANY_SHAPE)
    yield call(make.of(SINGULAR))
    yield call(make.of(SINGULAR), get_infos=True)
    yield call(make.of(SINGULAR), check_errors=True)
    yield call(matrices(make, 3, 3), pivot=False)
    yield call(make(3))


@lapack_samples("lu_unpack")
def _(make):
    for shape in ANY_SHAPE:
        yield call(make(*shape), swaps(make, *shape[:-2], min(shape[-2:]), rows=shape[-2]))
    yield call(make(3, 3), swaps(make, 3, rows=3), unpack_data=False)
    yield call(make(3, 3), swaps(make, 3, rows=3), unpack_pivots=False)
    yield call(make(2, 2), make.of([1, 3], "int32"))
    yield call(make(2, 2), make.of([0, 1], "int32"))


@lapack_samples("linalg.lu_solve")
def _(make):
    for a, b in SYSTEMS:
        factors = dominant(make, *a), swaps(make, *a[:-1], rows=a[-1])
        for adjoint in (False, True):
            yield call(*factors, make(*b), adjoint=adjoint)
            yield call(*factors, make(*transposed(b)), left=False, adjoint=adjoint)
    yield call(dominant(make, 2, 2), make.of([1, 3], "int32"), make(2, 1))
    yield call(dominant(make, 2, 2), make.of([1], "int32"), make(2, 1))


@lapack_samples("lu_solve")
def _(make):
    for a, b in SYSTEMS:
        yield call(make(*b), dominant(make, *a), swaps(make, *a[:-1], rows=a[-1]))


@lapack_samples("linalg.ldl_factor", "linalg.ldl_factor_ex")
def _(make):
    for is_hermitian in (False, True):
        yield from (call(hermitian(make, *shape), hermitian=is_hermitian) for shape in SQUARE)
    yield call(make.of([[0, 1], [1, 0]]))
    yield call(make.of(np.diag([1, 0, 1])))
    yield from not_square(make)


differs(
    "linalg.ldl_solve",
    "PyTorch crashes when it must broadcast an axis of size 1 in the factors",
    lambda LD, pivots, B, **options: 1 in LD.shape[:-2] and LD.shape[:-2] != B.shape[:-2],
)


@lapack_samples("linalg.ldl_solve")
def _(make):
    for is_hermitian in (False, True):
        for a, b in SYSTEMS:
            pivots = swaps(make, *a[:-1], rows=a[-1])
            yield call(dominant(make, *a), pivots, make(*b), hermitian=is_hermitian)
        blocked = make.of([-3, -3, 3], "int32")
        yield call(dominant(make, 3, 3), blocked, make(3, 2), hermitian=is_hermitian)


@lapack_samples("linalg.matrix_rank", "linalg.pinv")
def _(make):
    for shape in ANY_SHAPE:
        yield call(matrices(make, *shape, rank=2), rtol=1e-3)
    deficient = matrices(make, 2, 5, 4, rank=3)
    yield call(deficient, 1e-3)
    yield call(deficient, atol=1e-3)
    yield call(deficient, atol=4.0, rtol=1e-3)
    yield call(deficient, atol=make.of([1e-3, 4], "float32"), rtol=make.of(1e-3, "float32"))
    yield call(deficient, make.of([1e-3, 4], "float64"))
    yield call(make.of(np.diag([1, 1e-20, 0])))
    yield call(make.of(np.diag([1, 1e-20, 0])), atol=1e-30)
    yield call(make.of(np.diag([1, 1e-20, 0])), atol=0.0)
    yield call(hermitian(make, 2, 4, 4), hermitian=True)
    yield call(matrices(make, 3, 4), hermitian=True)


differs(
    "linalg.pinv",
    "PyTorch ignores tolerances that do not fit the batch if the matrices are empty",
    lambda A, rcond=None, **options: not A.numel() and getattr(rcond, "ndim", 0) > A.ndim - 2,
)


@lapack_samples("pinverse")
def _(make):
    yield call(matrices(make, 2, 5, 4, rank=3), 1e-3)


@lapack_samples("linalg.lstsq")
def _(make):
    for driver in (None, "gels", "gelsd", "gelss"):
        for a, b in [((5, 3), (5, 2)), ((3, 5), (3, 2)), ((2, 4, 3), (2, 4)), ((4, 4), (4,))]:
            yield call(matrices(make, *a), make(*b), driver=driver)
    yield call(matrices(make, 1, 4, 3), make(2, 4, 2), driver="gelsd")
    yield call(matrices(make, 5, 4, rank=2), make(5, 2), 1e-3, driver="gelsd")
    yield call(make(0, 3, 2), make(0, 3, 2), driver="gelsd")
    yield call(make(3, 0), make(3, 2), driver="gelsd")
    yield call(make(3, 2), make(4, 2))
    yield call(make(3, 2), make(2, 3, 2))
    yield call(make(3, 2), make(3, 2), driver="qr")


@lapack_samples("linalg.cond")
def _(make):
    for p in (None, *MATRIX_ORDERS, 3):
        for shape in [(4, 4), (2, 3, 3), (3, 2), (0, 0), (0, 2, 2)]:
            yield call(matrices(make, *shape), p)
    yield call(make.of(SINGULAR), 1)
    yield call(make.of(SINGULAR), "fro")


@lapack_samples("linalg.matrix_norm", "linalg.norm")
def _(make):
    for order in (*MATRIX_ORDERS, 0, "max"):
        yield from (call(make(*shape), order) for shape in [(3, 4), (0, 2), (2, 0), (3,)])
        yield call(make(2, 3, 4), order, (2, 0))
        yield call(make(2, 3, 4), order, (0, -2), True)
        yield from (call(make(3, 2), order, dtype=attr(dtype)) for dtype in LAPACK)
    yield from (call(make(2, 3, 4), dim=dim) for dim in [(0, 1), (1, 1), (0, 1, 2), (0, 3), (1,)])
    yield from (call(make(*shape)) for shape in [(2, 3, 4), (3,), ()])


@samples("linalg.matrix_norm", "linalg.norm", dtypes=[*FLOATS, "int64"])
def _(make):
    yield from (call(make(3, 4), order) for order in ["fro", 1, -1, INF, -INF])


@samples("linalg.norm", dtypes=INEXACT)
def _(make):
    for order in (None, 0, 1, 3, INF, "fro"):
        yield call(make(2, 3), order, -1, keepdim=True)
    yield call(make(2, 3, 4), keepdim=True)
    yield call(make(2, 3, 4), 2)


@lapack_samples("linalg.matrix_power", "matrix_power")
def _(make):
    for n in (0, 1, 2, 5, -1, -3):
        yield from (call(make.of(conditioned(make, *shape) / 2), n) for shape in SQUARE)
    yield call(make(2, 3), 2)


@samples("linalg.matrix_power", "matrix_power", dtypes=["int32", "int64", "float16"], finite=True)
def _(make):
    yield from (call(make(2, 3, 3, low=-2, high=2), n) for n in (0, 1, 3))


@lapack_samples("linalg.matrix_exp", "matrix_exp")
def _(make):
    yield from (call(matrices(make, *shape)) for shape in SQUARE)
    skew = noise(make, 4, 3, 3) * np.array([0, 1e-3, 1, 10])[:, None, None]
    yield call(make.of(skew - adjoint(skew)))
    yield call(make.of([[[1, np.nan], [0, 1]], [[INF, 0], [0, 1]], [[1, 2], [3, 4]]]))
    yield from not_square(make)


@lapack_samples("linalg.tensorinv")
def _(make):
    square = conditioned(make, 6, 6)
    yield call(make.of(square.reshape(2, 3, 6)))
    yield from (call(make.of(square.reshape(6, 3, 2)), ind) for ind in (1, 2, 0, 4))


@lapack_samples("linalg.tensorsolve")
def _(make):
    square = conditioned(make, 6, 6)
    yield call(make.of(square.reshape(2, 3, 3, 2)), make(2, 3))
    yield call(make.of(square.reshape(6, 2, 3)), make(2, 3), dims=(0,))
    yield call(make.of(square.reshape(2, 3, 6)), make(2))


@samples("linalg.diagonal")
def _(make):
    yield from (call(make(*shape)) for shape in [(3, 4), (2, 3, 3), (0, 2), (3,)])
    yield call(make(2, 3, 4), offset=-1, dim1=2, dim2=0)


@samples("linalg.vander", dtypes=[*LAPACK, "int8", "int64", "bool"])
def _(make):
    for shape in [(4,), (2, 3), (0,), (1,), ()]:
        yield from (call(make(*shape), N=N) for N in (None, 3, 1))


def is_rank_deficient(A, *arguments, **options):
    return A.numel() > 0 and (A.svd().S[..., -1] < 1e-5).any()


gradient_differs(
    "linalg.det det", "PyTorch gives a singular matrix zeros, not its cofactors", is_rank_deficient
)
gradient_differs(
    "linalg.slogdet slogdet logdet linalg.lu linalg.lu_factor_ex lu linalg.cond",
    "a singular matrix has no gradient, and gets NaN throughout",
    is_rank_deficient,
    skips="all",
)
gradient_differs(
    "linalg.pinv pinverse linalg.lstsq",
    "the gradient holds among matrices of one rank, which a random step leaves",
    is_rank_deficient,
    skips="slopes narrow",
)
gradient_differs(
    "linalg.cholesky linalg.cholesky_ex cholesky linalg.eigh linalg.eigvalsh",
    "the input counts as Hermitian, though one triangle is read",
    skips="slopes",
)
gradient_differs(
    "linalg.pinv",
    "the input counts as Hermitian, though one triangle is read",
    lambda *arguments, hermitian=False, **options: hermitian,
    skips="slopes",
)
gradient_differs(
    "cholesky_solve cholesky_inverse", "PyTorch gives a gradient to the triangle that is not read"
)
for name, is_full in [("linalg.svd", lambda full=True: full), ("svd", lambda some=True: not some)]:
    gradient_differs(
        name,
        "PyTorch drops the gradient of the vectors that only the full form has",
        lambda A, *flag, is_full=is_full, **options: is_full(*flag) and A.size(-2) != A.size(-1),
    )
gradient_differs(
    "linalg.cond linalg.matrix_norm linalg.norm",
    "PyTorch detaches the norm of an empty matrix",
    lambda A, *arguments, **options: not A.numel(),
)
gradient_differs("triangular_solve", "PyTorch's copy of A requires grad even if only B does")
gradient_differs(
    "linalg.lstsq",
    "PyTorch detaches the singular values",
    lambda *arguments, driver=None: driver in ("gelsd", "gelss"),
)
gradient_differs(
    "linalg.qr qr",
    "the vectors that only the complete form has are arbitrary",
    lambda A, mode=None, some=True: (mode == "complete" or not some) and A.size(-2) > A.size(-1),
    skips="all",
)
gradient_differs(
    "geqrf linalg.ldl_factor linalg.ldl_factor_ex linalg.ldl_solve",
    "PyTorch has none either",
    skips="refused",
)

"""Each sparse op gives what the dense one does, and so do its gradients."""

import zlib

import numpy as np
import pytest
from sparse_samples import MATRICES, dense, numbers, sample

import lmmc

F = lmmc.nn.functional
# a and b are sparse, of shape (..., 4, 6). d is dense, of shape (4, 6).
DIFFERENTIABLE = """
    a + b; a.sub(b, alpha=3); a + a; a * a; a * b; a + d; d - a; 0 - a; a * d; d[0] * a
    a[..., :1, :] * d; a[..., :1] + b; a * d[:, :1]
    a * 2.5; a / 4; a / (d * d + 1); a * d[0, 0]; -a
    a.sin(); a.tanh().square(); a ** 3; a.float().double(); a.clone().mul_(d); a.clone().sin_()
    a.clone().add_(b); d.expand(a.shape).clone().sub_(a, alpha=2); a.mT; a.mH; a.transpose(0, -1)
    a.unsqueeze(1); a.unsqueeze(-1).permute(-1, *range(a.ndim)); a.broadcast_to((2, *a.shape))
    a.index_select(-1, index); a.index_select(-2, index); a.index_select(0, index[:0]); a[1]
    a[..., -1]; a[1, 2]; a[..., 1::2]; a[::-1, 1:3]; a.narrow_copy(-1, 1, 3); lmmc.cat([a, b])
    lmmc.cat([a, b, a], -1); lmmc.stack([a, b], 1); a.sum(); a.sum(0); a.sum(-1); a.sum((0, -1))
    a.sum(-2, keepdim=True); a.sum(-1, True); a.mean(); a.mean(-1); a @ d.T; a @ d[0]; d.T @ a
    d[:, 0] @ a; a[..., 0, :] @ d.T; a @ d.T.expand(2, 1, 6, 4); d.T.expand(3, 4 + 2, 4) @ a
    F.linear(a, d, d[:, 0]); a * b[..., :1]; a.sum(-2).unsqueeze(-2) * b
    a[..., :1] * b[..., :1, :]
    a.clone().mul_(b); (a * 2).zero_() + b"""
OTHERS = """
    a.abs(); a.relu(); F.relu(a); a.sign(); a > 0; a != 0; a.clamp(-1, 2); a.isnan(); a.bool()
    a // 2
    (a / 2).int(); a.int().sum(0); a.bool() * 2; a.long() @ d.T.long(); a.amax(); a.amax(0); a.min()
    a.amin(-1, keepdim=True); (-a.abs()).amax(-1); a.norm(); a.norm(1); a.any(); a.any(0)
    a.count_nonzero(); a.count_nonzero(-1); lmmc.zeros_like(a); a.clone().zero_(); sum([a, b])
    a.clone().copy_(a * 2); a.half().sum(-1); lmmc.stack(list(a)); a.sum().item() * d
    a + b.to_sparse(b.ndim); b.to_sparse(b.ndim) * a
    d.numpy() * a; (a * 1j).imag; a.real; lmmc.norm(a)"""
OF_MATRICES = """
    a.t(); a.mm(d.T); a.mv(d[0]); F.linear(d, a); lmmc.addmm(d[0, :4], a, d.T, beta=2, alpha=3)
    lmmc.addmv(d[:, 0], a, d[1], beta=0.5); a[0] @ d[0]; d @ a[0]; a.unsqueeze(0).bmm(d.T[None])"""


def listed(text):
    return [each.strip() for each in text.replace("\n", ";").split(";") if each.strip()]


@pytest.fixture
def some(request):
    """A third of the expressions, which differs from test to test, or all with --exhaustive."""
    step = 1 if request.config.getoption("--exhaustive") else 3
    return lambda text: listed(text)[zlib.crc32(request.node.name.encode()) % step :: step]


def check(expression, form, shape, seed, differentiates, dtype="float64", density=0.4):
    rng = np.random.default_rng(seed)
    (a, left), (b, right) = (sample(rng, form, shape, dtype, density) for _ in range(2))
    d, index = numbers(rng, (4, 6), dtype), lmmc.tensor([3, 0, 3, 1])
    outcomes = []
    for operands in (a, b), (lmmc.tensor(left), lmmc.tensor(right)):
        leaves = [x.requires_grad_(differentiates) for x in (*operands, lmmc.tensor(d))]
        names = dict(zip("abd", leaves, strict=True), index=index, lmmc=lmmc, F=F)
        result = eval(expression, names).to_dense()
        outcomes.append([result])
        if differentiates:
            # Whatever is not stored has no gradient, so the dense one is compared where it is.
            weights = lmmc.tensor(numbers(np.random.default_rng(0), result.shape, dtype))
            grads = lmmc.autograd.grad(result, leaves, weights, materialize_grads=True)
            masks = [x.sparse_mask(y) for x, y in zip(grads, (a, b), strict=False)]
            outcomes[-1] += [x.to_dense() for x in (*masks, grads[2])]
    for ours, theirs in zip(*outcomes, strict=True):
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), expression
        np.testing.assert_allclose(dense(ours), dense(theirs), 1e-12, 1e-12, err_msg=expression)
    np.testing.assert_array_equal(dense(a), left, expression)


@pytest.mark.parametrize("form", MATRICES)
def test_ops_on_matrices(form, some, request):
    for seed in range(3 if request.config.getoption("--exhaustive") else 1):
        for expression in some(DIFFERENTIABLE + OF_MATRICES):
            check(expression, form, (4, 6), seed, True)
        for expression in some(OTHERS):
            check(expression, form, (4, 6), seed, False)


@pytest.mark.parametrize("form", ["repeats", "hybrid", "csr", "bsc"])
@pytest.mark.parametrize(
    ("shape", "dtype", "density"),
    [((3, 4, 6), "float64", 0.5), ((4, 6), "complex128", 1), ((4, 6), "float64", 0)],
    ids=["batch", "complex", "empty"],
)
def test_batches_and_extremes(form, shape, dtype, density, some):
    for expression in some(DIFFERENTIABLE):
        if dtype == "float64" or "float" not in expression:
            check(expression, form, shape, 1, True, dtype, density)
    for expression in some(OTHERS) * (dtype == "float64"):
        check(expression, form, shape, 1, False, dtype, density)


@pytest.mark.parametrize("form", MATRICES)
@pytest.mark.parametrize("shape", [(4, 6), (2, 4, 6)])
def test_what_only_sparse_tensors_have(form, shape):
    rng = np.random.default_rng(2)
    a, array = sample(rng, form, shape)
    u, v = (numbers(rng, (*shape[:-2], *size)) for size in ((4, 5), (5, 6)))
    is_stored = dense(lmmc.ones(shape).sparse_mask(a)) == 1
    assert is_stored[array != 0].all()
    sampled = lmmc.sparse.sampled_addmm(a, lmmc.tensor(u), lmmc.tensor(v), beta=2, alpha=3)
    np.testing.assert_array_equal(dense(sampled), (2 * array + 3 * u @ v) * is_stored)
    for dim in 0, -1:
        powers = np.exp(array) * is_stored
        shares = powers / np.maximum(powers.sum(dim, keepdims=True), 1e-300)
        np.testing.assert_allclose(dense(lmmc.sparse.softmax(a, dim)), shares)
        logs = np.log(np.where(is_stored, shares, 1))
        np.testing.assert_allclose(dense(lmmc.sparse.log_softmax(a, dim)), logs, atol=1e-12)
        np.testing.assert_array_equal(dense(lmmc.sparse.sum(a, dim)), array.sum(dim))
    if a.ndim == 2:
        square = numbers(rng, (6, 6))
        x, product = lmmc.tensor(square), array @ square
        np.testing.assert_array_equal(dense(a.smm(x)), product)
        np.testing.assert_array_equal(
            dense(a.sspaddmm(a, x, beta=2, alpha=3)), 2 * array + 3 * product
        )
        np.testing.assert_array_equal(lmmc.sparse.addmm(x[0], a, x), square[0] + product)
        counts = np.maximum(is_stored.sum(1, keepdims=True), 1)
        np.testing.assert_allclose(lmmc.sparse.mm(a, x, "mean"), product / counts)


@pytest.mark.parametrize("layout", [lmmc.sparse_csr, lmmc.sparse_csc])
@pytest.mark.parametrize("dtype", [lmmc.float64, lmmc.complex128])
def test_second_gradients_match_differences(layout, dtype):
    def network(values, x):
        a = lmmc.sparse_compressed_tensor([0, 2, 3], [0, 1, 1], values, layout=layout)
        scores = lmmc.sparse.sampled_addmm(a, x, a @ x)
        return (scores if dtype.is_complex else lmmc.sparse.softmax(scores, 1)) @ x[0]

    lmmc.manual_seed(0)
    inputs = tuple(lmmc.randn(size, dtype=dtype, requires_grad=True) for size in (3, (2, 2)))
    assert lmmc.autograd.gradcheck(network, inputs) and lmmc.autograd.gradgradcheck(network, inputs)


def test_a_sparse_leaf_learns():
    a = lmmc.sparse_coo_tensor([[0, 1, 0], [1, 0, 1]], [1.0, 2.0, 3.0], requires_grad=True)
    seen = []
    a.register_hook(lambda grad: seen.append(grad.layout))
    (a @ lmmc.tensor([5.0, 7.0])).sum().backward()
    assert dense(a.grad).tolist() == [[0, 7], [5, 0]] and seen == [lmmc.sparse_coo]
    lmmc.optim.SGD([a], 1).step()
    assert dense(a).tolist() == [[0, -3], [-3, 0]] and a.is_leaf and a.requires_grad
    a.grad = None
    (a * 2).backward(lmmc.ones(2, 2))
    assert dense(a.grad).tolist() == [[0, 2], [2, 0]]
    with pytest.raises(lmmc.Error, match="leaf"):
        a.add_(a.T)


@pytest.mark.parametrize("form", ["coo", "repeats", "unsorted", "bsc"])
@pytest.mark.parametrize("write", ["zero_()", "mul_(2)", "clamp_(-1, 1)"])
def test_writes_reach_what_is_shared(form, write):
    a, _ = sample(np.random.default_rng(0), form)
    (a.requires_grad_() @ lmmc.arange(6.0).double()).sum().backward()
    for view in "a.grad", "a.grad.data", "a.data", "a.detach().T":
        owner = "a.grad" if "grad" in view else "a"
        expected = eval(f"{owner}.detach().to_dense().{write}")
        eval(f"{view}.{write}")
        np.testing.assert_array_equal(dense(eval(owner)), expected, view)


def test_an_uneven_batch_becomes_coo():
    left, right = np.array([np.eye(2)] * 2), np.array([np.eye(2), 1 - np.eye(2)])
    a, b = (lmmc.tensor(x).to_sparse_csr() for x in (left, right))
    repeats = lmmc.sparse_csr_tensor([[0, 2]] * 2, [[0, 0], [0, 1]], [[1.0, 2.0], [3.0, 4.0]])
    cases = (a + b, left + right), (a * b, left * right), (repeats**2, [[[9, 0]], [[9, 16]]])
    for result, expected in cases:
        assert result.layout is lmmc.sparse_coo
        np.testing.assert_array_equal(dense(result), expected)


@pytest.mark.parametrize(
    "expression",
    listed("""a.add(a, alpha=0.5); a[np.int64(0)]; a[:: 10**30]; a * np.array(2.0); a.byte().any()
    a.to(a.float()); (a * lmmc.ones((), requires_grad=True)).copy_(a)"""),
)
def test_rarer_arguments(expression):
    a = lmmc.sparse_coo_tensor([[0, 0, 1]], [True, True, False])
    ours, theirs = (eval(expression, globals(), {"a": x}) for x in (a, a.to_dense()))
    np.testing.assert_array_equal(dense(ours), dense(theirs), strict=True)


def test_a_sparse_keyword_is_refused_like_a_dense_one():
    a = lmmc.ones(1).to_sparse()
    with pytest.raises(lmmc.Error, match="keyword"):
        a.to(other=a)


def test_what_is_not_stored_has_no_effect():
    a, x = lmmc.tensor([[2.0, 0.0]]).to_sparse_csr(), lmmc.tensor([3.0, lmmc.nan])
    assert (a @ x).tolist() == [6] and dense(a * x).tolist() == [[6, 0]]
    assert lmmc.addmv(x[1:], a, x, beta=0).tolist() == [6]
    infinite = lmmc.tensor([lmmc.inf, 1, 0]).to_sparse()
    assert lmmc.sparse.softmax(infinite, 0).values().tolist() == [1, 0]


def test_work_follows_the_stored_elements():
    n = 10**9
    a = lmmc.sparse_coo_tensor([[n - 1, 3], [7, n - 1]], [2.0, 3.0], (n, n), requires_grad=True)
    index = lmmc.tensor([3, 3])
    results = [a + a.T, a * a, a.sin(), a.sum(0), a.amax(1), a[3], a[1::2], lmmc.cat([a, a])]
    results += [a.index_select(0, index), lmmc.sparse.softmax(a, 1), a * lmmc.ones(1).expand(n, n)]
    results += [a.sum(1, True) * a, a.sum(1, True) * a.sum(0)]
    assert max(x._nnz() for x in results) == 4 and "nnz=2" in repr(a)
    sum(x.sum() for x in results).backward()
    assert a.grad._nnz() == 2


@pytest.mark.parametrize(
    "expression",
    listed("""a.exp(); a + 1; a ** 0; a == 0; d / a; a @ a.T; a.view(-1); a.numpy(); a.tolist()
    a.softmax(0); lmmc.cat([a, d]); d.mul_(a); a.add_(d); d.copy_(a); a[[0]]; np.asarray(a); bool(a)
    lmmc.tensor(a); lmmc.linalg.inv(a); a.__setitem__(0, 1); d[a]; d.__setitem__(..., a)"""),
)
def test_nothing_becomes_dense_in_silence(expression):
    a, array = sample(np.random.default_rng(0), "csr")
    with pytest.raises(lmmc.Error, match=r"to_dense\(\)"):
        eval(expression, {"a": a, "d": lmmc.tensor(array), "lmmc": lmmc, "np": np})

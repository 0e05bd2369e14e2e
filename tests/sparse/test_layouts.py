"""Making sparse tensors, their parts, and conversions."""

import itertools

import numpy as np
import pytest
from sparse_samples import BLOCK, MATRICES, dense, sample

import lmmc

LAYOUTS = {name: BLOCK if name[0] == "b" else None for name in "coo csr csc bsr bsc".split()}
X = [[0.0, 1.0, 0.0], [2.0, 0.0, 3.0]]


def test_the_parts():
    x = lmmc.tensor(X)
    coo, csr, csc = x.to_sparse_coo(), x.to_sparse_csr(), x.to_sparse_csc()
    assert (coo.indices().tolist(), coo.values().tolist()) == ([[0, 1, 1], [1, 0, 2]], [1, 2, 3])
    assert (csr.crow_indices().tolist(), csr.col_indices().tolist()) == ([0, 1, 3], [1, 0, 2])
    assert (csc.ccol_indices().tolist(), csc.row_indices().tolist()) == ([0, 1, 2, 3], [1, 0, 1])
    assert x.to_sparse_bsr((2, 1)).values().tolist() == [[[0], [2]], [[1], [0]], [[0], [3]]]
    assert x.to_sparse_bsc((1, 3)).values().tolist() == [[X[0]], [X[1]]]
    flags = [(y.is_sparse, y.is_sparse_csr) for y in (x, coo, csr, csc)]
    assert flags == [(False, False), (True, False), (False, True), (False, False)]
    dims = [(y.sparse_dim(), y.dense_dim()) for y in (x, coo, x.to_sparse(1), csr)]
    assert dims == [(0, 2), (2, 0), (1, 1), (2, 0)]
    assert isinstance(csr, lmmc.Tensor) and lmmc.is_tensor(csr) and x.to_dense() is x
    assert csr.T.layout is lmmc.sparse_csc and csr.T.values().data_ptr() == csr.values().data_ptr()
    coo.to_sparse_csr().mul_(2)
    assert dense(coo).tolist() == X


def test_the_constructors():
    made = [
        lmmc.sparse_coo_tensor([[1, 0, 1, 1], [0, 1, 2, 2]], [2.0, 1, 1, 2]),
        lmmc.sparse_csr_tensor([0, 1, 3], [1, 0, 2], [1.0, 2, 3]),
        lmmc.sparse_csc_tensor([0, 1, 2, 3], [1, 0, 1], [2.0, 1, 3], layout=lmmc.sparse_csc),
        lmmc.sparse_bsr_tensor([0, 1], [0], [X]),
        lmmc.sparse_bsc_tensor([0, 2], [0, 1], [[X[0]], [X[1]]], (2, 3)),
        lmmc.sparse_compressed_tensor([0, 1], [0], [X], layout=lmmc.sparse_bsc),
    ]
    assert [dense(x).tolist() for x in made] == [X] * len(made)
    assert not made[0].is_coalesced() and made[0].coalesce().values().tolist() == [1, 2, 3]
    for x in lmmc.sparse_coo_tensor(size=(2, 3)), lmmc.zeros(2, 3, layout=lmmc.sparse_csr):
        assert (x._nnz(), x.shape, x.dtype) == (0, (2, 3), lmmc.float32)
    for layout in lmmc.strided, lmmc.sparse_coo:
        assert lmmc.zeros_like(made[1], layout=layout).layout is layout
    assert lmmc.tensor(2.0).to_sparse().item() == 2


@pytest.mark.parametrize("form", MATRICES)
@pytest.mark.parametrize("shape", [(4, 6), (2, 1, 4, 6), (0, 6), (4, 0), (0, 4, 6)])
def test_every_layout_converts_to_every_other(form, shape):
    a, array = sample(np.random.default_rng(0), form, shape)
    for name, block in LAYOUTS.items():
        if len(shape) == 2 or name == "coo" or form not in ("hybrid", "bsr", "bsc"):
            layout = getattr(lmmc, f"sparse_{name}")
            b = a.to_sparse(layout=layout, blocksize=block, dense_dim=0)
            assert b.layout is layout
            np.testing.assert_array_equal(dense(b), array, strict=True)


@pytest.mark.filterwarnings("ignore:Sparse")
def test_the_parts_are_pytorchs(torch):
    array = sample(np.random.default_rng(0), "coo", (2, 4, 6))[1]
    for array, dense_dim in (array[0], 0), (array, 0), (array.transpose(1, 2, 0), 1):  # noqa: B020
        for name, block in LAYOUTS.items():
            ours, theirs = (
                xp.tensor(array).to_sparse(
                    layout=getattr(xp, f"sparse_{name}"), blocksize=block, dense_dim=dense_dim
                )
                for xp in (lmmc, torch)
            )
            parts = {
                "o": "indices",
                "r": "crow_indices col_indices",
                "c": "ccol_indices row_indices",
            }
            for part in ("values", "sparse_dim", "dense_dim", "_nnz", *parts[name[-1]].split()):
                np.testing.assert_array_equal(getattr(ours, part)(), getattr(theirs, part)())


@pytest.mark.filterwarnings("ignore")
def test_pytorchs_samples(torch):
    from torch.testing._internal.common_methods_invocations import op_db

    def ours(x):
        if not isinstance(x, torch.Tensor):
            return x
        y = lmmc.tensor(x.numpy())
        return y.to_sparse() if x is given.input else y

    count = 0
    for op in op_db:
        if op.supports_sparse and hasattr(lmmc.Tensor, op.name):
            for given in op.sample_inputs("cpu", torch.float64):
                arguments = list(map(ours, (given.input, *given.args)))
                result = getattr(lmmc.Tensor, op.name)(*arguments, **given.kwargs)
                expected = op(given.input, *given.args, **given.kwargs).to_dense()
                np.testing.assert_allclose(dense(result), expected, 1e-9, 1e-12, err_msg=op.name)
                count += 1
    assert count > 60


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("sparse_coo_tensor([[0, 3]], [1, 2], (3,))", "out of bounds for axis 0"),
        ("sparse_coo_tensor([[-1]], [1])", "out of bounds"),
        ("sparse_coo_tensor([[0.5]], [1])", "must be integers"),
        ("sparse_coo_tensor([[0]], [1, 2])", "1 indices, but 2 values"),
        ("sparse_coo_tensor([[0]], [1], (2, 2))", "do not make shape"),
        ("sparse_coo_tensor([[1, 0]], [1, 2], is_coalesced=True)", "out of order"),
        ("sparse_coo_tensor([[1, 0]], [1, 2]).values()", r"call coalesce\(\)"),
        ("sparse_coo_tensor(size=(2**40, 2**40))", "cannot have shape"),
        ("sparse_csr_tensor([0, 2, 1], [0], [1])", "must rise from 0 to 1"),
        ("sparse_csr_tensor([1, 1], [0], [1])", "must rise"),
        ("sparse_csr_tensor([0, 1], [2], [1], (1, 2))", "out of bounds for axis 1"),
        ("sparse_csr_tensor([0, 1], [0], [1], (2, 2))", "do not make shape"),
        ("sparse_csr_tensor([0, 2], [1, 0], [1, 2], check_invariants=True)", "rise within"),
        ("sparse_csr_tensor([0, 1], [0], [1]).indices()", "needs the layout sparse_coo"),
        ("sparse_bsr_tensor([0, 1], [0], [1])", "do not make a sparse_bsr"),
        ("ones(2, 3).to_sparse_bsr((2, 2))", "do not tile"),
        ("ones(3).to_sparse_csr()", "cannot be sparse_csr"),
        ("tensor([[[1]], [[0]]]).to_sparse_csr()", "as many elements"),
        ("ones(3).values()", "needs a sparse tensor"),
        ("ones(3).to_sparse().index_select(0, tensor([3]))", "out of bounds"),
        ("ones(2, 3).to_sparse() @ ones(2)", r"shapes \(2, 3\) and \(2,\)"),
        ("nn.Parameter(ones(3).to_sparse())", "cannot hold sparse tensors"),
    ],
)
def test_refusals(expression, words):
    with pytest.raises(lmmc.Error, match=words):
        eval(f"lmmc.{expression}", {"lmmc": lmmc, **vars(lmmc)})


def test_resizing():
    a = lmmc.tensor(X).to_sparse(1)
    assert dense(a.sparse_resize_((3, 4), 1, 1)).tolist() == np.pad(X, (0, 1)).tolist()
    with pytest.raises(ValueError, match="only grow"):
        a.sparse_resize_((3, 3), 1, 1)
    assert a.sparse_resize_and_clear_((2, 2, 2), 3, 0)._nnz() == 0
    assert a.resize_as_sparse_(lmmc.eye(5).to_sparse()).shape == (5, 5)


def test_printing():
    assert repr(lmmc.tensor(X).to_sparse().requires_grad_()).splitlines() == [
        "tensor(indices=tensor([[0, 1, 1],",
        "                       [1, 0, 2]]),",
        "       values=tensor([1., 2., 3.]),",
        "       size=(2, 3), nnz=3, layout=lmmc.sparse_coo, requires_grad=True)",
    ]
    assert f"{lmmc.tensor(X).to_sparse_csc()}".startswith(
        "tensor(ccol_indices=tensor([0, 1, 2, 3])"
    )


def test_assert_close_compares_what_they_stand_for():
    a, b = (sample(np.random.default_rng(0), form)[0] for form in ("repeats", "coo"))
    lmmc.testing.assert_close(a, b)
    for other in b.to_sparse_bsr(BLOCK), b.to_dense():
        lmmc.testing.assert_close(a, other, check_layout=False)
    for wrong in b.to_sparse_csr(), b * 2, lmmc.zeros_like(b):
        for pair in itertools.permutations((a, wrong)):
            with pytest.raises(AssertionError):
                lmmc.testing.assert_close(*pair)


def test_a_module_holds_one_as_a_buffer():
    module = lmmc.nn.Module()
    module.register_buffer("a", lmmc.tensor(X).to_sparse_csr())
    module.double().load_state_dict({"a": module.state_dict()["a"] * 2})
    assert module.a.dtype is lmmc.float64 and module.a.values().tolist() == [2, 4, 6]

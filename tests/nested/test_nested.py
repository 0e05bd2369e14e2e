"""Making nested tensors, and what they refuse."""

import copy

import numpy as np
import pytest

import lmmc
import lmmc.nn.functional as F
from lmmc import nested

ROWS = [[[1.0, 2.0], [3.0, 4.0]], [], [[5.0, 6.0]]]


def batch(requires_grad=False):
    parts = [lmmc.tensor(rows).view(-1, 2) if rows else lmmc.empty(0, 2) for rows in ROWS]
    return nested.nested_tensor(parts, layout=lmmc.jagged, requires_grad=requires_grad)


def cut(values, offsets=None, lengths=None, **options):
    counts = (None if each is None else lmmc.tensor(each) for each in (offsets, lengths))
    return nested.nested_tensor_from_jagged(values, *counts, **options)


def test_it_describes_itself():
    x = batch()
    assert isinstance(x, lmmc.Tensor) and x.is_nested and x.layout is lmmc.jagged
    assert (len(x), x.size(0), x.size(-1), x.dim(), x.numel(), x.nbytes) == (3, 3, 2, 3, 6, 24)
    assert (x.offsets().tolist(), x.lengths().tolist()) == ([0, 2, 2, 3], [2, 0, 1])
    assert x.tolist() == [each.tolist() for each in x.unbind()] == ROWS
    assert x.shape == batch().shape != x[1:].shape and x.equal(batch()) and not x.equal(x.values())
    assert x.allclose(x + 1e-9) and x.real.equal(x) and x.double().dtype is lmmc.float64
    lmmc.testing.assert_close(x, x + 1e-9)
    for other in x + 1, x[:2], x.values():
        with pytest.raises(AssertionError):
            lmmc.testing.assert_close(x, other)


def test_printing():
    x = nested.nested_tensor([[1.0, 2.0], [3.0]], requires_grad=True)
    body = "nested_tensor([\n  tensor([1., 2.]),\n  tensor([3.]),\n]"
    assert repr(x) == f"{x}" == f"{body}, size=(2, j), requires_grad=True)"
    assert repr(cut(lmmc.ones(5000), lengths=[1] * 5000)).count("\n") == 8


def test_constructors():
    values, grid = lmmc.arange(6), lmmc.arange(6).view(2, 3)
    assert cut(values, [1, 3, 4]).tolist() == [[1, 2], [3]]
    assert cut(values, lengths=[2, 4]).tolist() == [[0, 1], [2, 3, 4, 5]]
    assert cut(values, [0, 3, 6], [2, 1]).tolist() == [[0, 1], [3]]
    assert cut(grid, [0, 1, 3], jagged_dim=2).tolist() == [[[0], [3]], [[1, 2], [4, 5]]]
    assert nested.nested_tensor([grid, grid[:, :1]]).transpose(1, 2).values().shape == (4, 2)
    assert nested.nested_tensor([np.ones(2), [3]]).dtype is lmmc.float64
    assert nested.as_nested_tensor(grid).tolist() == grid.tolist()
    assert nested.narrow(grid, 1, 1, lmmc.tensor([2, 1])).tolist() == [[1, 2], [4]]
    assert nested.masked_select(grid, grid % 2 == 0).tolist() == [[0, 2], [4]]
    padded = nested.to_padded_tensor(cut(values, [1, 3, 4]), -1, (3, 3))
    assert padded.tolist() == [[1, 2, -1], [3, -1, -1], [-1, -1, -1]]


def test_every_sequence_with_elements_has_a_say_in_the_dtype():
    assert nested.nested_tensor([[1], [2.5, 3]]).tolist() == [[1], [2.5, 3]]
    assert nested.as_nested_tensor([lmmc.ones(1), lmmc.ones(2).double()]).dtype is lmmc.float64
    assert nested.nested_tensor([[], [2**40 + 1]]).tolist() == [[], [2**40 + 1]]


def test_a_shallow_copy_shares_only_memory():
    x = batch(requires_grad=True)
    copy.copy(x).requires_grad_(False).zero_()
    assert x.requires_grad and not x.any()


def test_arguments_mean_what_they_do_to_a_dense_tensor():
    x = batch()
    assert (x > 2).all(dim=()).equal(x > 2) and (x > 2).any((), True).equal(x > 2)
    assert x.median(keepdim=True).shape == x.values().median(keepdim=True).shape
    assert lmmc.ones_like(x, layout=x.layout).is_nested and not x.has_names()
    x[0], x[2:] = [7, 8], np.float32([9, 10])
    assert x.tolist() == [[[7, 8], [7, 8]], [], [[9, 10]]]


def test_only_nested_tensor_drops_history():
    leaf = lmmc.ones(3, requires_grad=True)
    assert not nested.nested_tensor([leaf]).requires_grad
    (nested.as_nested_tensor([leaf, leaf[:1]]).sum() + cut(leaf, [1, 3]).sum()).backward()
    assert leaf.grad.tolist() == [2, 2, 2]


def test_values_are_shared_but_no_write_can_change_the_lengths():
    values, offsets = lmmc.zeros(3), lmmc.tensor([0, 1, 3])
    x = nested.nested_tensor_from_jagged(values, offsets)
    values += 1
    for counts in offsets, x.offsets(), x.lengths():
        counts.fill_(99)
    for dense in values, x.values(), x.flatten(0, 1):
        dense.resize_(1)
    assert x.tolist() == [[1], [1, 1]] and x.sum(1).tolist() == [1, 2]


def test_writes():
    x = alias = batch()
    x *= 2
    x[0], x[..., 1] = 0, x[..., 1] + 1
    x[2:].add_(lmmc.tensor([100, 0]))
    assert x is alias and x.tolist() == [[[0, 5], [0, 9]], [], [[110, 13]]]


def test_gradients_are_nested():
    x, seen = batch(requires_grad=True), []
    y = x * x
    y.register_hook(lambda grad: seen.append(grad) or grad * 2)
    y.backward(lmmc.ones_like(y))
    assert x.is_leaf and x.grad.equal(x * 4) and seen[0].shape == x.shape
    assert lmmc.autograd.grad(x * x, {"x": x}, x)["x"].equal(2 * x * x)
    x.grad = None
    assert x.grad is None


def test_a_function_refuses_to_drop_the_gradient():
    class Double(lmmc.autograd.Function):
        forward = backward = staticmethod(lambda ctx, x: x * 2)

    assert Double.apply(batch()).equal(batch() * 2)
    with pytest.raises(lmmc.Error, match="pass values"):
        Double.apply(batch(requires_grad=True))


def test_a_compiled_function_follows_its_nested_tensors():
    held, weight = [batch()], lmmc.ones(2)
    functions = [
        lambda w: (held[0] * w).sum(1),
        lambda w: (held[0] * w).to_padded_tensor(0),
        lambda w: held[0] * w,
        lambda w: nested.as_nested_tensor([w, w[:1] * 2]).softmax(1).amax(1),
    ]
    compiled, given = [*map(lmmc.compile, functions)], lmmc.compile(lambda x: x.sum(1))
    for change in range(5):
        for eager, quick in zip(functions, compiled, strict=True):
            assert quick(weight).equal(eager(weight))
        assert given(held[0]).equal(held[0].sum(1))
        if change == 1:
            held[0].data = held[0] * 2
        elif change == 2:
            held[0].add_(1)
        elif change == 3:
            held[0] = held[0][::-1]


def test_meta():
    x = batch().to("meta")[:, None]
    heads = F.scaled_dot_product_attention(x, x, x)
    assert heads.is_meta and heads.softmax(2).to_padded_tensor(0).shape == (3, 1, 2, 2)


def test_an_empty_batch():
    x = batch()[:0]
    assert x.unbind() == () and x.amax(1).shape == (0, 2) and x.softmax(1).shape == x.shape


def test_nothing_is_padded():
    lengths = [100_000] + [1] * 20_000  # which would be 8 GB
    x = cut(lmmc.ones(sum(lengths)), lengths=lengths).requires_grad_()
    before = lmmc.memory_stats()["live_bytes"]
    means = (x - x.softmax(1).amax(1, keepdim=True)).mean(1)
    assert lmmc.memory_stats()["live_bytes"] - before < 40 * x.nbytes
    means.sum().backward()
    lmmc.testing.assert_close(x.grad.sum(1), lmmc.ones(len(lengths)), atol=1e-4, rtol=0)


ADVICE = r"use values\(\), unbind\(\) or to_padded_tensor\(\)"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("cut(v, [0, 2, 1])", "cannot descend"),
        ("cut(v, [-1, 2])", "cannot be negative"),
        ("cut(v, [0, 4])", "reach to 4, but there are only 3 rows"),
        ("cut(v, lengths=[2**62] * 4)", "only 3 rows"),
        ("cut(v, [0, 2, 3], [1, 2])", "only 3 rows"),
        ("cut(v, [0, 2], [1, 1])", "2 lengths need 3 offsets"),
        ("cut(v, [0.0, 2.0])", "must be integers"),
        ("cut(v, [[0, 2]])", "along one axis"),
        ("cut(v)", "needs offsets or lengths"),
        ("cut(v, [0, 1], jagged_dim=3)", "jagged_dim cannot be 3"),
        ("nested.nested_tensor([])", "one or more tensors"),
        ("nested.nested_tensor([v, v[0]])", "same rank"),
        ("nested.nested_tensor([v, v.T])", "only one axis may be ragged"),
        ("nested.nested_tensor([v], layout=lmmc.strided)", "lmmc.jagged"),
        ("nested.narrow(v, 1, 1, 2)", "only 2 rows"),
        ("v.to_padded_tensor(0)", "expected a nested tensor"),
        ("x.to_padded_tensor(0, (3, 1, 2))", "cannot hold"),
        ("x + v[0].rename('C')", r"rename\(None\)"),
        ("v[0].rename('C') + x", r"rename\(None\)"),
        ("cut(v.rename('L', 'C'), [0, 3])", "cannot hold names"),
        ("nested.as_nested_tensor(v.rename('L', 'C'))", "cannot hold names"),
        ("lmmc.ones_like(x, names=('L', 'C'))", "cannot hold names"),
        ("lmmc.ones_like(x, layout=lmmc.strided)", "another layout"),
        ("cut(lmmc.quantize_per_tensor(v, 1.0, 0, lmmc.qint8), [0, 3])", "dequantize"),
        ("lmmc.autograd.gradcheck(lmmc.sin, x.requires_grad_())", "nest them inside"),
        ("x + x[::-1]", r"different lengths, \[2, 0, 1\] and \[1, 0, 2\]"),
        ("x + v", r"shapes \(3, j, 2\) and \(3, 2\) do not fit"),
        ("x + v.numpy()", "do not fit"),
        ("x + x.mT", "do not fit"),
        ("F.linear(x, v[:2], v)", "do not fit"),
        ("x.mT @ v", "do not fit"),
        ("x.mT @ x[::-1]", "different lengths"),
        ("v.copy_(x)", "dense tensor cannot hold"),
        ("x.view(3, 2, -1)", "ragged one must stay"),
        ("x[:, 0]", "out of bounds for a size of 0"),
        ("x[3]", "out of bounds"),
        ("x.backward(v)", "expected a nested tensor"),
        ("x.backward(x, x)", "expected a bool"),
        ("lmmc.autograd.grad(x, 1)", "one or more tensors"),
        ("x.max(1, x)", "as keepdim"),
        ("lmmc.zeros(x.shape)", "ragged axis is no int"),
        ("F.scaled_dot_product_attention(*[x[:, :, None]] * 3)", "transpose it"),
        ("F.scaled_dot_product_attention(x, x, x[::-1])", "different lengths"),
        *(
            (call, ADVICE)
            for call in """x.T; bool(x); x.numpy(); np.asarray(x); x.roll(1); x.sum(0);
            x.softmax(0); x.transpose(0, 1); x.flatten(1); x.chunk(2, 1); x @ x.mT; x[x > 0];
            v[x > 0]; F.linear(x.mT, v.T); F.linear(v, x); F.layer_norm(x.mT, 3);
            lmmc.neg(v, out=x); lmmc.cat([x, v]); lmmc.where(x > 0); x.__setitem__((..., 0, 0), 1);
            F.scaled_dot_product_attention(x, x, x, v)""".split(";")
        ),
    ],
)
def test_refusals(call, words):
    names = {"x": batch(), "v": batch().values()}
    with pytest.raises(lmmc.Error, match=words):
        eval(call.strip(), globals() | names)

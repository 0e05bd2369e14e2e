"""Names through ops. Each axis has a size of its own, so a result's shape tells its names."""

import abc
import random

import numpy as np
import pytest

import lmmc
from lmmc.nn import functional as F

from samples import refused

SIZES = {"a": 2, "b": 3, "c": 5, "d": 7}


def made(names, **options):
    shape = [SIZES[name] for name in names]
    values = np.random.default_rng(shape).uniform(0.1, 0.9, shape)
    return lmmc.tensor(values, names=list(names), **options)


def results(value):
    return list(value) if isinstance(value, tuple | list) else [value]


# `i` and `j` are two axes: by name for the named tensor, and by number for the dense one.
CALLS = """x.sum(i); x.sum([i, j]); x.mean(dim=(j, i)); x.sum(axis=i); x.prod(i); x.amax(i);
    x.max(i); x.min(dim=j); x.argmax(i); x.var(i); x.std(i, False); x.logsumexp(i); x.norm(2, i);
    x.median(i); x.mode(i); x.mode(); x.kthvalue(1, i); x.kthvalue(1); x.quantile(0.5, i);
    lmmc.var_mean(x, i); x.aminmax(dim=i); x.bool().all(i); x.sum(); x.var(True); x.max(x * 2);
    x.cumsum(i); x.softmax(i); F.log_softmax(x, dim=i); x.sort(i); x.flip(i, j); x.roll(1, i);
    x.select(i, 1); x.unbind(i); list(x); x.transpose(i, j); x.swapaxes(i, j); x.movedim(i, j);
    x.permute(*order); x.permute(order); x.mT; x.unsqueeze(i); lmmc.stack([x, x, x, x], i);
    x.narrow(i, 0, 1).squeeze(i); x.narrow(i, 0, 1).squeeze(); x.squeeze(i); x.expand(4, *x.shape);
    x[1]; x[..., 0]; x[None, :, 1]; x[0, ..., None]; x[lmmc.tensor(1)]; -x; 2**x; x > 0.5;
    x.where(x > 0.5, 0); x.masked_fill(x > 0.5, 1); x + x[0]; x.clone().mul_(x).exp_(); x.data;
    np.float64(2) * x; x.float(); F.gelu(x); F.layer_norm(x, x.shape[-1:]); x.frexp(); x.tril();
    lmmc.cat(x.chunk(2, i), i); x @ x.new_ones(x.shape[-1], 4); x @ x[(0,) * (x.ndim - 1)];
    F.linear(x, x.new_ones(4, x.shape[-1])); x.flatten(-2); x.masked_select(x > 2)"""
CALLS = [call.strip() for call in CALLS.split(";")]


@pytest.mark.any_device
@pytest.mark.parametrize("call", CALLS)
def test_names_follow_their_axes_and_values_are_the_dense_ones(call):
    rng, by_size = random.Random(call), {size: name for name, size in SIZES.items()}
    for ndim in 2, 3, 4:
        x = made(rng.sample(list(SIZES), ndim))
        order = rng.sample(range(ndim), ndim)

        def evaluated(x, order):
            return results(eval(call, globals() | dict(x=x, order=order, i=order[0], j=order[1])))

        expected = evaluated(x.rename(None), order)
        for ours, dense in zip(evaluated(x, [x.names[k] for k in order]), expected, strict=True):
            assert ours.names == tuple(by_size.get(size) for size in dense.shape)
            assert ours.rename(None).equal(dense)


def test_ops_that_change_sizes_keep_names():
    x = made("abc")
    for result in x.sum("b", True), x.topk(2, "c")[1], x[:1], x.index_select("b", lmmc.tensor([0])):
        assert result.names == ("a", "b", "c")


def test_products():
    assert (made("abc") @ made("cd")).names == ("a", "b", "d")
    assert made("ab").mv(made("b").rename("other")).names == ("a",)
    assert lmmc.addmm(made("c"), made("ab"), made("bc").rename(None)).names == ("a", "c")
    assert F.linear(made("ab"), made("cb"), made("c")).names == ("a", "c")
    assert made("a").outer(made("b")).names == ("a", "b")
    assert F.linear(made("ab").float(), lmmc.quantize(lmmc.ones(4, 3), "int8")).names == ("a", None)


def test_flatten_and_unflatten():
    x = made("abc")
    for flat in (
        x.flatten(["b", "c"], "f"),
        x.flatten("b", "c", "f"),
        x.flatten(dims=("b", "c"), out_dim="f"),
        lmmc.flatten(x, 1, out_dim="f"),
    ):
        assert (flat.names, flat.shape) == (("a", "f"), (2, 15))
    assert flat.unflatten("f", (("b", 3), ("c", -1))).equal(x)
    assert flat.unflatten("f", sizes=[("p", 5), ("q", 3)]).names == ("a", "p", "q")
    assert flat.unflatten("f", (3, 5)).names == ("a", None, None)
    assert x.flatten(["b"], "f").names == ("a", "f", "c") and x.names == ("a", "b", "c")


def test_a_mask_is_aligned():
    x = made("ab")
    assert x.masked_select(lmmc.tensor([False, True], names=["a"])).tolist() == x[1].tolist()


def test_writes_give_their_names_to_an_unnamed_target():
    x = made("ab")
    total = alias = lmmc.zeros(2, 3, dtype=x.dtype)
    total += x
    assert total is alias and total.names == ("a", "b") and total.equal(x)
    out = lmmc.empty(0, dtype=x.dtype)
    assert lmmc.sum(x, "a", out=out) is out and out.names == ("b",)
    empty = lmmc.empty(0, dtype=x.dtype, names=["b"])
    assert lmmc.sum(x, "a", out=empty).equal(out)
    assert lmmc.sum(x, "a", out=None).names == ("b",)
    x[0] = out
    assert x[0].equal(out)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda x: x + x.T, ValueError, r"'a' meets 'b', in \('a', 'b'\) and \('b', 'a'\)"),
        (lambda x: x.add_(x.T), ValueError, "meets"),
        (lambda x: x.copy_(x.T), ValueError, "meets"),
        (lambda x: x.__setitem__(0, x[:, 0]), ValueError, "meets"),
        (lambda x: lmmc.cat([x, x.T]), ValueError, "meets"),
        (lambda x: x.equal(x.T), ValueError, "meets"),
        (lambda x: x.rename(b=None) + x[:, 0], ValueError, "'a' is at two places"),
        (lambda x: x @ x.T, ValueError, r"would have the names \('a', 'a'\)"),
        (lambda x: lmmc.neg(x.T, out=x), ValueError, "but out has"),
        (lambda x: x.sum("c"), IndexError, "no axis is named 'c'"),
        (lambda x: x.flatten(["b", "a"], "f"), ValueError, "adjacent"),
        (lambda x: x.unflatten("b", [("a", 2), ("c", 1)]), ValueError, "one name"),
        (lambda x: x.view(4), NotImplementedError, r"view: .*rename\(None\)"),
        (lambda x: x.t_(), NotImplementedError, r"rename\(None\)"),
        (lambda x: x[x > 0], NotImplementedError, r"rename\(None\)"),
        (lambda x: x[[0, 1]], NotImplementedError, r"rename\(None\)"),
        (lambda x: x[True], NotImplementedError, r"rename\(None\)"),
        (lambda x: lmmc.linalg.inv(x), NotImplementedError, r"rename\(None\)"),
    ],
)
def test_a_refusal_changes_nothing(call, kind, words):
    x = lmmc.tensor([[1.0, 2], [3, 4]], names=("a", "b"))
    with refused(kind, words):
        call(x)
    assert (x.tolist(), x.names) == ([[1, 2], [3, 4]], ("a", "b"))


def test_gradients_are_the_dense_ones_and_have_no_names():
    def loss(x, w):
        y = (x @ w).exp() + 1
        y *= y.max(0).values.detach()
        y[0] = 0
        return y.rename(None).mul_(2).sum()

    leaves = made("ab", requires_grad=True), made("bc", requires_grad=True)
    dense = [leaf.detach().rename(None).clone().requires_grad_() for leaf in leaves]
    loss(*dense).backward()
    loss(*leaves).backward()
    for leaf, plain, grad in zip(
        leaves, dense, lmmc.autograd.grad(loss(*leaves), leaves), strict=True
    ):
        assert type(leaf.grad) is type(grad) is lmmc.Tensor
        assert leaf.grad.equal(plain.grad) and grad.equal(plain.grad)
    lmmc.optim.SGD(leaves, lr=1).step()
    assert leaves[0].names == ("a", "b") and leaves[0].allclose(dense[0] - dense[0].grad)


def test_compile_traces_again_for_other_names():
    compiled = lmmc.compile(lambda x: (x * 2).sum("a"), fullgraph=True)
    x = lmmc.tensor([[1.0, 2], [3, 4]])
    for _ in range(2):
        for names, expected in (("a", "b"), [8, 12]), (("c", "a"), [6, 14]):
            result = compiled(x.rename(*names))
            assert (set(result.names), result.tolist()) == (set(names) - {"a"}, expected)


def test_a_compiled_write_names_its_target():
    compiled = lmmc.compile(lambda total, x: total.add_(x))
    for _ in range(2):
        total = lmmc.zeros(2, dtype=lmmc.float64)
        compiled(total, made("a"))
        assert total.names == ("a",) and total.equal(made("a"))


def test_compile_takes_any_subclass_with_a_metaclass():
    class Abstract(lmmc.Tensor, abc.ABC): ...

    assert type(lmmc.compile(lmmc.neg)(lmmc.ones(2).as_subclass(Abstract))) is Abstract


def test_meta():
    assert (made("ab").to("meta") @ made("bc").to("meta")).sum("a").names == ("c",)


@pytest.mark.parametrize(
    "call",
    [
        lambda x, y: x.gather(0, y.long()),
        lambda x, y: x.scatter_add_(0, x.long(), src=y),
        lambda x, y: x.index_add("A", lmmc.arange(2), y),
        lambda x, y: x.index_copy(0, lmmc.arange(2), y),
        lambda x, y: x.bernoulli_(y.rename(A=None)),
        lambda x, y: x.expand_as(y),
    ],
)
def test_a_second_operand_must_line_up(call):
    x = lmmc.ones(2, 2, names=("A", "B"))
    assert call(x.clone(), x).names == ("A", "B")
    with pytest.raises(lmmc.Error, match="meets|two places"):
        call(x, x.t().clone())


def test_an_index_may_have_its_own_name_along_dim():
    x = lmmc.ones(2, 2, names=("A", "B"))
    assert x.gather("A", x.long().rename(A="picks")).names == ("A", "B")


def test_all_and_any_of_no_axes_keep_the_names():
    x = lmmc.ones(2, 3, names=("A", "B"))
    assert x.all(dim=()).names == x.any([]).names == ("A", "B")

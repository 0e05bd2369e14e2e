"""Nested, named and quantized tensors, where code that is no op expects a plain one."""

import pytest

import lmmc
from lmmc.testing import assert_close
from lmmc.utils.checkpoint import checkpoint
from tests.samples import refused

KINDS = {
    "nested": lambda x: lmmc.nested.as_nested_tensor([x, x[:1]]),
    "named": lambda x: x.rename("N", "C"),
    "affine": lambda x: lmmc.quantize_per_tensor(x, 0.5, 1, lmmc.qint8),
}
each_kind = pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)


def dense(dtype=lmmc.float32):
    return lmmc.arange(6, dtype=dtype).view(2, 3)


@pytest.mark.parametrize(
    "make", [*KINDS.values(), lmmc.Tensor.to_sparse, lmmc.Tensor.to_sparse_csr]
)
def test_each_says_what_it_is(make):
    x, names = make(dense()), [name for name in dir(lmmc.Tensor) if name.startswith("is_")]
    flags = [getattr(x, name) for name in names if not callable(getattr(lmmc.Tensor, name))]
    assert {type(flag) for flag in flags} == {bool}
    assert x.is_nested == (x.layout is lmmc.jagged) and x.is_sparse == (x.layout is lmmc.sparse_coo)


class Hollow(lmmc.Tensor):
    def __init__(self):
        pass


@pytest.mark.parametrize("make", [KINDS["nested"], KINDS["affine"], lambda _: Hollow()])
def test_what_needs_dense_memory_says_how_to_get_it(make):
    calls = lmmc.tensor, lmmc.as_tensor, lmmc.from_dlpack, lmmc.Tensor, memoryview, lambda x: x.flat
    for call in calls:
        with refused(ValueError, r"no dense memory.*values\(\), to_dense\(\) or dequantize\(\)"):
            call(make(dense()))


@each_kind
@pytest.mark.parametrize("cls", [lmmc.nn.Parameter, lmmc.nn.Buffer])
def test_a_parameter_or_a_buffer_refuses_them(make, cls):
    with refused(ValueError, f"{cls.__name__}: it cannot hold"):
        cls(make(dense()))


@each_kind
def test_they_survive_a_checkpoint_file(make, tmp_path):
    x = make(dense().requires_grad_())
    lmmc.save({"a": [x, x], "step": 1}, tmp_path / "x.pt")
    first, second = lmmc.load(tmp_path / "x.pt")["a"]
    assert type(first) is type(x) and first is second
    assert first.equal(x) and first.requires_grad == x.requires_grad


@each_kind
def test_a_checkpointed_function_takes_them(make):
    def function(x, weight):
        return ((x.dequantize() if x.is_quantized else x) * weight).sin()

    x, weight = make(dense()), lmmc.full((3,), 0.5, requires_grad=True)
    expected = lmmc.autograd.grad(function(x, weight).sum(), weight)
    assert_close(lmmc.autograd.grad(checkpoint(function, x, weight).sum(), weight), expected)
    if not x.is_quantized:
        result = checkpoint(function, x, weight).sum()
        x.add_(1)
        with refused(ValueError, "modified by an in-place operation"):
            result.backward()


@each_kind
def test_assert_close_compares_their_values(make):
    assert_close(make(dense()), make(dense()))
    with pytest.raises(AssertionError, match="elements differ"):
        assert_close(make(dense()), make(dense() + 1))


def test_gradcheck_takes_names():
    x = dense(lmmc.float64).rename("N", "C").requires_grad_()
    assert lmmc.autograd.gradcheck(lambda x: x.sin().sum("C"), x)
    assert not lmmc.autograd.gradcheck(lambda x: x * x.detach(), x, raise_exception=False)

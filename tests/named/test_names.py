"""Giving, changing and aligning names. The expected names are those of PyTorch 2.6's manual."""

import gc
import weakref

import numpy as np
import pytest

import lmmc

from samples import refused

NCHW = ("N", "C", "H", "W")


def images():
    return lmmc.arange(120.0).view(2, 3, 4, 5).rename(*NCHW)


@pytest.mark.any_device
@pytest.mark.parametrize("factory", ["empty", "ones", "rand", "randn", "zeros"])
def test_factories(factory):
    x = getattr(lmmc, factory)(2, 3, names=["N", None], requires_grad=True)
    assert isinstance(x, lmmc.Tensor) and x.is_leaf
    assert (x.names, x.has_names()) == (("N", None), True)
    alike = getattr(lmmc, f"{factory}_like")(x, requires_grad=True)
    assert alike.names == x.names and alike.is_leaf
    assert x.new_ones(4).names == (None,) and x.new_ones(4, names=["K"]).names == ("K",)


def test_a_tensor_without_names_is_plain():
    for x in lmmc.ones(2, names=None), lmmc.ones(2, names=[None]), images()[0, 0, 0].rename(None):
        assert type(x) is lmmc.Tensor and x.names == (None,) and not x.has_names()


def test_a_factory_leaves_its_source_alone():
    x = lmmc.ones(2)
    assert lmmc.tensor(x, names=["N"]).names == lmmc.asarray(x, names=["N"]).names == ("N",)
    assert x.names == (None,)


def test_rename_gives_a_view():
    x = images()
    assert x.rename(N="batch", C="input").rename(input=None).names == ("batch", None, "H", "W")
    assert x.rename(H="W", W="H").names == ("N", "C", "W", "H")
    assert x.rename("a", ..., "d").names == x.rename("a", "...", "d").names == ("a", "C", "H", "d")
    assert x.rename(None).data_ptr() == x.data_ptr() and x.names == NCHW


def test_rename_in_place(no_leaks):
    x = lmmc.ones(2, 3, requires_grad=True)
    assert x.rename_("N", "C") is x and x.rename_(C="D").names == ("N", "D") and x.is_leaf
    assert type(x.rename_(None)) is lmmc.Tensor
    with refused(ValueError, "a Parameter cannot hold names"):
        lmmc.nn.Parameter(x).rename_("N", "C")


def test_refine_names():
    x = lmmc.ones(1, 2, 3, 4, 5).refine_names("A", ..., "B", "C")
    assert x.names == x.refine_names(...).names == ("A", None, None, "B", "C")
    assert x.refine_names("A", "Z", ...).names == ("A", "Z", None, "B", "C")


def test_align_to_and_align_as():
    x = images()
    dense = x.rename(None).numpy()
    aligned = x.align_to("W", "new", ..., "N")
    assert aligned.names == ("W", "new", "C", "H", "N") and aligned.data_ptr() == x.data_ptr()
    np.testing.assert_array_equal(aligned, dense.transpose(3, 1, 2, 0)[:, None])
    assert x.rename(C=None).align_to("H", ...).names == ("H", "N", None, "W")
    scale = lmmc.tensor([1.0, 2, 3], names=["C"])
    np.testing.assert_array_equal(x * scale.align_as(x), dense * [[[1]], [[2]], [[3]]])


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda x: lmmc.ones(2, names="N"), TypeError, "tuple or list"),
        (lambda x: lmmc.ones(2, names=["N", "C"]), ValueError, "1 axes"),
        (lambda x: x.rename("a", "a", ...), ValueError, "one name"),
        (lambda x: x.rename("_a", ...), ValueError, "underscore"),
        (lambda x: x.rename("", ...), ValueError, "identifier"),
        (lambda x: x.rename(1, ...), TypeError, "str or None"),
        (lambda x: x.rename(..., "a", ...), ValueError, "one ellipsis"),
        (lambda x: x.rename(*"abc", ..., *"de"), ValueError, "4 axes"),
        (lambda x: x.rename(..., N="a"), ValueError, "not both"),
        (lambda x: x.rename(Q="a"), IndexError, "no axis is named 'Q'"),
        (lambda x: x.refine_names("C", ...), ValueError, "one name"),
        (lambda x: x.refine_names(None, ...), ValueError, "'N' meets None"),
        (lambda x: x.align_to("N", "C"), ValueError, "needs a name"),
        (lambda x: x.align_to(None, ...), ValueError, "None names no axis"),
        (lambda x: x.rename(N=None).align_as(x), ValueError, "needs a name"),
    ],
)
def test_refusals(call, kind, words):
    with refused(kind, words):
        call(images())


def test_printing():
    x = lmmc.zeros(2, names=("N",), requires_grad=True)
    assert repr(x) == f"{x}" == "tensor([0., 0.], requires_grad=True, names=('N',))"


def test_names_that_are_no_longer_used_are_freed():
    kind = weakref.ref(type(lmmc.ones(1, names=["once"])))
    gc.collect()
    assert kind() is None

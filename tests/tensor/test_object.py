"""A Tensor as a Python object: attributes, `to`, ownership, subclasses and weak references."""

import gc
import math
import operator
import weakref

import numpy as np
import pytest

import lmmc

from samples import ALL_DTYPES, COMPLEX, FLOATS, INTEGERS, held_as, name_of, refused


def test_attributes():
    x = lmmc.zeros(2, 3, dtype=lmmc.int16).T
    assert x.shape == x.size() == (3, 2)
    assert (x.size(-1), x.stride(), x.stride(-1), len(x)) == (2, (1, 3), 3, 3)
    assert (x.ndim, x.dim(), x.numel(), x.element_size(), x.nbytes) == (2, 2, 6, 2, 12)
    assert lmmc.is_tensor(x) and not lmmc.is_tensor(x.numpy())


def test_size_stays_a_size():
    shape = lmmc.zeros(2, 3, 4).shape
    assert repr(shape) == "lmmc.Size([2, 3, 4])"
    assert (shape[0], shape[-1], shape[1:].numel(), (shape[:1] + (5,)).numel()) == (2, 4, 12, 10)
    assert ((5,) + shape).numel() == 120
    with pytest.raises(IndexError):
        shape[3]


@pytest.mark.parametrize("name", ALL_DTYPES)
def test_dtypes(name):
    dtype, peer = getattr(lmmc, name), np.dtype(held_as(name))
    assert repr(dtype) == f"lmmc.{name}"
    assert dtype.itemsize == (2 if name == "bfloat16" else peer.itemsize)
    assert (dtype.is_floating_point, dtype.is_complex) == (peer.kind == "f", peer.kind == "c")
    assert dtype.is_signed == (peer.kind in "ifc")
    assert type(lmmc.ones((), dtype=dtype).item()) is type(peer.type(1).item())


def test_to_returns_the_tensor_itself_when_nothing_changes():
    x = lmmc.ones(2, 3).T
    for same in [x.to(), x.to("cpu"), x.to(x.device), x.to(lmmc.float32), x.to(x), x.float()]:
        assert same is x
    assert x.to(copy=True).data_ptr() != x.data_ptr()
    dense = x.contiguous()
    assert dense.stride() == (2, 1) and dense.contiguous() is dense


def test_ways_to_give_to_a_dtype():
    x, wanted = lmmc.ones(2), lmmc.float64
    results = [x.to(wanted), x.to(dtype=wanted), x.to("cpu", wanted), x.to(None, wanted)]
    results += [x.to(x.double()), x.to(float), x.to(wanted, True), x.to("cpu", dtype=wanted)]
    assert {result.dtype for result in results} == {wanted}
    with refused(NotImplementedError, "cuda"):
        x.to("cuda")
    for arguments in [(np.float64,), (wanted, lmmc.int8), (3.5,)]:
        with refused(TypeError):
            x.to(*arguments)


def test_dtype_methods():
    methods = "bool byte char short int long half bfloat16 float double cfloat cdouble".split()
    dtypes = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64".split()
    found = [name_of(getattr(lmmc.ones(1), method)().dtype) for method in methods]
    assert found == [*dtypes, "complex64", "complex128"]


def test_python_numbers():
    x = lmmc.tensor([[2.5]])
    assert (x.item(), int(x), float(x), complex(x), bool(x)) == (2.5, 2, 2.5, 2.5, True)
    assert operator.index(lmmc.tensor(3)) == 3
    with refused(TypeError):
        operator.index(x)
    for convert in (bool, int, float, lmmc.Tensor.item):
        for size in (0, 2):
            with pytest.raises(lmmc.Error):
                convert(lmmc.ones(size))


def test_item_at_an_index():
    x = lmmc.arange(6).view(2, 3).T
    assert x.item(2, 0) == x.item((-1, 0)) == x.item(np.int8(2), 0) == 2
    with refused(IndexError):
        x.item(3, 0)


def test_base_and_owns_data():
    owner = lmmc.ones(2, 3)
    view = owner.T[1]
    assert owner.base is None and owner.owns_data and not owner.readonly
    assert view.base is owner and not view.owns_data
    assert view.clone().base is None and view.clone().owns_data


def test_a_view_outlives_its_source():
    view = lmmc.arange(1000)[-2:]
    lmmc.zeros(1000, dtype=lmmc.int64)
    assert view.tolist() == [998, 999]


def test_hashing_is_by_identity():
    a, b = lmmc.ones(2), lmmc.ones(2)
    assert {a: 1, b: 2}[b] == 2
    assert operator.eq(a, None) is False


def test_weak_references():
    tensor, calls = lmmc.ones(2), []
    reference = weakref.ref(tensor, calls.append)
    assert reference() is tensor
    del tensor
    reused = lmmc.ones(2)
    assert reference() is None and calls == [reference]
    assert weakref.getweakrefcount(reused) == 0


class Tagged(lmmc.Tensor):
    def __init__(self, data, tag=None):
        super().__init__(data)
        self.tag = tag


def test_results_keep_the_subclass(no_leaks):
    x, plain = Tagged([[1, 2], [3, 4]], "x"), lmmc.ones(2, 2)
    assert x.tag == "x"
    results = [-x, x + 1, plain * x, plain @ x, x.T, x[0], x.sum(), x.double(), x.T.reshape(4)]
    results += [x.clone(), next(iter(x)), x > 1, lmmc.zeros_like(x), x.max(0).values]
    assert {type(result) for result in results} == {Tagged}
    assert type(plain.add_(x)) is lmmc.Tensor


def test_a_cycle_through_a_subclass_is_collected(no_leaks):
    x = Tagged([1, 2])
    x.tag = x[1:]
    reference = weakref.ref(x)
    del x
    gc.collect()
    assert reference() is None


def test_an_uninitialised_tensor_is_refused():
    x = lmmc.Tensor.__new__(lmmc.Tensor)
    for name in ["exp", "sum", "clone", "tolist", "t", "float", "zero_", "stride", "__iter__"]:
        with refused(ValueError, "never initialised"):
            getattr(x, name)()


@pytest.mark.parametrize(
    "convert, value, kind",
    [
        (int, float("nan"), OverflowError),
        (int, float("inf"), OverflowError),
        (float, 1j, TypeError),
    ],
)
def test_an_element_with_no_such_python_number_is_refused(convert, value, kind):
    with pytest.raises(kind) as caught:
        convert(lmmc.tensor(value))
    assert isinstance(caught.value, lmmc.Error)


def test_as_subclass(no_leaks):
    plain = lmmc.zeros(2)
    tagged = plain.as_subclass(Tagged)
    assert type(tagged) is Tagged and tagged.base is plain and not hasattr(tagged, "tag")
    assert type(tagged.as_subclass(lmmc.Tensor)) is lmmc.Tensor
    tagged += 1
    assert plain.tolist() == [1, 1]
    made = [tagged.new_ones(1), tagged.new_tensor(1), tagged.new(2), *tagged.split(1)]
    assert {type(tensor) for tensor in made} == {Tagged}
    with refused(TypeError, "as_subclass"):
        plain.as_subclass(int)


@pytest.mark.parametrize("name", [*FLOATS, *COMPLEX])
def test_finfo(name):
    ours, theirs = lmmc.finfo(getattr(lmmc, name)), np.finfo(name)
    for field in ["bits", "eps", "max", "min", "tiny", "smallest_normal"]:
        assert getattr(ours, field) == float(getattr(theirs, field))
    assert (ours.resolution, ours.dtype) == (float(f"1e-{theirs.precision}"), theirs.dtype.name)


def test_finfo_of_bfloat16():
    limits = lmmc.finfo(lmmc.bfloat16)
    assert (limits.eps, limits.tiny, limits.resolution) == (2**-7, 2**-126, 0.01)
    assert limits.max == float.fromhex("0x1.fep127")


@pytest.mark.parametrize("name", INTEGERS)
def test_iinfo(name):
    ours, theirs = lmmc.iinfo(getattr(lmmc, name)), np.iinfo(name)
    assert (ours.bits, ours.min, ours.max, ours.dtype) == (
        theirs.bits,
        theirs.min,
        theirs.max,
        name,
    )


def test_which_dtypes_have_limits():
    assert lmmc.finfo() == lmmc.finfo(lmmc.complex64) != lmmc.finfo(float)
    assert lmmc.iinfo(int) == lmmc.iinfo(lmmc.int64)
    for dtype in [lmmc.bool, "float32", None, bool]:
        for limits in (lmmc.finfo, lmmc.iinfo):
            with refused(TypeError):
                limits(dtype)


def test_real_and_complex_dtypes():
    assert lmmc.complex128.to_real().to_complex() is lmmc.complex128
    assert lmmc.bfloat16.to_complex().to_real() is lmmc.float32
    assert lmmc.int8.to_real() is lmmc.int8
    with refused(TypeError, "int8"):
        lmmc.int8.to_complex()


def test_constants():
    assert (lmmc.pi, lmmc.e, lmmc.inf, lmmc.newaxis) == (math.pi, math.e, math.inf, None)
    assert math.isnan(lmmc.nan) and not hasattr(lmmc, "no_such_name")

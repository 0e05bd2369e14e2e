"""`set_default_dtype`."""

import threading

import numpy as np
import pytest

import lmmc

from op_samples.forms import arguments_of, forms_of, tensors_in
from op_samples.table import ROWS, Maker
from samples import bytes_of

OTHERS = ["float64", "bfloat16", "float16"]
FOLLOWERS = """\
tensor(0.1); tensor([]); tensor([1, 0.1]); as_tensor([[0.1]]); asarray(0.1); Tensor([1]); Tensor()
zeros(2); zeros((2,)); ones(2); empty(0); empty_strided((0,), (1,)); eye(2); full((2,), 0.1)
arange(0.1, 2); linspace(0, 1, 4); logspace(0, 1, 3); scalar_tensor(1); hann_window(4)
rand(0); randn(0); normal(0.0, 1.0, (0,)); fft.fftfreq(3); fft.rfftfreq(3); i.type(Tensor)
i / 3; i / i; 1 / i; i * 0.1; i + 0.1; i ** 0.5; 0.5 ** i; i.sqrt(); i.sigmoid(); i.atan2(i)
(i > 1) * 0.1; where(i > 1, 0.1, 0.2); where(i > 1, i, 0.2); i.clamp(max=2.5); i.logsumexp(0)
i.polygamma(1); true_divide(1, 3); trapezoid(i)""".replace("\n", ";").split(";")


@pytest.fixture(autouse=True)
def restored(request):
    yield
    lmmc.set_default_dtype(lmmc.float32)
    if "torch" in request.fixturenames:
        torch = request.getfixturevalue("torch")
        torch.set_default_dtype(torch.float32)


def evaluated(library, code):
    return eval(code.strip(), vars(library) | {"i": library.tensor([1, 2, 7])})


@pytest.mark.parametrize("name", OTHERS)
def test_floats_that_no_tensor_gave_take_it(name):
    lmmc.set_default_dtype(dtype := getattr(lmmc, name))
    assert [code for code in FOLLOWERS if evaluated(lmmc, code).dtype is not dtype] == []
    assert lmmc.get_default_dtype() is lmmc.result_type(lmmc.tensor(1), 0.5) is dtype
    assert lmmc.finfo().eps == lmmc.finfo(dtype).eps
    assert repr(lmmc.ones(1)) == "tensor([1.])"
    assert repr(lmmc.ones(1).float()) == "tensor([1.], dtype=lmmc.float32)"
    assert lmmc.ones(3)[[]].shape == (0,)
    assert (lmmc.ones(1).float() * 0.1).dtype is lmmc.float32


def test_float64_is_not_reached_through_float32(torch):
    for library in (lmmc, torch):
        library.set_default_dtype(library.float64)
    for code in [*FOLLOWERS, "tensor(0.1j)", "i * 0.1j", "linspace(0, 1j, 4)", "fft.fft(i)"]:
        ours, theirs = evaluated(lmmc, code), evaluated(torch, code)
        slack = 1e-8 if "polygamma" in code else 1e-14  # PyTorch's is no closer
        np.testing.assert_allclose(ours, theirs.numpy(), slack, 1e-15, err_msg=code, strict=True)


def test_it_is_for_every_thread_and_must_be_a_float():
    thread = threading.Thread(target=lmmc.set_default_dtype, args=(lmmc.float64,))
    thread.start()
    thread.join()
    for wrong in (lmmc.int64, lmmc.complex64, lmmc.float8_e5m2, None, "float32"):
        with pytest.raises(TypeError):
            lmmc.set_default_dtype(wrong)
    assert lmmc.tensor(1j).dtype is lmmc.complex128


def test_a_compiled_function_notices_a_change():
    compiled = lmmc.compile(lambda i: i / 3 + lmmc.ones(1), fullgraph=True)
    for name in ("float32", "float64", "float32"):
        lmmc.set_default_dtype(getattr(lmmc, name))
        expected = np.array([1, 2], name) / 3 + 1
        np.testing.assert_array_equal(compiled(lmmc.tensor([1, 2])), expected, strict=True)
    lmmc.compile(lambda: lmmc.set_default_dtype(lmmc.float64))()
    assert lmmc.get_default_dtype() is lmmc.float64


def first_calls(row, dtype, config):
    calls = list(row.calls(Maker(dtype, 0, False))) if dtype in row.dtypes else []
    return calls if config.getoption("--exhaustive") else calls[:2]


def results_and_gradients(form, call):
    arguments, options = arguments_of(call, 0)
    inputs = [x.requires_grad_() for x in tensors_in((arguments, options)) if x.is_floating_point()]
    try:
        results = tensors_in(form(*arguments, **options)) if inputs else []
        outputs = [y for y in results if y.requires_grad]
        weights = [lmmc.ones_like(y) for y in outputs]
        results += lmmc.autograd.grad(outputs, inputs, weights, materialize_grads=True)
    except (lmmc.Error, TypeError, UserWarning) as failure:
        return type(failure)
    return [(y.dtype, bytes_of(y.detach())) for y in results]


@pytest.mark.parametrize("name", ["float64", "bfloat16"])
def test_no_op_on_floats_depends_on_it(name, pytestconfig):
    differing = set()
    for row in ROWS:
        for form in list(forms_of(row.name))[: "empty" not in row.name]:
            for call in first_calls(row, "float32", pytestconfig):
                lmmc.set_default_dtype(lmmc.float32)
                expected = results_and_gradients(form, call)
                lmmc.set_default_dtype(getattr(lmmc, name))
                if results_and_gradients(form, call) != expected:
                    differing.add(row.name)
    assert " ".join(sorted(differing)) == ""


def test_ops_on_integers_follow_it_where_pytorchs_do(torch, referee, pytestconfig):
    def dtypes_from(library, form, given):
        result = referee.attempt(form, library, *given)
        return [str(y.dtype).split(".")[1] for y in referee.leaves(result, library.Tensor)]

    def agree(op, form, call, name):
        for library in (lmmc, torch):
            library.set_default_dtype(getattr(library, name))
        theirs = referee.mapped(referee.in_torch, (call.arguments, call.options))
        if referee.is_excused(op, *theirs):
            return False
        return dtypes_from(lmmc, form, arguments_of(call, 0)) == dtypes_from(torch, form, theirs)

    differing = {
        row.name
        for row in ROWS
        for _, form in list(referee.forms_of(row.name))[:1]
        for call in first_calls(row, "int64", pytestconfig)
        if agree(row.name, form, call, "float32") and not agree(row.name, form, call, "float64")
    }
    assert " ".join(sorted(differing)) == ""

"""`__torch_function__`: other types override ops, and subclasses choose whether they spread."""

import threading

import pytest

import lmmc
from lmmc import overrides
from lmmc.nn import functional as F

from op_samples.forms import arguments_of, forms_of
from op_samples.table import ROWS, Maker, mapped
from samples import refused

pytestmark = pytest.mark.usefixtures("no_leaks")


class Echo:
    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        return cls, func, types, args, kwargs


class LouderEcho(Echo):
    pass


class Declining:
    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        return NotImplemented


class Unit(lmmc.Tensor):
    """Logs each op, and then runs it."""

    log = []

    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        cls.log.append(func.__name__)
        return super().__torch_function__(func, types, args, kwargs)


class Parameter(lmmc.Tensor):
    __torch_function__ = None


@pytest.fixture
def log():
    Unit.log.clear()
    return Unit.log


TAKE_DATA = {"as_tensor", "asarray", "tensor", "from_dlpack", "as_subclass", "is_tensor"}


def test_every_op_can_be_overridden():
    seen = set()
    for row in (row for row in ROWS if row.name not in TAKE_DATA):
        call = next(iter(row.calls(Maker(row.dtypes[0], 0, False))), None)
        given = arguments_of(call, 0) if call else ((), {})
        echoes = []

        def as_echo(value, echoes=echoes):
            is_tensor = isinstance(value, lmmc.Tensor)
            return echoes.append(Echo()) or echoes[-1] if is_tensor else value

        arguments, options = mapped(as_echo, given)
        for form in forms_of(row.name) if echoes else ():
            if hasattr(form, "__wrapped__"):
                result = form(*arguments, **options)
                assert type(result) is tuple and result[1] is form, form
                seen.add(form)
    assert len(seen) > 500


def test_an_override_gets_the_call_as_it_was_made():
    x, echo = lmmc.ones(2), Echo()
    assert lmmc.add(x, other=echo, alpha=2) == (
        Echo,
        lmmc.add,
        (Echo,),
        (x,),
        {"other": echo, "alpha": 2},
    )
    assert lmmc.cat([x, echo], axis=0)[3:] == (([x, echo],), {"axis": 0})
    assert F.linear(x, echo)[1] is F.linear and x.mul(echo)[1] is lmmc.Tensor.mul


@pytest.mark.parametrize("operation", ["x + y", "x @ y", "x < y", "x[y]", "x.__iadd__(y)"])
def test_operators_ask_an_override(operation):
    assert eval(operation, {"x": lmmc.ones(2), "y": Echo()})[0] is Echo


def test_subclasses_are_asked_first_and_others_from_the_left():
    assert lmmc.add(Echo(), LouderEcho())[:3] == (LouderEcho, lmmc.add, (LouderEcho, Echo))
    assert lmmc.add(Declining(), Echo())[:3] == (Echo, lmmc.add, (Declining, Echo))
    with refused(TypeError, "add: .*Declining"):
        lmmc.add(lmmc.ones(1), Declining())


def test_a_subclass_sees_each_op_once_and_spreads(log):
    x = lmmc.ones(2, 2).as_subclass(Unit)
    results = [x + 1, -x, x[0], x.T, x.sum(), F.normalize(x), lmmc.linalg.qr(x).Q, x.max(0).values]
    assert all(type(result) is Unit for result in results)
    assert log == ["add", "neg", "__getitem__", "T", "sum", "normalize", "qr", "max"]


def test_gradients_pass_through_an_override(log):
    x = lmmc.tensor([1.0, 2.0], requires_grad=True)
    (x.as_subclass(Unit) ** 2).sum().backward()
    assert x.grad.tolist() == [2, 4] and log == ["pow", "sum", "backward"]


def test_a_subclass_may_choose_not_to_spread():
    weight = lmmc.ones(2, 2).as_subclass(Parameter)
    results = [weight + 1, weight[0], weight.T, weight @ weight, lmmc.cat([weight]), weight.sum()]
    assert all(type(result) is lmmc.Tensor for result in results)
    assert weight.add_(1) is weight
    assert type(weight * lmmc.ones(2).as_subclass(Unit)) is Unit


def test_overrides_are_turned_off_for_one_thread(log):
    x = lmmc.ones(2).as_subclass(Unit)
    with overrides.DisableTorchFunctionSubclass():
        assert type(x + 1) is lmmc.Tensor and lmmc.neg(Echo())[0] is Echo
        (thread := threading.Thread(target=x.exp)).start()
        thread.join()
    assert log == ["exp"]


def test_a_users_function_can_be_overridden():
    def double(x):
        if overrides.has_torch_function((x,)):
            return overrides.handle_torch_function(double, (x,), x)
        return x * 2

    assert double(Echo())[1] is double and double(lmmc.ones(())).item() == 2
    assert overrides.is_tensor_like(Echo()) and not overrides.is_tensor_like(1)


def test_a_compiled_function_runs_the_override_at_every_call(log):
    function = lmmc.compile(lambda x: x.exp())
    for _ in range(3):
        assert type(function(lmmc.zeros(2).as_subclass(Unit))) is Unit
    assert log == ["exp"] * 3


def test_quantized_weights_describe_themselves_like_a_tensor():
    weights = lmmc.quantize(lmmc.ones(4, 64), "int4").T
    assert (weights.dtype, weights.device) == (lmmc.float32, lmmc.device("cpu"))
    assert (weights.size(), weights.size(-1), weights.numel()) == ((64, 4), 4, 256)
    with refused(TypeError, "exp: .*QuantizedTensor"):
        lmmc.exp(weights)


class Listening(lmmc.Tensor):
    heard = None

    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        cls.heard = func
        return super().__torch_function__(func, types, args, kwargs)


@pytest.mark.parametrize(
    "name", ["__bool__", "__int__", "__float__", "__complex__", "__index__", "item"]
)
def test_reading_a_number_asks_the_override(name):
    assert getattr(lmmc.tensor(1).as_subclass(Listening), name)() == 1
    assert Listening.heard is getattr(lmmc.Tensor, name)


def test_rows_and_gradients_keep_an_overriding_class():
    x = lmmc.ones(2, 2).as_subclass(Listening).requires_grad_()
    assert {type(row) for row in (*x, *reversed(x))} == {Listening}
    (gradient,) = lmmc.autograd.grad(x.sum(), x)
    assert Listening.heard is lmmc.autograd.grad and type(gradient) is Listening


def test_an_operator_that_is_declined_tries_the_other_operand():
    class Reflecting(Declining):
        def __rmul__(self, other):
            return "reflected"

    x = lmmc.ones(2)
    assert x * Reflecting() == "reflected" and (x == Reflecting()) is False

"""Module's members, state, conversions and hooks."""

import copy
import gc
import pickle
import subprocess
import sys
import weakref

import pytest

import lmmc
from lmmc import errors, nn

pytestmark = pytest.mark.any_device


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.norm, self.last = nn.Linear(2, 2), nn.BatchNorm1d(2), nn.Linear(2, 2)
        self.last.weight = self.first.weight
        self.scale = nn.Parameter(lmmc.ones(2))
        self.shift, self.cache = nn.Buffer(lmmc.ones(2)), nn.Buffer(lmmc.ones(2), persistent=False)

    def forward(self, x):
        return self.last(self.norm(self.first(x))) * self.scale + self.shift


def names(pairs):
    return [name for name, _ in pairs]


def batch():
    return lmmc.tensor([[1.0, 2.0], [4.0, 3.0], [0.0, 1.0]])


@pytest.mark.cpu_only
def test_the_functions_load_no_modules():
    code = "import sys, lmmc.nn.functional; print([m for m in sys.modules if 'lmmc.nn.' in m])"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=300)
    assert printed == "['lmmc.nn.functional']\n"


def test_the_usual_import_paths_work():
    from lmmc.nn.common_types import _size_2_t  # noqa: F401
    from lmmc.nn.modules.batchnorm import _BatchNorm
    from lmmc.nn.modules.loss import _Loss, _WeightedLoss
    from lmmc.nn.modules.utils import _pair

    assert isinstance(nn.BatchNorm2d(1), _BatchNorm) and _pair(3) == _pair([3, 3]) == (3, 3)
    assert _Loss(None, False).reduction == "none" and _WeightedLoss().weight is None
    assert nn.parameter.Parameter is nn.Parameter and "Linear" in dir(nn)


def test_a_parameter_is_a_leaf_over_the_same_memory_with_plain_results():
    data = lmmc.ones(2, requires_grad=True) * 2
    parameter = nn.Parameter(data)
    assert parameter.is_leaf and parameter.requires_grad and parameter.data_ptr() == data.data_ptr()
    assert type(parameter + 1) is type(parameter[0]) is type(parameter.data) is lmmc.Tensor
    assert repr(parameter).startswith("Parameter containing:\ntensor([2., 2.]")


def test_members_are_listed_in_order_and_once():
    model = Model()
    assert names(model.named_parameters()) == [
        "scale", "first.weight", "first.bias", "norm.weight", "norm.bias", "last.bias"
    ]  # fmt: skip
    assert "last.weight" in names(model.named_parameters(remove_duplicate=False))
    assert names(model.named_buffers("m", recurse=False)) == ["m.shift", "m.cache"]
    assert list(model.state_dict())[:3] == ["scale", "shift", "first.weight"]
    visited = []
    assert model.apply(visited.append) is model and visited == [*model.children(), model]


def test_assignment_keeps_each_member_in_its_kind():
    model = Model()
    model.cache, model.scale, model.norm = lmmc.zeros(2), None, None
    assert "cache" not in model.state_dict() and model._parameters.copy() == {"scale": None}
    model.shift = nn.Parameter(lmmc.ones(1))
    assert list(model._buffers) == ["cache"] and model.get_parameter("shift") is model.shift
    model._parameters["shift"] = plain = lmmc.ones(1)
    assert model.shift is plain
    model._modules = {"other": model.first}
    del model.shift
    assert names(model.named_parameters()) == ["other.weight", "other.bias"]
    assert not hasattr(model, "first") and not hasattr(model, "shift")


@pytest.mark.parametrize(
    ("action", "kind"),
    [
        ("m.scale = lmmc.ones(2)", TypeError),
        ("m.scale = nn.ReLU()", TypeError),
        ("m.first = 1", TypeError),
        ("m.shift = 1", TypeError),
        ("m.register_buffer('a.b', None)", KeyError),
        ("m.register_parameter('shift', None)", KeyError),
        ("m.add_module('train', nn.ReLU())", KeyError),
        ("m.get_submodule('first.weight')", AttributeError),
        ("m.get_buffer('norm.weight')", AttributeError),
        ("m.set_submodule('first.new', nn.ReLU(), strict=True)", AttributeError),
        ("m.train('yes')", TypeError),
        ("m.to(lmmc.int32)", TypeError),
        ("m.register_forward_hook(1)", TypeError),
        ("m.load_state_dict([])", TypeError),
        ("nn.Module()(1)", NotImplementedError),
        ("Model.__new__(Model).child = m", AttributeError),
    ],
)
def test_a_mistake_is_refused_and_changes_nothing(action, kind):
    model = Model()
    before = repr(model), list(model.state_dict())
    with pytest.raises(kind) as failure:
        exec(action, globals() | {"m": model})
    assert isinstance(failure.value, lmmc.Error)
    assert (repr(model), list(model.state_dict())) == before


def test_submodules_go_by_dotted_names():
    model = nn.Sequential(Model())
    model.set_submodule("0.norm", replacement := nn.ReLU(), strict=True)
    assert model.get_submodule("0.norm") is replacement and model.get_submodule("") is model


def test_a_subclass_may_have_properties_and_its_own_getattr():
    class Wrapper(nn.Module):
        head = property(lambda self: self.inner, lambda self, x: setattr(self, "inner", x))

        def __getattr__(self, name):
            try:
                return super().__getattr__(name)
            except AttributeError:
                return getattr(self.inner, name)

    wrapper = Wrapper()
    wrapper.head = nn.Linear(2, 3)
    assert wrapper.out_features == 3 and names(wrapper.named_children()) == ["inner"]


def test_a_module_is_freed_without_the_collector():
    gc.disable()
    try:
        model = Model()
        model.register_forward_hook(lambda *_: None)
        model.compile()
        model(batch()).sum().backward()
        weight = weakref.ref(model.first.weight)
        del model
        assert weight() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_is_whole_and_apart(clone):
    model = Model().eval()
    model.compile()
    twin = clone(model)
    assert twin(batch()).equal(model(batch())) and "cache" not in twin.state_dict()
    assert twin.first.weight is twin.last.weight and type(twin.scale) is nn.Parameter
    assert twin.scale.data_ptr() != model.scale.data_ptr() and twin.scale.requires_grad


def test_a_shallow_copy_shares_members_but_not_the_lists_of_them():
    model = Model()
    twin = copy.copy(model)
    del twin.norm
    assert twin.first is model.first and len(list(model.children())) == 3


def test_a_conversion_keeps_parameters_ties_and_gradients():
    model = Model()
    model.norm.running_mean, weight = model.shift, model.first.weight
    model.phase = nn.Parameter(lmmc.tensor([1j]))
    model(batch()).sum().backward()
    assert model.to(lmmc.float64) is model and model.last.weight is weight
    assert weight.dtype is weight.grad.dtype is model.shift.dtype is lmmc.float64
    assert model.norm.running_mean is model.shift and model.phase.tolist() == [1j]
    assert model.half().norm.num_batches_tracked.dtype is lmmc.int64
    assert model.to(weight.device).scale.dtype is lmmc.float16
    assert model.to(lmmc.ones(1)).scale.dtype is lmmc.float32
    convolution = nn.Conv2d(2, 2, 2).to(memory_format=lmmc.channels_last)
    assert convolution.weight.is_contiguous(memory_format=lmmc.channels_last)


@pytest.mark.cpu_only
def test_memory_can_be_shared_or_left_out():
    assert all(x.is_shared() for x in Model().share_memory().state_dict().values())
    with lmmc.device("meta"):
        model = Model()
        assert model.double()(lmmc.ones(5, 2)).is_meta
    with pytest.warns(UserWarning, match="assign=True"):
        model.load_state_dict(Model().state_dict())
    assert model.to_empty(device="cpu").last.weight is model.first.weight
    assert all(x.is_cpu for x in model.state_dict().values())
    assert nn.utils.skip_init(nn.Linear, 2, 3).weight.is_cpu


def test_gradients_can_be_dropped_zeroed_or_turned_off():
    model = Model()
    model(batch()).sum().backward()
    model.zero_grad(set_to_none=False)
    assert model.scale.grad.tolist() == [0, 0]
    model.zero_grad()
    assert model.scale.grad is None and not model.requires_grad_(False)(batch()).requires_grad


@pytest.mark.parametrize("assign", [False, True])
def test_a_load_copies_or_takes_and_keeps_ties(assign):
    source, model = Model(), Model()
    model.scale.requires_grad_(False)
    assert repr(model.load_state_dict(source.state_dict(), assign=assign)).startswith("<All")
    assert model(batch()).equal(source(batch())) and model.first.weight is model.last.weight
    assert (model.scale.data_ptr() == source.scale.data_ptr()) is assign
    assert type(model.scale) is nn.Parameter and not model.scale.requires_grad


def test_a_load_names_all_that_does_not_fit():
    model = Model()
    state = model.state_dict() | {"first.more": 1, "firstly.bias": 1, "cache": 1}
    del state["last.bias"]
    keys = model.load_state_dict(state, strict=False)
    assert keys == (["last.bias"], ["firstly.bias", "cache", "first.more"])
    with pytest.raises(errors.ValueError, match="(?s)Missing.*'last.bias'.*Unexpected.*'cache'"):
        model.load_state_dict(state)
    with pytest.raises(errors.ValueError, match="(?s)scale: size mismatch.*shift: .*not int"):
        model.load_state_dict({"scale": lmmc.ones(1), "shift": 1}, strict=False)


def test_state_hooks_and_extra_state():
    class Counted(nn.Linear):
        def get_extra_state(self):
            return self.count

        def set_extra_state(self, state):
            self.count = state

    def rename(former, name):
        return lambda _, state, prefix, *rest: state.update(
            {prefix + name: state.pop(prefix + former)}
        )

    model = nn.Sequential(layer := Counted(1, 1))
    layer.register_state_dict_pre_hook(lambda module, *_: setattr(module, "count", 7))
    layer.register_state_dict_post_hook(rename("bias", "b"))
    layer.register_load_state_dict_pre_hook(rename("b", "bias"))
    model._register_load_state_dict_pre_hook(lambda state, *_: state.pop("old"))
    model.register_load_state_dict_post_hook(lambda _, keys: keys.unexpected_keys.clear())
    state = model.state_dict()
    assert list(state) == ["0.weight", "0._extra_state", "0.b"] and state["0._extra_state"] == 7
    model.load_state_dict(state | {"0._extra_state": 8, "other": 1, "old": 1})
    assert layer.count == 8


def test_forward_hooks_run_in_order_and_may_change_the_call():
    layer = nn.Identity()
    layer.register_forward_hook(lambda _, args, output: output + "a")
    layer.register_forward_hook(lambda _, args, output: output + "b", prepend=True)
    handle = layer.register_forward_pre_hook(lambda _, args: args[0] + "c")
    with nn.modules.module.register_module_forward_hook(lambda _, args, output: output + "g"):
        assert layer("") == "cgba" and nn.Identity()("") == "g"
    handle.remove()
    layer.register_forward_pre_hook(lambda _, a, k: ((), {"input": a[0] + "k"}), with_kwargs=True)
    layer.register_forward_hook(lambda _, a, k, output: output + k["input"], with_kwargs=True)
    assert layer("") == "kbak"


def test_a_hook_may_run_even_if_the_call_fails():
    layer, seen = nn.Module(), []
    layer.register_forward_hook(lambda *_: seen.append("never"))
    layer.register_forward_hook(lambda _, args, output: seen.append(output), always_call=True)
    with pytest.raises(NotImplementedError):
        layer()
    assert seen == [None]


def test_backward_hooks_hold_through_writes_in_place():
    model, seen = nn.Sequential(nn.Linear(2, 2), nn.ReLU(inplace=True)), []
    model(batch()).sum().backward()
    expected = model[0].weight.grad
    model.zero_grad()
    for layer in model:
        layer.register_full_backward_hook(lambda layer, *_: seen.append(layer))
    model(batch()).sum().backward()
    assert seen == [model[1], model[0]] and model[0].weight.grad.equal(expected)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copied_handle_removes_the_copys_hook(duplicate):
    layer = nn.utils.spectral_norm(nn.Linear(2, 2))
    layer.handle = layer.register_forward_hook(max)
    twin = duplicate(layer)
    twin.handle.remove()
    nn.utils.remove_spectral_norm(twin)
    assert not twin._forward_hooks and not twin._forward_pre_hooks
    assert len(layer._forward_hooks) == len(layer._forward_pre_hooks) == 1

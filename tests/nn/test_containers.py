"""The lists and dicts of modules and parameters."""

import copy

import pytest

import lmmc
from lmmc import errors, nn


@pytest.mark.parametrize("make", [lambda items: nn.Sequential(*items), nn.ModuleList])
def test_a_list_of_modules_acts_as_a_list(make):
    model = [nn.Linear(1, 1) for _ in range(3)]
    modules, extra = make(model), [nn.ReLU(), nn.Tanh()]
    for items in model, modules:
        items.insert(-1, extra[0])
        items += extra
        items[-2] = items.pop(1)
        del items[:1]
    assert list(modules) == model and list(modules[::-2]) == model[::-2]
    assert list(modules + modules) == model * 2 and list(modules._modules) == list("0123")
    with pytest.raises(errors.IndexError):
        modules[4]
    with pytest.raises(errors.TypeError):
        modules.insert(0, abs)
    assert list(modules) == model


def test_a_slice_of_a_sequential_keeps_its_names_and_can_grow():
    model = nn.Sequential(nn.Linear(1, 1), nn.ReLU(), nn.Linear(1, 1))
    tail = model[1:].append(nn.Tanh())
    assert list(tail._modules) == ["1", "2", "3"] and tail[1] is model[2] and len(2 * tail) == 6
    assert nn.Sequential({"only": nn.ReLU()})(lmmc.tensor(-1.0)) == 0


def test_a_dict_of_modules_acts_as_a_dict():
    modules = nn.ModuleDict([("b", first := nn.Linear(1, 1))])
    modules.update(nn.ModuleDict({"a": nn.ReLU(), "c": nn.ReLU()}))
    del modules["c"]
    assert list(modules.keys()) == ["b", "a"] and modules.b is modules["b"] is first
    assert modules.pop("b") is first and "b" not in modules and not modules.state_dict()
    for action in lambda: modules["b"], lambda: modules.update({"keys": first}):
        with pytest.raises(errors.KeyError):
            action()
    modules.clear()
    assert len(modules) == 0


def test_tensors_become_parameters_and_other_items_stay():
    items = nn.ParameterList([lmmc.ones(1), "text"]).append(lmmc.zeros(2))
    named = nn.ParameterDict({"w": lmmc.ones(1), "n": 1})
    named["n"] = named.setdefault("v", lmmc.ones(3))
    twin = copy.deepcopy(nn.ModuleList([items, named]))
    assert list(twin.state_dict()) == ["0.0", "0.2", "1.w", "1.v", "1.n"]
    assert type(twin[0][-1]) is nn.Parameter and twin[0][:2][1] == "text"
    assert named.popitem()[0] == "v" and list(named | named.copy()) == ["n", "w"]
    assert named.get("v") is None

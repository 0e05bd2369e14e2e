"""The manual's table of what lmmc lacks is true, and whole."""

import re
from importlib import import_module

import pytest
from pages import PAGES, ROOT

MODULES = """nn nn.functional nn.init nn.utils nn.utils.parametrizations nn.utils.parametrize
    nn.utils.rnn optim optim.lr_scheduler utils.data autograd.functional distributions""".split()
TABLE = {
    module.strip("`"): set(re.findall(r"`(\w+)`", names))
    for module, names in PAGES[ROOT / "docs/from-pytorch.md"].rows_under("Module", "Lacks")
}


def documented(module):
    """What it exports with a docstring. With no `__all__`, that leaves out what it only imports."""
    homes = "torch.nn", "torch._C._nn"
    names = getattr(module, "__all__", None) or [
        name
        for name, value in vars(module).items()
        if getattr(value, "__module__", "") == "torch"
        or getattr(value, "__module__", "").startswith(homes)
    ]
    return {name for name in names if name[0] != "_" and getattr(module, name).__doc__}


def test_it_has_a_row_for_each_module():
    assert list(TABLE) == MODULES


@pytest.mark.parametrize("name", MODULES)
def test_it_lists_just_the_names_that_are_missing(torch, name):
    ours, theirs = import_module(f"lmmc.{name}"), import_module(f"torch.{name}")
    assert TABLE[name] == {each for each in documented(theirs) if not hasattr(ours, each)}

"""Every op that the dispatch point sees has a gradient, is constant, or says why it has none."""

from codegen.op_table import OPS

from lmmc._ops._framework.registry import FUNCTIONS, METHODS
from lmmc.autograd._rules.table import RULES

PRIMITIVES = {op.name for op in OPS} - {"copy"}  # which the engine differentiates itself


def opaque_ops():
    entries = [entry for module in (*FUNCTIONS.values(), METHODS) for entry in module.values()]
    return {
        f"{entry.__module__}.{entry.__name__}".removeprefix("lmmc.")
        for entry in entries
        if entry.__wrapped__ and entry.is_opaque  # known only once its module is imported
    }


def test_every_op_has_a_rule():
    assert sorted((PRIMITIVES | opaque_ops()) - set(RULES)) == []


def test_every_rule_has_an_op():
    assert sorted(set(RULES) - PRIMITIVES - opaque_ops()) == []

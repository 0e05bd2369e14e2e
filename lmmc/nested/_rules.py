"""Decorators that say how ops take nested tensors."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from lmmc._enums import Status
from lmmc._errors import error
from lmmc._ops._framework.registry import FUNCTIONS, METHODS
from lmmc.nested._tensor import RULES, NestedTensor, no_rule

Rule = TypeVar("Rule", bound=Callable[..., Any])


def ops_named(names: str) -> set[Any]:
    tables = FUNCTIONS["lmmc"], FUNCTIONS["lmmc.nn.functional"], METHODS
    return {table[name] for name in names.split() for table in tables if name in table}


def plain_rule(names: str, *others: Any) -> Callable[[Rule], Rule]:
    """The rule gets the op, and its arguments as they were given."""

    def add(target: Rule) -> Rule:
        RULES.update(dict.fromkeys([*ops_named(names), *others], target))
        return target

    return add


def rule(names: str, *others: Any) -> Callable[[Rule], Rule]:
    """The rule gets the op, its first argument, and all the others by name, with their defaults."""

    def add(target: Rule) -> Rule:
        @plain_rule(names, *others)
        def call(op: Any, /, *args: Any, **kwargs: Any) -> Any:
            first, rest = bound(op, args, kwargs)
            return target(op, first, **rest)

        return target

    return add


def method_rule(names: str, *others: Any) -> Callable[[Rule], Rule]:
    """`rule`, where only the first argument may be nested."""

    def add(target: Rule) -> Rule:
        @rule(names, *others)
        def call(op: Any, first: Any, /, **rest: Any) -> Any:
            return target(op, only_nested(op, first, rest), **rest)

        return target

    return add


def only_nested(op: Any, first: Any, rest: dict[str, Any]) -> NestedTensor:
    for name, value in rest.items():
        if isinstance(value, NestedTensor):
            raise no_rule(op.__name__, f"as {name}")
    if not isinstance(first, NestedTensor):
        raise no_rule(op.__name__, "in a list")
    return first


signature_of = functools.cache(inspect.signature)


def bound(op: Any, args: Any, kwargs: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    for theirs, ours in ("axis", "dim"), ("keepdims", "keepdim"):
        if theirs in kwargs and ours not in kwargs:
            kwargs[ours] = kwargs.pop(theirs)
    try:
        call = signature_of(op).bind(*args, **kwargs)
    except TypeError as failure:
        raise error(Status.WRONG_TYPE, f"{op.__name__}: {failure}") from None
    call.apply_defaults()
    rest = call.arguments
    if rest.pop("out", None) is not None:
        raise no_rule(op.__name__, "with out=")
    return rest.pop(next(iter(rest))), rest

"""The table of gradients, keyed by a primitive's name or by an opaque op's public one.

A partial is a function that gives the gradient of one operand. Its parameter names say what is
saved for it, and only the partials that are needed save anything:

- for any op, `grad`;
- for a primitive, the operands `a`, `b`, `c` and `d`; its results and its attributes, by their
  names in the op table; and `attributes`, a dict of them all;
- for an opaque op, its own parameters, and `result`, which like `grad` may be a tuple;
- for any operand, `NAME_shape` and `NAME_dtype`, which keep no tensor;
- for a joint rule, `needs`: a bool for each operand of a primitive, or a set of parameter names.

A parameter with a default is left alone. The engine sums what a partial gives over broadcast axes,
expands it if it is smaller, and casts it to the operand's dtype. None stands for zeros.
"""

from __future__ import annotations

from inspect import signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Partial = Callable[..., Any]


class Rule:
    """How one op is differentiated. With no partials and no reason, its result is a constant."""

    def __init__(
        self,
        partials: dict[str, Partial | None] | None = None,
        jointly: Partial | None = None,
        reason: str | None = None,
        constant_results: tuple[int, ...] = (),
    ) -> None:
        self.partials = partials or {}  # by operand; a primitive's are named "a" to "d"
        self.jointly = jointly
        self.reason = reason  # why the op has no gradient
        self.constant_results = constant_results  # the positions of those that need none

    @property
    def is_constant(self) -> bool:
        return not self.partials and self.jointly is None and self.reason is None


RULES: dict[str, Rule] = {}


def parameters_of(partial: Partial) -> tuple[str, ...]:
    parameters = signature(partial).parameters.values()
    return tuple(each.name for each in parameters if each.default is each.empty)


def enter(name: str, rule: Rule) -> None:
    if RULES.setdefault(name, rule) is not rule:
        raise ValueError(f"{name} has two gradient rules")


def gradient(
    name: str,
    /,
    *partials: Partial | None,
    jointly: Partial | None = None,
    constant_results: tuple[int, ...] = (),
    **named: Partial | None,
) -> None:
    """One partial for each operand, or one function for all. An operand without one raises."""
    enter(
        name,
        Rule(dict(zip("abcd", partials, strict=False)) | named, jointly, None, constant_results),
    )


def constant(*names: str) -> None:
    """The results of these ops never need a gradient."""
    for name in names:
        enter(name, Rule())


def no_gradient(*names: str, reason: str) -> None:
    """These ops raise when a gradient is needed of them."""
    for name in names:
        enter(name, Rule(reason=reason))

"""lmmc's own exception for a built-in one that a bad argument caused inside an op.

An op that succeeds pays nothing for this, so ops need no checks beyond those that keep them right.
"""

import inspect
import numbers
import sys
import traceback
from collections.abc import Callable
from typing import Any

from lmmc._enums import Status
from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._tensor.tensor import Tensor

NOT_THE_CALLERS = {"lmmc", "numpy", "scipy", *sys.stdlib_module_names}
STATUSES: dict[type, Status] = {
    IndexError: Status.INDEX_OUT_OF_BOUNDS,
    OverflowError: Status.OUT_OF_RANGE,
    TypeError: Status.WRONG_TYPE,
    UnicodeEncodeError: Status.INVALID_ARGUMENT,
    ValueError: Status.INVALID_ARGUMENT,
}
# What each word of an annotation admits. Any other word admits everything.
KINDS: dict[str, type | tuple[type, ...]] = {
    "None": type(None),
    "str": str,
    "Tensor": Tensor,
    "int": (numbers.Integral, Tensor),
    "float": (numbers.Real, Tensor),
    "complex": (numbers.Complex, Tensor),
}


def passed_the_callers_code(failure: Exception) -> bool:
    frames = traceback.walk_tb(failure.__traceback__)
    modules = [str(frame.f_globals.get("__name__")) for frame, _ in frames]
    return any(module.partition(".")[0] not in NOT_THE_CALLERS for module in modules)


def misfit(op: str, target: Callable[..., Any], arguments: Any, options: Any) -> Error | None:
    """The refusal of the first argument that its annotation does not admit."""
    signature = inspect.signature(target)
    try:
        given = signature.bind(*arguments, **options).arguments
    except TypeError:
        return None
    for name, value in given.items():
        parameter = signature.parameters[name]
        words = inspect.formatannotation(parameter.annotation).strip("'").replace("lmmc.", "")
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            if not any(isinstance(value, KINDS.get(word, object)) for word in words.split(" | ")):
                return wrong_type(op, f"{words.replace(' | ', ' or ')} as {name}", value)
    return None


def refusal_for(
    failure: Exception, op: str, target: Callable[..., Any], arguments: Any, options: Any
) -> Error | None:
    """None if the failure should pass as it is: the caller's own, NumPy's to NumPy, or a file's."""
    if op.startswith("__array") or isinstance(failure, OSError | Warning | AssertionError):
        return None
    if passed_the_callers_code(failure):
        return None
    refusal = misfit(op, target, arguments, options)
    if refusal is None and type(failure) in STATUSES:
        cause = str(failure).removeprefix(f"{target.__code__.co_name}() ")
        return error(STATUSES[type(failure)], f"{op}: {cause}")
    if refusal is None and isinstance(failure, RecursionError) and "repr" in str(failure):
        return invalid(f"{op}: a bad argument nests too deeply even to be shown")
    return refusal

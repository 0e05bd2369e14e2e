"""How a checkpoint is refused for asking more than the default allows."""

import pickle
from typing import Any

from lmmc import _errors
from lmmc._enums import Status
from lmmc._errors import Error, error


class UnpicklingError(_errors.ValueError, pickle.UnpicklingError):
    """A pickle asks for more than tensors and plain data."""


def refusal(action: str, remedy: str = "") -> Error:
    message = (
        f"it {action}, and only tensors and plain data load by default. If you trust the file, "
        f"pass weights_only=False, which lets it run any code{remedy}"
    )
    return error(Status.INVALID_ARGUMENT, message, UnpicklingError)


def are_sizes(values: Any) -> bool:
    return isinstance(values, tuple) and all(type(n) is int and 0 <= n < 2**63 for n in values)


def check_attributes(kind: type, state: Any) -> None:
    """None may hide a method, or be special: NumPy takes an address from `__array_interface__`."""
    if type(state) is not dict or not all(type(name) is str for name in state):
        raise refusal(f"gives a {kind.__name__} a state other than attributes")
    for name in state:
        if name.startswith("__") or callable(getattr(kind, name, None)):
            raise refusal(f"sets the attribute {name[:80]!r} of a {kind.__name__}")

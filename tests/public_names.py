"""What lmmc offers to Python programs."""

import functools
import types

import lmmc

OWNERS = [("", lmmc), ("", lmmc.Tensor), ("linalg.", lmmc.linalg), ("fft.", lmmc.fft)]
OWNERS += [("nn.functional.", lmmc.nn.functional)]
MEMBERS = [
    (prefix + name, member)
    for prefix, owner in OWNERS
    for name, member in vars(owner).items()
    if not name.startswith("_") and not isinstance(member, types.ModuleType)
    if callable(member) or owner is lmmc.Tensor
]
OPS = {name for name, member in MEMBERS if not isinstance(member, type)}


def aliases_of(name):
    """The other names of the same function."""
    targets = [member for other, member in MEMBERS if other == name]
    return {other for other, member in MEMBERS if any(member is t for t in targets)} - {name}


def members_named(op):
    """Those of an op's function, method and in-place form that exist. A property is its getter."""
    *path, last = op.split(".")
    if callable(function := getattr(functools.reduce(getattr, path, lmmc), last, None)):
        yield function
    for name in (op, f"{op}_"):
        if (member := getattr(lmmc.Tensor, name, None)) is not None:
            yield member if callable(member) else member.__get__

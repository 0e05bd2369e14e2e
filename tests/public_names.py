"""What lmmc offers to Python programs."""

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

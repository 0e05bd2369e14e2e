"""Ops that reduce axes."""

from .row import Op, X

ROWS: list[Op] = [
    Op(43, "sum", X, "bifc", "The sum over axes.", "widen", "reduction", regular=False),
    Op(44, "mean", X, "fc", "The mean over axes.", "same", "reduction", kernel="sum",
       regular=False),
    Op(45, "amin", X, "bif", "The least value over axes.", "same", "reduction", nonempty=True),
    Op(46, "amax", X, "bif", "The greatest value over axes.", "same", "reduction", nonempty=True),
    Op(47, "argmin", X, "bif", "The row-major index of the first least value over axes.", "index",
       "reduction", nonempty=True),
    Op(48, "argmax", X, "bif", "The row-major index of the first greatest value over axes.",
       "index", "reduction", nonempty=True),
]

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
    Op(138, "prod", X, "bifc", "The product over axes.", "widen", "reduction", regular=False),
    Op(139, "nansum", X, "bif", "The sum over axes of all but NaN.", "widen", "reduction",
       dtypes="FLOAT32 FLOAT64", regular=False),
    Op(140, "all", X, "bifc", "Whether every element over axes is non-zero.", "same", "reduction",
       signless=True, regular=False),
    Op(141, "any", X, "bifc", "Whether some element over axes is non-zero.", "same", "reduction",
       signless=True, regular=False),
    Op(142, "count_nonzero", X, "bifc", "How many elements over axes are non-zero.", "same",
       "reduction", signless=True, regular=False),
    Op(143, "logsumexp", X, "f", "The logarithm of the sum of exponentials over axes.", "float",
       "reduction", regular=False),
    Op(144, "var", X, "fc", "The variance over axes.", "real", "reduction", regular=False),
    Op(145, "std", X, "fc", "The standard deviation over axes.", "real", "reduction",
       regular=False),
    Op(146, "vector_norm", X, "fc", "The norm of the elements over axes.", "real", "reduction",
       dtypes="FLOAT32 FLOAT64", regular=False),
]

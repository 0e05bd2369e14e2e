"""Ops that reduce axes."""

from typing import Any

from .row import Op, Rule, X


def reduction(id: int, name: str, kinds: str, rule: Rule, doc: str, attributes: str = "",
              regular: bool = False, **facts: Any) -> Op:
    return Op(id, name, X, kinds, doc, rule, "reduction", f"axes keepdim {attributes}".strip(),
              regular=regular, **facts)


EXTREME: dict[str, Any] = {"nonempty": True, "regular": True}

ROWS: list[Op] = [
    reduction(43, "sum", "bifc", "widen", "The sum over axes."),
    reduction(44, "mean", "fc", "same", "The mean over axes.", kernel="sum"),
    reduction(45, "amin", "bif", "same", "The least value over axes.", **EXTREME),
    reduction(46, "amax", "bif", "same", "The greatest value over axes.", **EXTREME),
    reduction(47, "argmin", "bif", "index",
              "The row-major index of the first least value over axes.",
              results="indices values", **EXTREME),
    reduction(48, "argmax", "bif", "index",
              "The row-major index of the first greatest value over axes.",
              results="indices values", **EXTREME),
    reduction(138, "prod", "bifc", "widen", "The product over axes."),
    reduction(139, "nansum", "bif", "widen", "The sum over axes of all but NaN.",
              dtypes="FLOAT32 FLOAT64"),
    reduction(140, "all", "bifc", "same", "Whether every element over axes is non-zero.",
              signless=True),
    reduction(141, "any", "bifc", "same", "Whether some element over axes is non-zero.",
              signless=True),
    reduction(142, "count_nonzero", "bifc", "same", "How many elements over axes are non-zero.",
              signless=True),
    reduction(143, "logsumexp", "f", "float",
              "The logarithm of the sum of exponentials over axes."),
    reduction(144, "var", "fc", "real", "The variance over axes.", "correction"),
    reduction(145, "std", "fc", "real", "The standard deviation over axes.", "correction"),
    reduction(146, "vector_norm", "fc", "real", "The norm of the elements over axes.", "order",
              dtypes="FLOAT32 FLOAT64"),
]

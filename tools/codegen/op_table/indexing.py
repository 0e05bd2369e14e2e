"""Ops that read or write at the places that a tensor of indices names."""

from .row import Op

ALONG = "axis wraps checks_late"


def scatter(id: int, name: str, kinds: str, doc: str) -> Op:
    return Op(id, name, "input index values", kinds, doc, family="gather", cost=4, updates=True,
              attributes=f"{ALONG} wide_values", regular=False)


ROWS: list[Op] = [
    Op(148, "gather", "input index", "bifc", "The elements that an index names along one axis.",
       family="gather", attributes=ALONG, cost=4, regular=False),
    scatter(149, "scatter", "bifc", "The input, with the values written at the index."),
    scatter(150, "scatter_add", "bifc", "The input, with the values added at the index."),
    scatter(151, "scatter_mul", "bifc", "The input, multiplied by the values at the index."),
    scatter(152, "scatter_min", "bif", "The input, lowered to the values at the index."),
    scatter(153, "scatter_max", "bif", "The input, raised to the values at the index."),
]

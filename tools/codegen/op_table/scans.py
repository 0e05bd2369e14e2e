"""Ops that keep the input's shape and work along one axis."""

from typing import Any

from .row import Op, X

SCAN: dict[str, Any] = {"family": "scan", "attributes": "axis", "regular": False}

ROWS: list[Op] = [
    Op(129, "cumsum", X, "bifc", "The running sum.", "widen", cost=2, **SCAN),
    Op(130, "cumprod", X, "bifc", "The running product.", "widen", cost=2, **SCAN),
    Op(131, "cummin", X, "bif", "The least value so far, or NaN from the first on.", cost=2,
       **SCAN),
    Op(132, "cummax", X, "bif", "The greatest value so far, or NaN from the first on.", cost=2,
       **SCAN),
    Op(133, "cumargmin", X, "bif", "The index of the latest least value or NaN so far.", "index",
       cost=4, **SCAN),
    Op(134, "cumargmax", X, "bif", "The index of the latest greatest value or NaN so far.", "index",
       cost=4, **SCAN),
    Op(135, "logcumsumexp", X, "fc", "The logarithm of the running sum of exponentials.", cost=32,
       **SCAN),
    Op(136, "softmax", X, "f", "The exponentials, scaled to sum to 1.", cost=6, **SCAN),
    Op(137, "log_softmax", X, "f", "The logarithm of the softmax.", cost=6, **SCAN),
]

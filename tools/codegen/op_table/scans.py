"""Ops that keep the input's shape and work along one axis."""

from typing import Any

from .row import Op, X

SCAN: dict[str, Any] = {"family": "scan", "regular": False}

ROWS: list[Op] = [
    Op(200, "cumsum", X, "bifc", "The running sum.", "widen", cost=2, **SCAN),
    Op(201, "cumprod", X, "bifc", "The running product.", "widen", cost=2, **SCAN),
    Op(202, "cummin", X, "bif", "The least value so far, or NaN from the first on.", cost=2,
       **SCAN),
    Op(203, "cummax", X, "bif", "The greatest value so far, or NaN from the first on.", cost=2,
       **SCAN),
    Op(204, "cumargmin", X, "bif", "The index of the latest least value or NaN so far.", "index",
       cost=4, **SCAN),
    Op(205, "cumargmax", X, "bif", "The index of the latest greatest value or NaN so far.", "index",
       cost=4, **SCAN),
    Op(206, "logcumsumexp", X, "fc", "The logarithm of the running sum of exponentials.", cost=32,
       **SCAN),
    Op(207, "softmax", X, "f", "The exponentials, scaled to sum to 1.", cost=6, **SCAN),
    Op(208, "log_softmax", X, "f", "The logarithm of the softmax.", cost=6, **SCAN),
]

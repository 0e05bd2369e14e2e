"""The one primitive that stands for all of users' kernels."""

from .row import Op

ROWS = [
    Op(197, "kernel", "a b c d", "bifc", "A user's loops, on the first few operands.",
       family="kernel", attributes="address inputs axis", cost=8, regular=False),
]

"""Ops that read or write at the places that a tensor of indices names."""

from .row import Op

ROWS: list[Op] = [
]

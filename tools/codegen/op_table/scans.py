"""Ops that keep the input's shape and work along one axis."""

from .row import Op

ROWS: list[Op] = [
]

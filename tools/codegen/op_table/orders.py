"""Ops that rank, search and count."""

from .row import Op

ROWS: list[Op] = [
]

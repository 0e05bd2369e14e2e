"""Ops that slide a window over spatial axes."""

from .row import Op

ROWS: list[Op] = []

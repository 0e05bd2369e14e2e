"""Ops on quantized weights."""

from .row import Op

ROWS: list[Op] = []

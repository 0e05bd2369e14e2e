"""Normalisation and attention."""

from .row import Op

ROWS: list[Op] = []

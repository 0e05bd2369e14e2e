"""Composite ops: a few lines each over other ops."""

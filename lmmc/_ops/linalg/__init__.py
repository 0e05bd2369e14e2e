"""Factorizations, solvers and matrix functions."""

"""Gradients of factorizations and solvers."""

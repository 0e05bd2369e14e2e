"""Gradients of the elementwise ops."""

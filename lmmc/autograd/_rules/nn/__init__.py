"""Gradients of the layers, activations and losses."""

"""Gradients of products and distances."""

"""Quantized weights, and products with them."""

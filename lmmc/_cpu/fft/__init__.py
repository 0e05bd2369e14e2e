"""Fourier transforms of batches of short signals."""

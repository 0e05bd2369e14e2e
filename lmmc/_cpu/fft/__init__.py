"""Fourier transforms. The kernels take short signals, and longer ones are reduced to those."""

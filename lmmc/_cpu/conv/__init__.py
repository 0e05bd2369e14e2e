"""Convolution, pooling and resampling.

Beyond cache-sized scratch, these need only: tables of spans for resampling, a dense copy of a
strided or half-precision weight, the weight gradient's partial sums, and floats for uint8 images.
"""

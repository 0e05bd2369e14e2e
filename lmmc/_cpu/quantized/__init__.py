"""Quantized weights, and products with them.

Sixteen rows are interleaved, so that each vector lane holds one row and nothing is summed across a
vector. Inputs are rounded to int16 by blocks, which needs no VNNI and loses far less than int8
would.
"""

"""Random numbers.

The bits come through the C interface of NumPy's bit generators, and the engine shapes them.
"""

"""Writes the files that follow from the op table, the C headers and the Cython signatures."""

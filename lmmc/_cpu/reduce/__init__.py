"""Reductions over axes.

A sum that overflows shows it, and is run again on scaled inputs (rescaling.pxd). A product that
dips below the range leaves no such trace, so products always keep their power of two apart. Matrix-
vector products and `dot` are sums with weights.
"""

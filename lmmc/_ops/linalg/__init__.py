"""Factorizations, solvers and matrix functions.

LU, QR, small Cholesky factors and what is solved with them are the engine's, as in C. So they never
wake OpenBLAS's workers to spin against ours. The rest is LAPACK's, through NumPy.
"""

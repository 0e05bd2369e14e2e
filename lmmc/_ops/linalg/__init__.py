"""Factorizations, solvers and matrix functions.

LU, QR and triangular solves are lmmc's own, because NumPy lacks two of them and has QR only in
double precision. Kernels take small matrices and narrow panels. Python halves the larger ones,
which leaves most of the work to the matrix product, and never wakes OpenBLAS's workers to spin
against ours. The rest is LAPACK's, through NumPy.
"""

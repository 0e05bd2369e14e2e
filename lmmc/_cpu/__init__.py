"""The CPU's backend. Its modules are linked into liblmmc.so, and are never imported.

Each kernel is written once, as a scalar expression that the compiler vectorises or over the vector
types of simd/simd.h. It is compiled for `baseline` (SSE2 or NEON), and on x86-64 also for `avx2`
and `avx512`. Nothing uses -ffast-math, and the compiler may not fuse a multiply with an add by
itself.

So arithmetic and conversions have the same bits on every instruction set. Transcendental functions,
sums and matrix products may differ in their last bits. The functions in simd/math are included once
for each precision, and tools/fit_polynomials.py derives their coefficients.
"""

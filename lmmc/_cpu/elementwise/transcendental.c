/* Loops of the exponentials, logarithms, powers and activations. */
#include "_cpu/simd/math/loops.h"

UNARY_LOOPS(exp, 1)
UNARY_LOOPS(exp2, 2)
UNARY_LOOPS(expm1, 2)
UNARY_LOOPS(rsqrt, 1)
BINARY_LOOPS(pow, 1)

UNARY_LOOPS(log, 1)
UNARY_LOOPS(log2, 1)
UNARY_LOOPS(log10, 1)
UNARY_LOOPS(log1p, 1)
UNARY_LOOPS(logit, 1)
BINARY_LOOPS(logit_clamped, 1)
BINARY_LOOPS(xlogy, 1)
BINARY_LOOPS(logaddexp, 1)
BINARY_LOOPS(logaddexp2, 1)

UNARY_LOOPS(sigmoid, 4)
UNARY_LOOPS(gelu, 4)
UNARY_LOOPS(gelu_tanh, 4)
UNARY_LOOPS(silu, 4)

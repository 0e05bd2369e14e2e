/* Loops of the error, gamma and Bessel functions. */
#include "_cpu/simd/math/loops.h"

UNARY_LOOPS(erf, 4)
UNARY_LOOPS(erfc, 2)
UNARY_LOOPS(erfinv, 1)
UNARY_LOOPS(lgamma, 1)
UNARY_LOOPS(digamma, 1)
UNARY_LOOPS(trigamma, 1)
BINARY_LOOPS(igamma, 1)
BINARY_LOOPS(igammac, 1)
UNARY_LOOPS(i0, 1)

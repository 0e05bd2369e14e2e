/* Transcendental functions of whole vectors: exp_f32, exp_f64, log_f32 and so on.
 *
 * A lane's result depends on that lane alone. A branch on any_lane() only skips work that would
 * leave the ordinary lanes as they are.
 *
 * The headers that generic.h lists are written once, in the vocabulary below, and are included
 * once per precision. */
#ifndef LMMC_CPU_SIMD_MATH_FUNCTIONS_H
#define LMMC_CPU_SIMD_MATH_FUNCTIONS_H

#include <float.h>
#include <math.h>

#include "_cpu/simd/naming.h"
#include "coefficients.h"

#define TYPED(name) PASTE(name, real)
#define real BY_PRECISION(f32, f64)
#define vreal BY_PRECISION(vf32, vf64)
#define vmask BY_PRECISION(vi32, vi64)
#define vbits BY_PRECISION(vu32, vu64)

#define FRACTION_BITS BY_PRECISION(23, 52)
#define EXPONENT_BIAS BY_PRECISION(127, 1023)
#define SIGN_POSITION BY_PRECISION(31, 63)
/* Adding this rounds a small number to an integer, and leaves it in the low bits of the sum. */
#define ROUNDER BY_PRECISION(0x1.8p23f, 0x1.8p52)
/* Below this, the square of a number is lost when added to 1. */
#define NEGLIGIBLE BY_PRECISION(0x1p-12f, 0x1p-27)

#define SPLAT TYPED(splat)
#define SELECT TYPED(select)
#define FMA TYPED(fma)
#define TERMS(name) (sizeof TYPED(name) / sizeof(real))
#define POLYNOMIAL(name, x) TYPED(polynomial)(x, TYPED(name), TERMS(name))

#define BY_PRECISION(for_f32, for_f64) for_f32
#include "generic.h"
#undef BY_PRECISION
#define BY_PRECISION(for_f32, for_f64) for_f64
#include "generic.h"

/* These compute in float64, whatever the precision of their operands. */
#include "widening.h"

#include "bessel.h"
#include "gamma.h"
#include "incomplete_gamma.h"
#include "unsigned_pow.h"
#undef BY_PRECISION

#undef TYPED
#undef real
#undef vreal
#undef vmask
#undef vbits
#undef FRACTION_BITS
#undef EXPONENT_BIAS
#undef SIGN_POSITION
#undef ROUNDER
#undef NEGLIGIBLE
#undef SPLAT
#undef SELECT
#undef FMA
#undef TERMS
#undef POLYNOMIAL

#endif

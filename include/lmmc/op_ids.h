/* Written by tools/generate. Do not edit. */
/* The ops, each with the function that takes it, and its operands. */
#ifndef LMMC_OP_IDS_H
#define LMMC_OP_IDS_H

#include "base.h"

typedef enum lmmc_op_t LMMC_OPEN_ENUM {
    /* lmmc_unary(input): The negation. */
    LMMC_OP_NEG = 2,
    /* lmmc_unary(input): The absolute value. */
    LMMC_OP_ABS = 3,
    /* lmmc_unary(input): The square root. */
    LMMC_OP_SQRT = 4,
    /* lmmc_unary(input): The exponential. */
    LMMC_OP_EXP = 5,
    /* lmmc_unary(input): The natural logarithm. */
    LMMC_OP_LOG = 6,
    /* lmmc_unary(input): The sine, of radians. */
    LMMC_OP_SIN = 7,
    /* lmmc_unary(input): The cosine, of radians. */
    LMMC_OP_COS = 8,
    /* lmmc_unary(input): The hyperbolic tangent. */
    LMMC_OP_TANH = 9,
    /* lmmc_unary(input): The error function. */
    LMMC_OP_ERF = 10,
    /* lmmc_unary(input): The input where it is positive, and zero elsewhere. */
    LMMC_OP_RELU = 11,
    /* lmmc_unary(input): The logistic function, 1 / (1 + exp(-input)). */
    LMMC_OP_SIGMOID = 12,
    /* lmmc_unary(input): The input times its normal CDF. */
    LMMC_OP_GELU = 13,
    /* lmmc_unary(input): GELU's tanh approximation. */
    LMMC_OP_GELU_TANH = 14,
    /* lmmc_unary(input): The input times its sigmoid. */
    LMMC_OP_SILU = 15,
    /* lmmc_unary(input): Every bit flipped; logical not for bool. */
    LMMC_OP_BITWISE_NOT = 16,
    /* lmmc_binary(input, other): The sum. */
    LMMC_OP_ADD = 17,
    /* lmmc_binary(input, other): The difference. */
    LMMC_OP_SUB = 18,
    /* lmmc_binary(input, other): The product. */
    LMMC_OP_MUL = 19,
    /* lmmc_binary(input, other): The true quotient. */
    LMMC_OP_DIV = 20,
    /* lmmc_binary(input, other): The quotient, rounded down. */
    LMMC_OP_FLOOR_DIVIDE = 21,
    /* lmmc_binary(input, other): The quotient, rounded toward zero. */
    LMMC_OP_TRUNC_DIVIDE = 22,
    /* lmmc_binary(input, other): The remainder with the divisor's sign. */
    LMMC_OP_REMAINDER = 23,
    /* lmmc_binary(input, other): The remainder with the dividend's sign. */
    LMMC_OP_FMOD = 24,
    /* lmmc_binary(input, exponent): The input raised to a power. */
    LMMC_OP_POW = 25,
    /* lmmc_binary(input, other): Whether input == other. */
    LMMC_OP_EQ = 26,
    /* lmmc_binary(input, other): Whether input != other. */
    LMMC_OP_NE = 27,
    /* lmmc_binary(input, other): Whether input < other. */
    LMMC_OP_LT = 28,
    /* lmmc_binary(input, other): Whether input <= other. */
    LMMC_OP_LE = 29,
    /* lmmc_binary(input, other): Whether input > other. */
    LMMC_OP_GT = 30,
    /* lmmc_binary(input, other): Whether input >= other. */
    LMMC_OP_GE = 31,
    /* lmmc_binary(input, other): The bits set in both. */
    LMMC_OP_BITWISE_AND = 32,
    /* lmmc_binary(input, other): The bits set in either. */
    LMMC_OP_BITWISE_OR = 33,
    /* lmmc_binary(input, other): The bits set in exactly one. */
    LMMC_OP_BITWISE_XOR = 34,
    /* lmmc_binary(input, other): A left shift; a count out of range gives 0. */
    LMMC_OP_BITWISE_LEFT_SHIFT = 35,
    /* lmmc_binary(input, other): A right shift that keeps the sign. */
    LMMC_OP_BITWISE_RIGHT_SHIFT = 36,
    /* lmmc_binary(input, other): The lesser of each pair, or NaN if either is. */
    LMMC_OP_MINIMUM = 37,
    /* lmmc_binary(input, other): The greater of each pair, or NaN if either is. */
    LMMC_OP_MAXIMUM = 38,
    /* lmmc_ternary(condition, input, other): input where the condition holds, else other. */
    LMMC_OP_WHERE = 39,
    /* lmmc_ternary(input, min, max): minimum(maximum(input, min), max). */
    LMMC_OP_CLAMP = 40,
    /* lmmc_ternary(input, other, alpha): input + alpha * other. */
    LMMC_OP_ADD_SCALED = 41,
    /* lmmc_ternary(input, other, alpha): input - alpha * other. */
    LMMC_OP_SUB_SCALED = 42,
    /* lmmc_reduce(input): The sum over axes. */
    LMMC_OP_SUM = 43,
    /* lmmc_reduce(input): The mean over axes. */
    LMMC_OP_MEAN = 44,
    /* lmmc_reduce(input): The least value over axes. */
    LMMC_OP_AMIN = 45,
    /* lmmc_reduce(input): The greatest value over axes. */
    LMMC_OP_AMAX = 46,
    /* lmmc_reduce(input): The row-major index of the first least value over axes. */
    LMMC_OP_ARGMIN = 47,
    /* lmmc_reduce(input): The row-major index of the first greatest value over axes. */
    LMMC_OP_ARGMAX = 48,
    /* lmmc_unary(input): The input times itself twice. */
    LMMC_OP_CUBE = 51,
    /* lmmc_unary(input): The reciprocal of the square root. */
    LMMC_OP_RSQRT = 52,
    /* lmmc_unary(input): Two raised to the input. */
    LMMC_OP_EXP2 = 53,
    /* lmmc_unary(input): exp(input) - 1, accurate near zero. */
    LMMC_OP_EXPM1 = 54,
    /* lmmc_unary(input): The logarithm to base 2. */
    LMMC_OP_LOG2 = 55,
    /* lmmc_unary(input): The logarithm to base 10. */
    LMMC_OP_LOG10 = 56,
    /* lmmc_unary(input): log(1 + input), accurate near zero. */
    LMMC_OP_LOG1P = 57,
    /* lmmc_unary(input): The tangent, of radians. */
    LMMC_OP_TAN = 58,
    /* lmmc_unary(input): sin(pi input) / (pi input), and 1 at zero. */
    LMMC_OP_SINC = 59,
    /* lmmc_unary(input): The inverse sine. */
    LMMC_OP_ASIN = 60,
    /* lmmc_unary(input): The inverse cosine. */
    LMMC_OP_ACOS = 61,
    /* lmmc_unary(input): The inverse tangent. */
    LMMC_OP_ATAN = 62,
    /* lmmc_binary(input, other): The angle of the point with x = other and y = input. */
    LMMC_OP_ATAN2 = 63,
    /* lmmc_unary(input): The angle from the positive real axis. */
    LMMC_OP_ANGLE = 64,
    /* lmmc_binary(input, other): sqrt(input^2 + other^2), without overflow on the way. */
    LMMC_OP_HYPOT = 65,
    /* lmmc_unary(input): The hyperbolic sine. */
    LMMC_OP_SINH = 66,
    /* lmmc_unary(input): The hyperbolic cosine. */
    LMMC_OP_COSH = 67,
    /* lmmc_unary(input): The inverse hyperbolic sine. */
    LMMC_OP_ASINH = 68,
    /* lmmc_unary(input): The inverse hyperbolic cosine. */
    LMMC_OP_ACOSH = 69,
    /* lmmc_unary(input): The inverse hyperbolic tangent. */
    LMMC_OP_ATANH = 70,
    /* lmmc_binary(input, other): log(exp(input) + exp(other)). */
    LMMC_OP_LOGADDEXP = 71,
    /* lmmc_binary(input, other): log2(2^input + 2^other). */
    LMMC_OP_LOGADDEXP2 = 72,
    /* lmmc_binary(input, other): input log(other), or 0 where input is 0 and other is no NaN. */
    LMMC_OP_XLOGY = 73,
    /* lmmc_unary(input): log(input / (1 - input)). */
    LMMC_OP_LOGIT = 74,
    /* lmmc_binary(input, eps): The logit of the input clamped to [eps, 1 - eps]. */
    LMMC_OP_LOGIT_CLAMPED = 75,
    /* lmmc_unary(input): 1 - erf(input), accurate where that is small. */
    LMMC_OP_ERFC = 76,
    /* lmmc_unary(input): The inverse of the error function. */
    LMMC_OP_ERFINV = 77,
    /* lmmc_unary(input): The logarithm of the gamma function's magnitude. */
    LMMC_OP_LGAMMA = 78,
    /* lmmc_unary(input): The derivative of lgamma. */
    LMMC_OP_DIGAMMA = 79,
    /* lmmc_unary(input): The modified Bessel function of the first kind and order 0. */
    LMMC_OP_I0 = 80,
    /* lmmc_unary(input): The derivative of digamma. */
    LMMC_OP_TRIGAMMA = 81,
    /* lmmc_unary(input): The least whole number that is not less. */
    LMMC_OP_CEIL = 82,
    /* lmmc_unary(input): The greatest whole number that is not greater. */
    LMMC_OP_FLOOR = 83,
    /* lmmc_unary(input): The whole part, toward zero. */
    LMMC_OP_TRUNC = 84,
    /* lmmc_unary(input): The nearest whole number; ties go to even. */
    LMMC_OP_ROUND = 85,
    /* lmmc_binary(input, n): round(input * n) / n. */
    LMMC_OP_ROUND_TO_FRACTION = 86,
    /* lmmc_binary(input, n): round(input / n) * n. */
    LMMC_OP_ROUND_TO_MULTIPLE = 87,
    /* lmmc_unary(input): The input less its whole part. */
    LMMC_OP_FRAC = 88,
    /* lmmc_unary(input): -1, 0 or 1; NaN stays NaN. */
    LMMC_OP_SIGN = 89,
    /* lmmc_unary(input): `sign`, and for a complex number its direction. */
    LMMC_OP_SGN = 90,
    /* lmmc_unary(input): Whether the sign bit is set, as it is in -0.0. */
    LMMC_OP_SIGNBIT = 91,
    /* lmmc_unary(input): 1 / input. */
    LMMC_OP_RECIPROCAL = 92,
    /* lmmc_unary(input): The input times itself. */
    LMMC_OP_SQUARE = 93,
    /* lmmc_unary(input): pow(input, -2). */
    LMMC_OP_INVERSE_SQUARE = 94,
    /* lmmc_unary(input): pow(input, -0.5). */
    LMMC_OP_INVERSE_ROOT = 95,
    /* lmmc_unary(input): Degrees as radians. */
    LMMC_OP_DEG2RAD = 96,
    /* lmmc_unary(input): Radians as degrees. */
    LMMC_OP_RAD2DEG = 97,
    /* lmmc_unary(input): The complex conjugate. */
    LMMC_OP_CONJ = 98,
    /* lmmc_unary(input): Whether either part is NaN. */
    LMMC_OP_ISNAN = 99,
    /* lmmc_unary(input): Whether either part is infinite. */
    LMMC_OP_ISINF = 100,
    /* lmmc_unary(input): Whether no part is infinite or NaN. */
    LMMC_OP_ISFINITE = 101,
    /* lmmc_unary(input): Whether it is minus infinity. */
    LMMC_OP_ISNEGINF = 102,
    /* lmmc_unary(input): Whether it is plus infinity. */
    LMMC_OP_ISPOSINF = 103,
    /* lmmc_unary(input): Whether the imaginary part is zero. */
    LMMC_OP_ISREAL = 104,
    /* lmmc_unary(input): Whether it is zero. */
    LMMC_OP_LOGICAL_NOT = 105,
    /* lmmc_binary(input, other): Whether neither is zero. */
    LMMC_OP_LOGICAL_AND = 106,
    /* lmmc_binary(input, other): Whether either is not zero. */
    LMMC_OP_LOGICAL_OR = 107,
    /* lmmc_binary(input, other): Whether exactly one is zero. */
    LMMC_OP_LOGICAL_XOR = 108,
    /* lmmc_binary(input, other): The input's magnitude with the other's sign. */
    LMMC_OP_COPYSIGN = 109,
    /* lmmc_binary(input, other): The next float from the input toward the other. */
    LMMC_OP_NEXTAFTER = 110,
    /* lmmc_binary(input, other): The lesser of each pair, passing over NaN. */
    LMMC_OP_FMIN = 111,
    /* lmmc_binary(input, other): The greater of each pair, passing over NaN. */
    LMMC_OP_FMAX = 112,
    /* lmmc_binary(input, other): The greatest common divisor. */
    LMMC_OP_GCD = 113,
    /* lmmc_binary(input, other): The least common multiple. */
    LMMC_OP_LCM = 114,
    /* lmmc_binary(input, values): 0 below zero, 1 above it, and `values` at zero. */
    LMMC_OP_HEAVISIDE = 115,
    /* lmmc_binary(input, other): input * 2 ** other, exact for a whole power. */
    LMMC_OP_LDEXP = 116,
    /* lmmc_unary(input): The m of input = m * 2 ** e, with 0.5 <= abs(m) < 1. */
    LMMC_OP_MANTISSA = 117,
    /* lmmc_unary(input): The e that goes with the mantissa; 0 if there is none. */
    LMMC_OP_EXPONENT = 118,
    /* lmmc_ternary(input, end, weight): input + weight * (end - input), exact at 0 and 1. */
    LMMC_OP_LERP = 119,
    /* lmmc_elementwise(input, tensor1, tensor2, value): input + value * tensor1 * tensor2. */
    LMMC_OP_ADDCMUL = 120,
    /* lmmc_elementwise(input, tensor1, tensor2, value): input + value * tensor1 / tensor2. */
    LMMC_OP_ADDCDIV = 121,
    /* lmmc_elementwise(input, nan, posinf, neginf): The input, with NaN and each infinity replaced. */
    LMMC_OP_NAN_TO_NUM = 122,
    /* lmmc_binary(input, lambd): Zero where abs(input) <= lambd, else the input. */
    LMMC_OP_HARDSHRINK = 123,
    /* lmmc_binary(input, weight): The input where it is positive, else input * weight. */
    LMMC_OP_PRELU = 124,
    /* lmmc_elementwise(input, other, rtol, atol): Whether equal, or finitely apart by at most atol + rtol * abs(other). */
    LMMC_OP_ISCLOSE = 125,
    /* lmmc_elementwise(input, other, rtol, atol): Whether close, or both NaN. */
    LMMC_OP_ISCLOSE_OR_NAN = 126,
    /* lmmc_binary(real, imag): real + imag * i. */
    LMMC_OP_COMPLEX = 127,
    /* lmmc_binary(abs, angle): abs * (cos(angle) + sin(angle) * i). */
    LMMC_OP_POLAR = 128,
    /* lmmc_scan(input): The running sum. */
    LMMC_OP_CUMSUM = 129,
    /* lmmc_scan(input): The running product. */
    LMMC_OP_CUMPROD = 130,
    /* lmmc_scan(input): The least value so far, or NaN from the first on. */
    LMMC_OP_CUMMIN = 131,
    /* lmmc_scan(input): The greatest value so far, or NaN from the first on. */
    LMMC_OP_CUMMAX = 132,
    /* lmmc_scan(input): The index of the latest least value or NaN so far. */
    LMMC_OP_CUMARGMIN = 133,
    /* lmmc_scan(input): The index of the latest greatest value or NaN so far. */
    LMMC_OP_CUMARGMAX = 134,
    /* lmmc_scan(input): The logarithm of the running sum of exponentials. */
    LMMC_OP_LOGCUMSUMEXP = 135,
    /* lmmc_scan(input): The exponentials, scaled to sum to 1. */
    LMMC_OP_SOFTMAX = 136,
    /* lmmc_scan(input): The logarithm of the softmax. */
    LMMC_OP_LOG_SOFTMAX = 137,
    /* lmmc_reduce(input): The product over axes. */
    LMMC_OP_PROD = 138,
    /* lmmc_reduce(input): The sum over axes of all but NaN. */
    LMMC_OP_NANSUM = 139,
    /* lmmc_reduce(input): Whether every element over axes is non-zero. */
    LMMC_OP_ALL = 140,
    /* lmmc_reduce(input): Whether some element over axes is non-zero. */
    LMMC_OP_ANY = 141,
    /* lmmc_reduce(input): How many elements over axes are non-zero. */
    LMMC_OP_COUNT_NONZERO = 142,
    /* lmmc_reduce(input): The logarithm of the sum of exponentials over axes. */
    LMMC_OP_LOGSUMEXP = 143,
    /* lmmc_reduce(input): The variance over axes. */
    LMMC_OP_VAR = 144,
    /* lmmc_reduce(input): The standard deviation over axes. */
    LMMC_OP_STD = 145,
    /* lmmc_reduce(input): The norm of the elements over axes. */
    LMMC_OP_VECTOR_NORM = 146,
    /* lmmc_scatter(input, index, values): The input, with the values written at the index. */
    LMMC_OP_SCATTER = 149,
    /* lmmc_scatter(input, index, values): The input, with the values added at the index. */
    LMMC_OP_SCATTER_ADD = 150,
    /* lmmc_scatter(input, index, values): The input, multiplied by the values at the index. */
    LMMC_OP_SCATTER_MUL = 151,
    /* lmmc_scatter(input, index, values): The input, lowered to the values at the index. */
    LMMC_OP_SCATTER_MIN = 152,
    /* lmmc_scatter(input, index, values): The input, raised to the values at the index. */
    LMMC_OP_SCATTER_MAX = 153,
    /* lmmc_order_statistic(input): The index of an axis's k-th least value. */
    LMMC_OP_KTHVALUE = 156,
    /* lmmc_order_statistic(input): The index of an axis's lower median, or of its first NaN. */
    LMMC_OP_MEDIAN = 157,
    /* lmmc_order_statistic(input): The index of an axis's lower median, ignoring NaN. */
    LMMC_OP_NANMEDIAN = 158,
    /* lmmc_order_statistic(input): The last index of an axis's commonest value. */
    LMMC_OP_MODE = 159,
    /* lmmc_binary(input, other): The regularised lower incomplete gamma function P(input, other). */
    LMMC_OP_IGAMMA = 163,
    /* lmmc_binary(input, other): The regularised upper incomplete gamma function, 1 - `igamma`. */
    LMMC_OP_IGAMMAC = 164,
    /* lmmc_elementwise(input, alpha, scale, rate): scale * (input if positive, else alpha expm1(rate input)). */
    LMMC_OP_ELU = 178,
    /* lmmc_ternary(input, beta, threshold): log1p(exp(beta input)) / beta, or past the threshold the input. */
    LMMC_OP_SOFTPLUS = 179,
    /* lmmc_unary(input): input tanh(softplus(input)). */
    LMMC_OP_MISH = 180,
    /* lmmc_unary(input): input / (1 + abs(input)). */
    LMMC_OP_SOFTSIGN = 181,
    /* lmmc_unary(input): input - tanh(input). */
    LMMC_OP_TANHSHRINK = 182,
    /* lmmc_binary(input, lambd): The input, moved toward zero by up to lambd. */
    LMMC_OP_SOFTSHRINK = 183,
    /* lmmc_unary(input): input / 6 + 1 / 2, clamped to [0, 1]. */
    LMMC_OP_HARDSIGMOID = 184,
    /* lmmc_unary(input): input hardsigmoid(input). */
    LMMC_OP_HARDSWISH = 185,
    /* lmmc_ternary(input, min, max): A clamp that has no slope at its bounds. */
    LMMC_OP_HARDTANH = 186,
    /* lmmc_ternary(input, threshold, value): The value where input <= threshold, else the input. */
    LMMC_OP_THRESHOLD = 187,
    /* lmmc_binary(input, gate): input sigmoid(gate). */
    LMMC_OP_GLU = 188,
    /* lmmc_binary(input, other): The product, or 0 where input is 0, even if other is NaN. */
    LMMC_OP_MUL_OR_ZERO = 195,
    /* lmmc_binary(input, other): The quotient, or 0 where input is 0, whatever other is. */
    LMMC_OP_DIV_OR_ZERO = 196,
} lmmc_op_t;

#endif

/* Written by tools/generate. Do not edit. */
#ifndef LMMC_OP_IDS_H
#define LMMC_OP_IDS_H

typedef enum lmmc_op_t {
    /* (input): The same values. */
    LMMC_OP_COPY = 1,
    /* (input): The negation. */
    LMMC_OP_NEG = 2,
    /* (input): The absolute value. */
    LMMC_OP_ABS = 3,
    /* (input): The square root. */
    LMMC_OP_SQRT = 4,
    /* (input): The exponential. */
    LMMC_OP_EXP = 5,
    /* (input): The natural logarithm. */
    LMMC_OP_LOG = 6,
    /* (input): The sine, of radians. */
    LMMC_OP_SIN = 7,
    /* (input): The cosine, of radians. */
    LMMC_OP_COS = 8,
    /* (input): The hyperbolic tangent. */
    LMMC_OP_TANH = 9,
    /* (input): The error function. */
    LMMC_OP_ERF = 10,
    /* (input): The input where it is positive, and zero elsewhere. */
    LMMC_OP_RELU = 11,
    /* (input): The logistic function, 1 / (1 + exp(-input)). */
    LMMC_OP_SIGMOID = 12,
    /* (input): The input times its normal CDF. */
    LMMC_OP_GELU = 13,
    /* (input): GELU's tanh approximation. */
    LMMC_OP_GELU_TANH = 14,
    /* (input): The input times its sigmoid. */
    LMMC_OP_SILU = 15,
    /* (input): Every bit flipped; logical not for bool. */
    LMMC_OP_BITWISE_NOT = 16,
    /* (input, other): The sum. */
    LMMC_OP_ADD = 17,
    /* (input, other): The difference. */
    LMMC_OP_SUB = 18,
    /* (input, other): The product. */
    LMMC_OP_MUL = 19,
    /* (input, other): The true quotient. */
    LMMC_OP_DIV = 20,
    /* (input, other): The quotient, rounded down. */
    LMMC_OP_FLOOR_DIVIDE = 21,
    /* (input, other): The quotient, rounded toward zero. */
    LMMC_OP_TRUNC_DIVIDE = 22,
    /* (input, other): The remainder with the divisor's sign. */
    LMMC_OP_REMAINDER = 23,
    /* (input, other): The remainder with the dividend's sign. */
    LMMC_OP_FMOD = 24,
    /* (input, exponent): The input raised to a power. */
    LMMC_OP_POW = 25,
    /* (input, other): Whether input == other. */
    LMMC_OP_EQ = 26,
    /* (input, other): Whether input != other. */
    LMMC_OP_NE = 27,
    /* (input, other): Whether input < other. */
    LMMC_OP_LT = 28,
    /* (input, other): Whether input <= other. */
    LMMC_OP_LE = 29,
    /* (input, other): Whether input > other. */
    LMMC_OP_GT = 30,
    /* (input, other): Whether input >= other. */
    LMMC_OP_GE = 31,
    /* (input, other): The bits set in both. */
    LMMC_OP_BITWISE_AND = 32,
    /* (input, other): The bits set in either. */
    LMMC_OP_BITWISE_OR = 33,
    /* (input, other): The bits set in exactly one. */
    LMMC_OP_BITWISE_XOR = 34,
    /* (input, other): A left shift; a count out of range gives 0. */
    LMMC_OP_BITWISE_LEFT_SHIFT = 35,
    /* (input, other): A right shift that keeps the sign. */
    LMMC_OP_BITWISE_RIGHT_SHIFT = 36,
    /* (input, other): The lesser of each pair, or NaN if either is. */
    LMMC_OP_MINIMUM = 37,
    /* (input, other): The greater of each pair, or NaN if either is. */
    LMMC_OP_MAXIMUM = 38,
    /* (condition, input, other): input where the condition holds, else other. */
    LMMC_OP_WHERE = 39,
    /* (input, min, max): minimum(maximum(input, min), max). */
    LMMC_OP_CLAMP = 40,
    /* (input, other, alpha): input + alpha * other. */
    LMMC_OP_ADD_SCALED = 41,
    /* (input, other, alpha): input - alpha * other. */
    LMMC_OP_SUB_SCALED = 42,
    /* (input): The sum over axes. */
    LMMC_OP_SUM = 43,
    /* (input): The mean over axes. */
    LMMC_OP_MEAN = 44,
    /* (input): The least value over axes. */
    LMMC_OP_AMIN = 45,
    /* (input): The greatest value over axes. */
    LMMC_OP_AMAX = 46,
    /* (input): The row-major index of the first least value over axes. */
    LMMC_OP_ARGMIN = 47,
    /* (input): The row-major index of the first greatest value over axes. */
    LMMC_OP_ARGMAX = 48,
    /* (input, other): The sum of products of two vectors. */
    LMMC_OP_DOT = 49,
    /* (input, other): The matrix product over the last two axes; earlier ones broadcast. */
    LMMC_OP_MATMUL = 50,
    /* (input): The input times itself twice. */
    LMMC_OP_CUBE = 51,
    /* (input): The reciprocal of the square root. */
    LMMC_OP_RSQRT = 100,
    /* (input): Two raised to the input. */
    LMMC_OP_EXP2 = 101,
    /* (input): exp(input) - 1, accurate near zero. */
    LMMC_OP_EXPM1 = 102,
    /* (input): The logarithm to base 2. */
    LMMC_OP_LOG2 = 103,
    /* (input): The logarithm to base 10. */
    LMMC_OP_LOG10 = 104,
    /* (input): log(1 + input), accurate near zero. */
    LMMC_OP_LOG1P = 105,
    /* (input): The tangent, of radians. */
    LMMC_OP_TAN = 106,
    /* (input): sin(pi input) / (pi input), and 1 at zero. */
    LMMC_OP_SINC = 107,
    /* (input): The inverse sine. */
    LMMC_OP_ASIN = 108,
    /* (input): The inverse cosine. */
    LMMC_OP_ACOS = 109,
    /* (input): The inverse tangent. */
    LMMC_OP_ATAN = 110,
    /* (input, other): The angle of the point with x = other and y = input. */
    LMMC_OP_ATAN2 = 111,
    /* (input): The angle from the positive real axis. */
    LMMC_OP_ANGLE = 112,
    /* (input, other): sqrt(input^2 + other^2), without overflow on the way. */
    LMMC_OP_HYPOT = 113,
    /* (input): The hyperbolic sine. */
    LMMC_OP_SINH = 114,
    /* (input): The hyperbolic cosine. */
    LMMC_OP_COSH = 115,
    /* (input): The inverse hyperbolic sine. */
    LMMC_OP_ASINH = 116,
    /* (input): The inverse hyperbolic cosine. */
    LMMC_OP_ACOSH = 117,
    /* (input): The inverse hyperbolic tangent. */
    LMMC_OP_ATANH = 118,
    /* (input, other): log(exp(input) + exp(other)). */
    LMMC_OP_LOGADDEXP = 119,
    /* (input, other): log2(2^input + 2^other). */
    LMMC_OP_LOGADDEXP2 = 120,
    /* (input, other): input log(other), or 0 where input is 0 and other is no NaN. */
    LMMC_OP_XLOGY = 121,
    /* (input): log(input / (1 - input)). */
    LMMC_OP_LOGIT = 122,
    /* (input, eps): The logit of the input clamped to [eps, 1 - eps]. */
    LMMC_OP_LOGIT_CLAMPED = 123,
    /* (input): 1 - erf(input), accurate where that is small. */
    LMMC_OP_ERFC = 124,
    /* (input): The inverse of the error function. */
    LMMC_OP_ERFINV = 125,
    /* (input): The logarithm of the gamma function's magnitude. */
    LMMC_OP_LGAMMA = 126,
    /* (input): The derivative of lgamma. */
    LMMC_OP_DIGAMMA = 127,
    /* (input): The modified Bessel function of the first kind and order 0. */
    LMMC_OP_I0 = 128,
} lmmc_op_t;

#endif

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
    /* (input, tensor): The sum of products of two vectors. */
    LMMC_OP_DOT = 49,
    /* (input, other): The matrix product over the last two axes; earlier ones broadcast. */
    LMMC_OP_MATMUL = 50,
    /* (input): The input times itself twice. */
    LMMC_OP_CUBE = 51,
    /* (input): The reciprocal of the square root. */
    LMMC_OP_RSQRT = 52,
    /* (input): Two raised to the input. */
    LMMC_OP_EXP2 = 53,
    /* (input): exp(input) - 1, accurate near zero. */
    LMMC_OP_EXPM1 = 54,
    /* (input): The logarithm to base 2. */
    LMMC_OP_LOG2 = 55,
    /* (input): The logarithm to base 10. */
    LMMC_OP_LOG10 = 56,
    /* (input): log(1 + input), accurate near zero. */
    LMMC_OP_LOG1P = 57,
    /* (input): The tangent, of radians. */
    LMMC_OP_TAN = 58,
    /* (input): sin(pi input) / (pi input), and 1 at zero. */
    LMMC_OP_SINC = 59,
    /* (input): The inverse sine. */
    LMMC_OP_ASIN = 60,
    /* (input): The inverse cosine. */
    LMMC_OP_ACOS = 61,
    /* (input): The inverse tangent. */
    LMMC_OP_ATAN = 62,
    /* (input, other): The angle of the point with x = other and y = input. */
    LMMC_OP_ATAN2 = 63,
    /* (input): The angle from the positive real axis. */
    LMMC_OP_ANGLE = 64,
    /* (input, other): sqrt(input^2 + other^2), without overflow on the way. */
    LMMC_OP_HYPOT = 65,
    /* (input): The hyperbolic sine. */
    LMMC_OP_SINH = 66,
    /* (input): The hyperbolic cosine. */
    LMMC_OP_COSH = 67,
    /* (input): The inverse hyperbolic sine. */
    LMMC_OP_ASINH = 68,
    /* (input): The inverse hyperbolic cosine. */
    LMMC_OP_ACOSH = 69,
    /* (input): The inverse hyperbolic tangent. */
    LMMC_OP_ATANH = 70,
    /* (input, other): log(exp(input) + exp(other)). */
    LMMC_OP_LOGADDEXP = 71,
    /* (input, other): log2(2^input + 2^other). */
    LMMC_OP_LOGADDEXP2 = 72,
    /* (input, other): input log(other), or 0 where input is 0 and other is no NaN. */
    LMMC_OP_XLOGY = 73,
    /* (input): log(input / (1 - input)). */
    LMMC_OP_LOGIT = 74,
    /* (input, eps): The logit of the input clamped to [eps, 1 - eps]. */
    LMMC_OP_LOGIT_CLAMPED = 75,
    /* (input): 1 - erf(input), accurate where that is small. */
    LMMC_OP_ERFC = 76,
    /* (input): The inverse of the error function. */
    LMMC_OP_ERFINV = 77,
    /* (input): The logarithm of the gamma function's magnitude. */
    LMMC_OP_LGAMMA = 78,
    /* (input): The derivative of lgamma. */
    LMMC_OP_DIGAMMA = 79,
    /* (input): The modified Bessel function of the first kind and order 0. */
    LMMC_OP_I0 = 80,
    /* (input): The derivative of digamma. */
    LMMC_OP_TRIGAMMA = 81,
    /* (input): The least whole number that is not less. */
    LMMC_OP_CEIL = 82,
    /* (input): The greatest whole number that is not greater. */
    LMMC_OP_FLOOR = 83,
    /* (input): The whole part, toward zero. */
    LMMC_OP_TRUNC = 84,
    /* (input): The nearest whole number; ties go to even. */
    LMMC_OP_ROUND = 85,
    /* (input, n): round(input * n) / n. */
    LMMC_OP_ROUND_TO_FRACTION = 86,
    /* (input, n): round(input / n) * n. */
    LMMC_OP_ROUND_TO_MULTIPLE = 87,
    /* (input): The input less its whole part. */
    LMMC_OP_FRAC = 88,
    /* (input): -1, 0 or 1; NaN gives 0. */
    LMMC_OP_SIGN = 89,
    /* (input): `sign`, and for a complex number its direction. */
    LMMC_OP_SGN = 90,
    /* (input): Whether the sign bit is set, as it is in -0.0. */
    LMMC_OP_SIGNBIT = 91,
    /* (input): 1 / input. */
    LMMC_OP_RECIPROCAL = 92,
    /* (input): The input times itself. */
    LMMC_OP_SQUARE = 93,
    /* (input): pow(input, -2). */
    LMMC_OP_INVERSE_SQUARE = 94,
    /* (input): pow(input, -0.5). */
    LMMC_OP_INVERSE_ROOT = 95,
    /* (input): Degrees as radians. */
    LMMC_OP_DEG2RAD = 96,
    /* (input): Radians as degrees. */
    LMMC_OP_RAD2DEG = 97,
    /* (input): The complex conjugate. */
    LMMC_OP_CONJ = 98,
    /* (input): Whether either part is NaN. */
    LMMC_OP_ISNAN = 99,
    /* (input): Whether either part is infinite. */
    LMMC_OP_ISINF = 100,
    /* (input): Whether no part is infinite or NaN. */
    LMMC_OP_ISFINITE = 101,
    /* (input): Whether it is minus infinity. */
    LMMC_OP_ISNEGINF = 102,
    /* (input): Whether it is plus infinity. */
    LMMC_OP_ISPOSINF = 103,
    /* (input): Whether the imaginary part is zero. */
    LMMC_OP_ISREAL = 104,
    /* (input): Whether it is zero. */
    LMMC_OP_LOGICAL_NOT = 105,
    /* (input, other): Whether neither is zero. */
    LMMC_OP_LOGICAL_AND = 106,
    /* (input, other): Whether either is not zero. */
    LMMC_OP_LOGICAL_OR = 107,
    /* (input, other): Whether exactly one is zero. */
    LMMC_OP_LOGICAL_XOR = 108,
    /* (input, other): The input's magnitude with the other's sign. */
    LMMC_OP_COPYSIGN = 109,
    /* (input, other): The next float from the input toward the other. */
    LMMC_OP_NEXTAFTER = 110,
    /* (input, other): The lesser of each pair, passing over NaN. */
    LMMC_OP_FMIN = 111,
    /* (input, other): The greater of each pair, passing over NaN. */
    LMMC_OP_FMAX = 112,
    /* (input, other): The greatest common divisor. */
    LMMC_OP_GCD = 113,
    /* (input, other): The least common multiple. */
    LMMC_OP_LCM = 114,
    /* (input, values): 0 below zero, 1 above it, and `values` at zero. */
    LMMC_OP_HEAVISIDE = 115,
    /* (input, other): input * 2 ** other, exact for a whole power. */
    LMMC_OP_LDEXP = 116,
    /* (input): The m of input = m * 2 ** e, with 0.5 <= abs(m) < 1. */
    LMMC_OP_MANTISSA = 117,
    /* (input): The e that goes with the mantissa; 0 if there is none. */
    LMMC_OP_EXPONENT = 118,
    /* (input, end, weight): input + weight * (end - input), exact at 0 and 1. */
    LMMC_OP_LERP = 119,
    /* (input, tensor1, tensor2, value): input + value * tensor1 * tensor2. */
    LMMC_OP_ADDCMUL = 120,
    /* (input, tensor1, tensor2, value): input + value * tensor1 / tensor2. */
    LMMC_OP_ADDCDIV = 121,
    /* (input, nan, posinf, neginf): The input, with NaN and each infinity replaced. */
    LMMC_OP_NAN_TO_NUM = 122,
    /* (input, lambd): Zero where abs(input) <= lambd, else the input. */
    LMMC_OP_HARDSHRINK = 123,
    /* (input, weight): The input where it is positive, else input * weight. */
    LMMC_OP_PRELU = 124,
    /* (input, other, rtol, atol): Whether equal, or finitely apart by at most atol + rtol * abs(other). */
    LMMC_OP_ISCLOSE = 125,
    /* (input, other, rtol, atol): Whether close, or both NaN. */
    LMMC_OP_ISCLOSE_OR_NAN = 126,
    /* (real, imag): real + imag * i. */
    LMMC_OP_COMPLEX = 127,
    /* (abs, angle): abs * (cos(angle) + sin(angle) * i). */
    LMMC_OP_POLAR = 128,
    /* (input): The running sum. */
    LMMC_OP_CUMSUM = 129,
    /* (input): The running product. */
    LMMC_OP_CUMPROD = 130,
    /* (input): The least value so far, or NaN from the first on. */
    LMMC_OP_CUMMIN = 131,
    /* (input): The greatest value so far, or NaN from the first on. */
    LMMC_OP_CUMMAX = 132,
    /* (input): The index of the latest least value or NaN so far. */
    LMMC_OP_CUMARGMIN = 133,
    /* (input): The index of the latest greatest value or NaN so far. */
    LMMC_OP_CUMARGMAX = 134,
    /* (input): The logarithm of the running sum of exponentials. */
    LMMC_OP_LOGCUMSUMEXP = 135,
    /* (input): The exponentials, scaled to sum to 1. */
    LMMC_OP_SOFTMAX = 136,
    /* (input): The logarithm of the softmax. */
    LMMC_OP_LOG_SOFTMAX = 137,
    /* (input): The product over axes. */
    LMMC_OP_PROD = 138,
    /* (input): The sum over axes of all but NaN. */
    LMMC_OP_NANSUM = 139,
    /* (input): Whether every element over axes is non-zero. */
    LMMC_OP_ALL = 140,
    /* (input): Whether some element over axes is non-zero. */
    LMMC_OP_ANY = 141,
    /* (input): How many elements over axes are non-zero. */
    LMMC_OP_COUNT_NONZERO = 142,
    /* (input): The logarithm of the sum of exponentials over axes. */
    LMMC_OP_LOGSUMEXP = 143,
    /* (input): The variance over axes. */
    LMMC_OP_VAR = 144,
    /* (input): The standard deviation over axes. */
    LMMC_OP_STD = 145,
    /* (input): The norm of the elements over axes. */
    LMMC_OP_VECTOR_NORM = 146,
    /* (input, other): The sum of products over input's last axes and other's first. */
    LMMC_OP_CONTRACT = 147,
    /* (input, index): The elements that an index names along one axis. */
    LMMC_OP_GATHER = 148,
    /* (input, index, values): The input, with the values written at the index. */
    LMMC_OP_SCATTER = 149,
    /* (input, index, values): The input, with the values added at the index. */
    LMMC_OP_SCATTER_ADD = 150,
    /* (input, index, values): The input, multiplied by the values at the index. */
    LMMC_OP_SCATTER_MUL = 151,
    /* (input, index, values): The input, lowered to the values at the index. */
    LMMC_OP_SCATTER_MIN = 152,
    /* (input, index, values): The input, raised to the values at the index. */
    LMMC_OP_SCATTER_MAX = 153,
    /* (input): The indices that sort an axis. */
    LMMC_OP_ARGSORT = 154,
    /* (input): The indices of an axis's k greatest or least values. */
    LMMC_OP_TOPK = 155,
    /* (input): The index of an axis's k-th least value. */
    LMMC_OP_KTHVALUE = 156,
    /* (input): The index of an axis's lower median, or of its first NaN. */
    LMMC_OP_MEDIAN = 157,
    /* (input): The index of an axis's lower median, ignoring NaN. */
    LMMC_OP_NANMEDIAN = 158,
    /* (input): The last index of an axis's commonest value. */
    LMMC_OP_MODE = 159,
    /* (sequence, values): Where values fit in sorted rows. */
    LMMC_OP_SEARCHSORTED = 160,
    /* (input): How often each bin's number occurs. */
    LMMC_OP_BINCOUNT = 161,
    /* (input, weights): The sum of each bin's weights. */
    LMMC_OP_WEIGHTED_BINCOUNT = 162,
    /* (input, other): The regularised lower incomplete gamma function P(input, other). */
    LMMC_OP_IGAMMA = 163,
    /* (input, other): The regularised upper incomplete gamma function, 1 - `igamma`. */
    LMMC_OP_IGAMMAC = 164,
    /* (input, weight, bias): The correlation of images with filters. */
    LMMC_OP_CONV = 165,
    /* (output, weight): The adjoint of conv in its input. */
    LMMC_OP_CONV_TRANSPOSE = 166,
    /* (input, output): The adjoint of conv in its weight. */
    LMMC_OP_CONV_WEIGHT = 167,
    /* (input): The greatest value of each window. */
    LMMC_OP_MAX_POOL = 168,
    /* (input): The place of each window's greatest value. */
    LMMC_OP_ARGMAX_POOL = 169,
    /* (input): Images averaged or interpolated to another size. */
    LMMC_OP_RESAMPLE = 170,
    /* (output): The adjoint of resample. */
    LMMC_OP_RESAMPLE_TRANSPOSE = 171,
    /* (input, weight, bias): Mean 0 and variance 1 over the last axes. */
    LMMC_OP_LAYER_NORM = 172,
    /* (input, weight): A mean square of 1 over the last axes. */
    LMMC_OP_RMS_NORM = 173,
    /* (query, key, value, mask): softmax(query key' scale + mask) value. */
    LMMC_OP_ATTENTION = 174,
    /* (weight, index): The rows that an index names. */
    LMMC_OP_EMBEDDING = 175,
    /* (input, target, weight): Minus the input at each target's class. */
    LMMC_OP_NLL_LOSS = 176,
    /* (loss, target, weight): The adjoint of nll_loss. */
    LMMC_OP_NLL_SPREAD = 177,
    /* (input, alpha, scale, rate): scale * (input if positive, else alpha expm1(rate input)). */
    LMMC_OP_ELU = 178,
    /* (input, beta, threshold): log1p(exp(beta input)) / beta, or past the threshold the input. */
    LMMC_OP_SOFTPLUS = 179,
    /* (input): input tanh(softplus(input)). */
    LMMC_OP_MISH = 180,
    /* (input): input / (1 + abs(input)). */
    LMMC_OP_SOFTSIGN = 181,
    /* (input): input - tanh(input). */
    LMMC_OP_TANHSHRINK = 182,
    /* (input, lambd): The input, moved toward zero by up to lambd. */
    LMMC_OP_SOFTSHRINK = 183,
    /* (input): input / 6 + 1 / 2, clamped to [0, 1]. */
    LMMC_OP_HARDSIGMOID = 184,
    /* (input): input hardsigmoid(input). */
    LMMC_OP_HARDSWISH = 185,
    /* (input, min, max): A clamp that has no slope at its bounds. */
    LMMC_OP_HARDTANH = 186,
    /* (input, threshold, value): The value where input <= threshold, else the input. */
    LMMC_OP_THRESHOLD = 187,
    /* (input, gate): input sigmoid(gate). */
    LMMC_OP_GLU = 188,
    /* (input): The packed scale of each group of weights. */
    LMMC_OP_CHOOSE_SCALES = 189,
    /* (input, scales): The packed code of each weight. */
    LMMC_OP_ENCODE_WEIGHTS = 190,
    /* (codes, scales): Each code times its scale. */
    LMMC_OP_DEQUANTIZE = 191,
    /* (input, codes, scales, bias): The input times the transposed weights, plus the bias. */
    LMMC_OP_QUANTIZED_LINEAR = 192,
    /* (input, codes, scales, bias): The input times the weights, plus the bias. */
    LMMC_OP_QUANTIZED_MATMUL = 193,
    /* (input, codes, scales): The rows of the weights that the input names. */
    LMMC_OP_QUANTIZED_EMBEDDING = 194,
} lmmc_op_t;

#endif

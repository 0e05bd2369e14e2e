# Written by tools/generate. Do not edit.
"""The C enums that Python callers see."""

from enum import IntEnum


class Status(IntEnum):
    """`lmmc_status_t`."""

    OK = 0
    INVALID_ARGUMENT = 1
    DIMENSION_MISMATCH = 2
    ALLOCATION_FAILED = 3
    SINGULAR_MATRIX = 4
    NOT_IMPLEMENTED = 5
    NUMERICAL_FAILURE = 6
    NOT_POSITIVE_DEFINITE = 7
    CONVERGENCE_FAILED = 8
    OUT_OF_RANGE = 9
    INDEX_OUT_OF_BOUNDS = 10
    EMPTY_INPUT = 12
    READ_ONLY = 32
    OVERLAP = 33
    UNSUPPORTED_DTYPE = 34
    DIVISION_BY_ZERO = 35
    NEEDS_COPY = 36
    WRONG_TYPE = 37


class Op(IntEnum):
    """`lmmc_op_t`."""

    COPY = 1
    NEG = 2
    ABS = 3
    SQRT = 4
    EXP = 5
    LOG = 6
    SIN = 7
    COS = 8
    TANH = 9
    ERF = 10
    RELU = 11
    SIGMOID = 12
    GELU = 13
    GELU_TANH = 14
    SILU = 15
    BITWISE_NOT = 16
    ADD = 17
    SUB = 18
    MUL = 19
    DIV = 20
    FLOOR_DIVIDE = 21
    TRUNC_DIVIDE = 22
    REMAINDER = 23
    FMOD = 24
    POW = 25
    EQ = 26
    NE = 27
    LT = 28
    LE = 29
    GT = 30
    GE = 31
    BITWISE_AND = 32
    BITWISE_OR = 33
    BITWISE_XOR = 34
    BITWISE_LEFT_SHIFT = 35
    BITWISE_RIGHT_SHIFT = 36
    MINIMUM = 37
    MAXIMUM = 38
    WHERE = 39
    CLAMP = 40
    ADD_SCALED = 41
    SUB_SCALED = 42
    SUM = 43
    MEAN = 44
    AMIN = 45
    AMAX = 46
    ARGMIN = 47
    ARGMAX = 48
    DOT = 49
    MATMUL = 50
    CUBE = 51
    RSQRT = 100
    EXP2 = 101
    EXPM1 = 102
    LOG2 = 103
    LOG10 = 104
    LOG1P = 105
    TAN = 106
    SINC = 107
    ASIN = 108
    ACOS = 109
    ATAN = 110
    ATAN2 = 111
    ANGLE = 112
    HYPOT = 113
    SINH = 114
    COSH = 115
    ASINH = 116
    ACOSH = 117
    ATANH = 118
    LOGADDEXP = 119
    LOGADDEXP2 = 120
    XLOGY = 121
    LOGIT = 122
    LOGIT_CLAMPED = 123
    ERFC = 124
    ERFINV = 125
    LGAMMA = 126
    DIGAMMA = 127
    I0 = 128

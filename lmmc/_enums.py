# Written by tools/generate. Do not edit.
"""`lmmc_status_t`, for Python callers."""

from enum import IntEnum


class Status(IntEnum):
    """`lmmc_status_t`."""

    __module__ = "lmmc.capi"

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
    IO_ERROR = 38

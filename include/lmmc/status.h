/* Status codes and error messages. */
#ifndef LMMC_STATUS_H
#define LMMC_STATUS_H

#include "base.h"

LMMC_BEGIN_DECLS

/* Values below 32 are those of the LMMC maths library. */
typedef enum lmmc_status_t LMMC_OPEN_ENUM {
    LMMC_STATUS_OK = 0,
    LMMC_STATUS_INVALID_ARGUMENT = 1,
    LMMC_STATUS_DIMENSION_MISMATCH = 2,
    LMMC_STATUS_ALLOCATION_FAILED = 3,
    LMMC_STATUS_SINGULAR_MATRIX = 4,
    LMMC_STATUS_NOT_IMPLEMENTED = 5,
    LMMC_STATUS_NUMERICAL_FAILURE = 6,
    LMMC_STATUS_NOT_POSITIVE_DEFINITE = 7,
    LMMC_STATUS_CONVERGENCE_FAILED = 8,
    LMMC_STATUS_OUT_OF_RANGE = 9,         /* a number does not fit its dtype */
    LMMC_STATUS_INDEX_OUT_OF_BOUNDS = 10, /* an index or an axis */
    LMMC_STATUS_EMPTY_INPUT = 12,
    LMMC_STATUS_READ_ONLY = 32,
    LMMC_STATUS_OVERLAP = 33, /* several elements of an output share one address */
    LMMC_STATUS_UNSUPPORTED_DTYPE = 34,
    LMMC_STATUS_DIVISION_BY_ZERO = 35,
    LMMC_STATUS_NEEDS_COPY = 36, /* a view was asked for, and only a copy would do */
    LMMC_STATUS_WRONG_TYPE = 37, /* a Python object of a type that the call does not take */
    LMMC_STATUS_IO_ERROR = 38    /* the system refused to open, read or write a file */
} lmmc_status_t;

/* The status's name in lower case with spaces, or "unknown". */
LMMC_API const char *lmmc_status_string(lmmc_status_t status);

/* The cause of this thread's latest failure. Valid until its next one. */
LMMC_API const char *lmmc_last_error(void);

/* For your own functions, tasks and loops: copies the message, and gives back the status. */
LMMC_API lmmc_status_t lmmc_set_error(lmmc_status_t status, const char *message);

LMMC_END_DECLS

#endif

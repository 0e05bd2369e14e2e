#include "error.h"

#include <inttypes.h>
#include <lmmc/tensor.h>
#include <stdarg.h>
#include <stdio.h>

enum { TEXTS = 4, TEXT_BYTES = LMMC_MAX_RANK * sizeof ", -9223372036854775808" + sizeof "(...)" };

static _Thread_local char message[1024];

const char *lmmc_last_error(void) { return message; }

lmmc_status_t lmmc_private_fail(lmmc_status_t status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

const char *dims_text(const int64_t *dims, int64_t size) {
    static _Thread_local char texts[TEXTS][TEXT_BYTES];
    static _Thread_local unsigned next;
    char *text = texts[next++ % TEXTS], *end = text;
    *end++ = '(';
    for (int i = 0; i < size && i < LMMC_MAX_RANK; i++)
        end += sprintf(end, i ? ", %" PRId64 : "%" PRId64, dims[i]);
    sprintf(end, "%s)", size > LMMC_MAX_RANK ? ", ..." : size == 1 ? "," : "");
    return text;
}

const char *lmmc_status_string(lmmc_status_t status) {
    switch (status) {
    case LMMC_STATUS_OK: return "ok";
    case LMMC_STATUS_INVALID_ARGUMENT: return "invalid argument";
    case LMMC_STATUS_DIMENSION_MISMATCH: return "dimension mismatch";
    case LMMC_STATUS_ALLOCATION_FAILED: return "allocation failed";
    case LMMC_STATUS_SINGULAR_MATRIX: return "singular matrix";
    case LMMC_STATUS_NOT_IMPLEMENTED: return "not implemented";
    case LMMC_STATUS_NUMERICAL_FAILURE: return "numerical failure";
    case LMMC_STATUS_NOT_POSITIVE_DEFINITE: return "not positive definite";
    case LMMC_STATUS_CONVERGENCE_FAILED: return "convergence failed";
    case LMMC_STATUS_OUT_OF_RANGE: return "out of range";
    case LMMC_STATUS_INDEX_OUT_OF_BOUNDS: return "index out of bounds";
    case LMMC_STATUS_EMPTY_INPUT: return "empty input";
    case LMMC_STATUS_READ_ONLY: return "read only";
    case LMMC_STATUS_OVERLAP: return "overlap";
    case LMMC_STATUS_UNSUPPORTED_DTYPE: return "unsupported dtype";
    case LMMC_STATUS_DIVISION_BY_ZERO: return "division by zero";
    case LMMC_STATUS_NEEDS_COPY: return "needs copy";
    case LMMC_STATUS_WRONG_TYPE: return "wrong type";
    }
    return "unknown";
}

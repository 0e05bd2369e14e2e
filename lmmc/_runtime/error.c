#include "error.h"

#include <errno.h>
#include <inttypes.h>
#include <lmmc/tensor.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "thread_slot.h"

enum { TEXTS = 4, TEXT_BYTES = LMMC_MAX_RANK * sizeof ", -9223372036854775808" + sizeof "(...)" };

typedef struct {
    char message[MESSAGE_BYTES];
    char texts[TEXTS][TEXT_BYTES];
    unsigned next, count;
} report_t;

/* For a thread whose first failure finds no memory for a report. */
static const char NO_MEMORY[] = "out of memory";

static void free_report(void *report) {
    if (report != NO_MEMORY) free(report);
}

THREAD_SLOT(report_slot, free_report)

static report_t *this_threads_report(void) {
    void *report = pthread_getspecific(report_slot);
    if (report != NULL && report != NO_MEMORY) return report;
    if (pthread_setspecific(report_slot, NO_MEMORY)) return NULL;
    report = calloc(1, sizeof(report_t));
    if (report != NULL) pthread_setspecific(report_slot, report); /* only a first write can fail */
    return report;
}

const char *lmmc_last_error(void) {
    const char *message = pthread_getspecific(report_slot); /* which a report starts with */
    return message != NULL ? message : "";
}

lmmc_status_t lmmc_private_fail(lmmc_status_t status, const char *format, ...) {
    report_t *report = this_threads_report();
    if (report == NULL) return status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->message, sizeof report->message, format, arguments);
    va_end(arguments);
    report->count++;
    return status;
}

lmmc_status_t lmmc_set_error(lmmc_status_t status, const char *message) {
    char copy[MESSAGE_BYTES]; /* the message may be lmmc_last_error() */
    snprintf(copy, sizeof copy, "%s", message != NULL ? message : lmmc_status_string(status));
    return lmmc_private_fail(status, "%s", copy);
}

lmmc_status_t in_context(lmmc_status_t status, const char *format, ...) {
    if (status == LMMC_STATUS_OK) return status;
    const int reason = errno;
    char context[MESSAGE_BYTES / 2], cause[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    snprintf(cause, sizeof cause, "%s", lmmc_last_error());
    lmmc_private_fail(status, "%s: %s", context, cause);
    errno = reason;
    return status;
}

lmmc_status_t system_error(void) {
    const int reason = errno;
    char text[128] = "";
    strerror_r(reason, text, sizeof text);
    lmmc_private_fail(LMMC_STATUS_IO_ERROR, "%s", text);
    errno = reason;
    return LMMC_STATUS_IO_ERROR;
}

unsigned error_count(void) {
    const void *report = pthread_getspecific(report_slot);
    return report == NULL || report == NO_MEMORY ? 0 : ((const report_t *)report)->count;
}

const char *dims_text(const int64_t *dims, int64_t size) {
    report_t *report = this_threads_report();
    if (report == NULL) return "(...)";
    char *text = report->texts[report->next++ % TEXTS], *end = text;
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
    case LMMC_STATUS_IO_ERROR: return "io error";
    }
    return "unknown";
}

/* This thread's error message. */
#ifndef LMMC_ERROR_H
#define LMMC_ERROR_H

#include <lmmc/dims.h>

/* Sets lmmc_last_error() and returns `status`. */
__attribute__((cold, format(printf, 2, 3)))
lmmc_status_t lmmc_private_fail(lmmc_status_t status, const char *format, ...);

/* Unless `status` is OK, puts this text and a colon before the message. It keeps `errno`. */
__attribute__((format(printf, 2, 3)))
lmmc_status_t in_context(lmmc_status_t status, const char *format, ...);

/* LMMC_STATUS_IO_ERROR, with `errno` as the message. It keeps `errno`. */
__attribute__((cold)) lmmc_status_t system_error(void);

enum { MESSAGE_BYTES = 1024 };

/* How many messages this thread has set. */
unsigned error_count(void);

/* "(2, 3)", for a message. A thread may hold four of these at once. */
__attribute__((cold)) const char *dims_text(const int64_t *dims, int64_t size);

#endif

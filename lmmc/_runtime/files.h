/* Writing to a path, so that a failure loses nothing and the file keeps its owner and rights. */
#ifndef LMMC_FILES_H
#define LMMC_FILES_H

#include <lmmc/status.h>
#include <stdio.h>

/* It need not check its writes, since the stream remembers a failure. */
typedef lmmc_status_t (*writer_t)(FILE *stream, const void *context);

lmmc_status_t write_file(const char *path, writer_t writer, const void *context);

#endif

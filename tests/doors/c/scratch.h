/* Files in a folder of the test's own, which must be empty again at its end. */
#ifndef SCRATCH_H
#define SCRATCH_H

#include "check.h"

#include <unistd.h>

static char scratch_folder[] = "/tmp/lmmc-test-XXXXXX";

__attribute__((constructor)) static void enter_scratch(void) {
    if (mkdtemp(scratch_folder) == NULL || chdir(scratch_folder)) abort();
}

__attribute__((destructor)) static void leave_scratch(void) {
    if (rmdir(scratch_folder)) perror(scratch_folder), _Exit(1);
}

static inline void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    CHECK(file != NULL && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

#endif

/* Tensors in .npy and .safetensors files, and as text.
 *
 * A file is checked before any of it is used, so a damaged one gives LMMC_STATUS_INVALID_ARGUMENT.
 * What the system refuses gives LMMC_STATUS_IO_ERROR, and leaves the reason in `errno`. */
#ifndef LMMC_IO_H
#define LMMC_IO_H

#include <stdio.h>

#include "tensor.h"

LMMC_BEGIN_DECLS

/* Reads the tensor of this name, or with a null name the file's only one. */
LMMC_API lmmc_status_t lmmc_load(const char *path, const char *name, lmmc_tensor_t *out);

/* Writes .npy if the path ends in that, and otherwise safetensors. The old file is replaced only
 * once the new one is whole, and keeps its owner and permissions. */
LMMC_API lmmc_status_t lmmc_save(const char *path, const lmmc_tensor_t *tensor);

/* Writes safetensors. `metadata` is null, or has keys and values in turn and then a null. */
LMMC_API lmmc_status_t lmmc_save_many(const char *path, const char *const *names,
                                      const lmmc_tensor_t *const *tensors, int64_t count,
                                      const char *const *metadata);

/* An open file, from which any number of threads may get tensors. */
typedef struct lmmc_file_t lmmc_file_t;

/* Reads only the header. If `mapped`, tensors are read-only, and share the file's pages unless
 * they are big-endian or misaligned there. */
LMMC_API lmmc_status_t lmmc_file_open(const char *path, int mapped, lmmc_file_t **out);

/* As lmmc_load. The tensor is owning, and may outlast the file. */
LMMC_API lmmc_status_t lmmc_file_get(const lmmc_file_t *file, const char *name, lmmc_tensor_t *out);

/* The tensors' names, in the header's order, and the metadata. These give null if there is no such
 * text, and otherwise UTF-8 that lasts until the file is closed. */
LMMC_API int64_t lmmc_file_count(const lmmc_file_t *file);
LMMC_API const char *lmmc_file_name(const lmmc_file_t *file, int64_t position);
LMMC_API const char *lmmc_file_metadata(const lmmc_file_t *file, const char *key);

/* Accepts null. */
LMMC_API void lmmc_file_close(lmmc_file_t *file);

/* Writes what Python's `print` does: the values, summarised if there are over 1,000. */
LMMC_API lmmc_status_t lmmc_print(const lmmc_tensor_t *tensor, FILE *stream);

LMMC_END_DECLS

#endif

/* The tensor descriptor, and how tensors begin and end. */
#ifndef LMMC_TENSOR_H
#define LMMC_TENSOR_H

#include "dims.h"
#include "dtype.h"

LMMC_BEGIN_DECLS

#define LMMC_MAX_RANK 16

/* Bits of `flags`. A later release may set others. */
typedef enum lmmc_flag_t LMMC_OPEN_ENUM {
    LMMC_OWNS_DATA = 1, /* this descriptor holds a count on the storage */
    LMMC_READONLY = 2   /* writes are refused; follows every view and export */
} lmmc_flag_t;

typedef enum lmmc_device_t LMMC_OPEN_ENUM { LMMC_DEVICE_CPU = 0 } lmmc_device_t;

typedef struct lmmc_storage_t lmmc_storage_t;

/* The caller provides the struct, lmmc's functions fill it, and anyone may read it. Assigning it
 * moves it: destroy one of the two copies. */
typedef struct lmmc_tensor_t {
    void *data;              /* the element at index (0, ..., 0); not null, even when empty */
    lmmc_storage_t *storage; /* null for wrapped memory */
    lmmc_dtype_t dtype;
    int32_t ndim;
    uint32_t flags;
    lmmc_device_t device;
    uint64_t reserved[4];
    int64_t dims[LMMC_MAX_RANK];    /* only the first `ndim` entries have a meaning */
    int64_t strides[LMMC_MAX_RANK]; /* in elements, of any sign */
} lmmc_tensor_t;

typedef void (*lmmc_deleter_t)(void *context);

/* A new row-major tensor: zeroed by `create`, uninitialised by `empty`. */
LMMC_API lmmc_status_t lmmc_tensor_create(lmmc_dtype_t dtype, lmmc_dims_t dims, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_tensor_empty(lmmc_dtype_t dtype, lmmc_dims_t dims, lmmc_tensor_t *out);

/* A borrowed descriptor over the caller's memory, which must be aligned for its dtype. Null
 * `strides` mean row-major. `flags` is 0 or LMMC_READONLY. */
LMMC_API lmmc_status_t lmmc_tensor_wrap(lmmc_dtype_t dtype, lmmc_dims_t dims,
                                        const int64_t *strides, void *data, uint32_t flags,
                                        lmmc_tensor_t *out);

/* As `wrap`, but owning: the last `destroy` calls `deleter(context)`, on its own thread, unless
 * that is null. After a failure the memory is still the caller's. */
LMMC_API lmmc_status_t lmmc_tensor_adopt(lmmc_dtype_t dtype, lmmc_dims_t dims,
                                         const int64_t *strides, void *data, uint32_t flags,
                                         lmmc_deleter_t deleter, void *context, lmmc_tensor_t *out);

/* Makes a borrowed descriptor owning; an owning one stays as it is. Wrapped memory is refused. */
LMMC_API lmmc_status_t lmmc_tensor_retain(lmmc_tensor_t *tensor);

/* Gives up the count if the descriptor holds one, and makes it invalid. Accepts null, and a
 * zeroed or destroyed descriptor. */
LMMC_API void lmmc_tensor_destroy(lmmc_tensor_t *tensor);

/* A row-major copy, in the same dtype or in another. */
LMMC_API lmmc_status_t lmmc_tensor_clone(const lmmc_tensor_t *tensor, lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_tensor_cast(const lmmc_tensor_t *tensor, lmmc_dtype_t dtype,
                                        lmmc_tensor_t *out);

/* Writes `source`, broadcast and converted, into the existing tensor `target`. */
LMMC_API lmmc_status_t lmmc_tensor_copy(const lmmc_tensor_t *source, const lmmc_tensor_t *target);
LMMC_API lmmc_status_t lmmc_tensor_fill(const lmmc_tensor_t *tensor, double value);

/* Says that you have written its elements through `data`, so that Python's `backward` refuses to
 * use what they were. lmmc's own functions say so themselves. Accepts null. */
LMMC_API void lmmc_tensor_mark_written(const lmmc_tensor_t *tensor);

/* For a null or destroyed descriptor these give an empty list, 0 and 0. */
LMMC_API lmmc_dims_t lmmc_tensor_shape(const lmmc_tensor_t *tensor);
LMMC_API int64_t lmmc_tensor_numel(const lmmc_tensor_t *tensor);
LMMC_API int lmmc_tensor_is_contiguous(const lmmc_tensor_t *tensor);

LMMC_END_DECLS

#include "float64.h" /* in the LMMC maths library, this header has those tensors */

#endif

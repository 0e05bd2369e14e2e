/* A borrowed list of integers: a shape, an index, strides or axes. */
#ifndef LMMC_DIMS_H
#define LMMC_DIMS_H

#include "status.h"

LMMC_BEGIN_DECLS

/* Passed by value. It never owns `data`. */
typedef struct lmmc_dims_t {
    const int64_t *data;
    int64_t size;
} lmmc_dims_t;

static inline lmmc_dims_t lmmc_dims(const int64_t *data, int64_t size) {
    lmmc_dims_t dims = {data, size};
    return dims;
}

/* `index` counts from the end when negative. */
LMMC_API lmmc_status_t lmmc_dims_at(lmmc_dims_t dims, int64_t index, int64_t *out);
LMMC_API lmmc_status_t lmmc_dims_front(lmmc_dims_t dims, int64_t *out);
LMMC_API lmmc_status_t lmmc_dims_back(lmmc_dims_t dims, int64_t *out);

/* The `length` entries from `start`, which must all exist. */
LMMC_API lmmc_status_t lmmc_dims_slice(lmmc_dims_t dims, int64_t start, int64_t length,
                                       lmmc_dims_t *out);
LMMC_API int lmmc_dims_equals(lmmc_dims_t a, lmmc_dims_t b);

LMMC_END_DECLS

/* LMMC_DIMS(2, 3) lists its arguments, and LMMC_DIMS() is empty. The list lives to the end of the
 * block in C, and of the statement in C++. */
#ifdef __cplusplus
extern "C++" { /* in case the includer has opened an extern "C" block */
template <size_t Size> struct lmmc_private_list {
    int64_t values[Size + 1];
    lmmc_dims_t dims() const { return lmmc_dims(values, Size); }
};
template <typename... Ints> lmmc_private_list<sizeof...(Ints)> lmmc_private_list_of(Ints... ints) {
    return {{static_cast<int64_t>(ints)...}};
}
}
#define LMMC_DIMS(...) (lmmc_private_list_of(__VA_ARGS__).dims())
#else
#define LMMC_DIMS(...)                                                                             \
    lmmc_dims((const int64_t[]){0, __VA_ARGS__} + 1,                                               \
              (int64_t)(sizeof((const int64_t[]){0, __VA_ARGS__}) / sizeof(int64_t)) - 1)
#endif

#endif

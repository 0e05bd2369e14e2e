/* The kernels that reduce. */
#ifndef LMMC_KERNELS_REDUCER_H
#define LMMC_KERNELS_REDUCER_H

#include <lmmc/dtype.h>

/* Running results for several outputs. `extra` holds rounding errors, or the best values so far. */
typedef struct {
    char *value, *extra;
} totals_t;

/* `length` further elements for each of `outputs` totals. */
typedef struct {
    const char *data;
    int64_t stride;      /* bytes along whichever of the two directions is not adjacent */
    int64_t outputs, length;
    int64_t first_index; /* of the first element, among all that an output reduces */
    const void *weights; /* `length` factors, for a sum of products */
} batch_t;

typedef struct {
    lmmc_dtype_t value_dtype;
    void (*start)(totals_t totals, int64_t outputs);
    void (*add_rows)(totals_t totals, const batch_t *batch);    /* an output's elements adjacent */
    void (*add_columns)(totals_t totals, const batch_t *batch); /* the outputs adjacent */
    void (*merge)(totals_t totals, totals_t later, int64_t outputs);
    void (*finish)(totals_t totals, int64_t outputs); /* leaves the results in `value` */
} reducer_t;

static inline void finish_nothing(totals_t totals, int64_t count) { (void)totals, (void)count; }

#endif

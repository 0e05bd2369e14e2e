/* The kernels that reduce. */
#ifndef LMMC_CPU_REDUCE_REDUCER_H
#define LMMC_CPU_REDUCE_REDUCER_H

#include <lmmc/dtype.h>

enum { MOST_PLANES = 4 };

/* Running results for several outputs, in planes: arrays with an entry for each. The first is
 * `value`. Those after it hold such things as rounding errors, or the best elements so far. */
typedef struct {
    char *value;
    int64_t plane_bytes;
    int64_t count;    /* of the elements that each total has taken in */
    double parameter; /* such as a norm's order */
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
    int planes, entry_size;
    void (*start)(totals_t totals, int64_t outputs);
    void (*add_rows)(totals_t totals, const batch_t *batch);    /* an output's elements adjacent */
    void (*add_columns)(totals_t totals, const batch_t *batch); /* the outputs adjacent */
    void (*merge)(totals_t totals, totals_t later, int64_t outputs);
    void (*finish)(totals_t totals, int64_t outputs); /* leaves the results in `value` */
} reducer_t;

#endif

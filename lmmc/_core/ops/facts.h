/* One row of facts per op. */
#ifndef LMMC_CORE_OPS_FACTS_H
#define LMMC_CORE_OPS_FACTS_H

#include <lmmc/op_ids.h>

#include "_core/tensor/dtype_facts.h"

typedef enum {
    FAMILY_ELEMENTWISE = 1,
    FAMILY_REDUCTION,
    FAMILY_PRODUCT,
    FAMILY_COPY,
    FAMILY_SCAN,
    FAMILY_GATHER,
    FAMILY_SORT,
    FAMILY_NN,
    FAMILY_CONV,
    FAMILY_QUANTIZED,
    FAMILY_KERNEL,
    FAMILY_SPARSE
} family_t;

/* How the result's dtype follows from the promoted dtype of the inputs. */
typedef enum {
    RULE_SAME,
    RULE_FLOAT,   /* bool and integers become float32 */
    RULE_REAL,    /* complex becomes real; with no integer kernel, integers become float32 */
    RULE_COMPARE, /* bool, and exact between int64 and uint64 */
    RULE_SELECT,  /* the same, but the first input is a condition and takes no part */
    RULE_WIDEN,   /* bool and integers become 64-bit */
    RULE_INDEX,   /* int64 */
    RULE_TEST,    /* bool */
    RULE_LOGICAL, /* bool, and each input is read as a truth value */
    RULE_COMPLEX, /* real becomes complex */
    RULE_EXPONENT /* int32 */
} rule_t;

typedef struct {
    const char *name;
    family_t family;
    int arity;
    rule_t rule;
    int kinds;    /* of the dtypes that it computes in */
    int cost;     /* per element, where a vector add is 1; decides when threads pay */
    int divides;  /* an integer zero in the second input is an error */
    int nonempty; /* a reduction with no answer for no elements */
    int updates;  /* the result is the first input with some elements changed */
    /* The last few inputs are settings, such as tolerances, and take no part in promotion. They
     * are read in the kernel's real dtype, or in float64 if it is exact. */
    int parameters;
    int halves; /* the half types have kernels of their own */
    const char *attributes, *results; /* their names, with spaces between */
} op_facts_t;

#include "rows.h"

#endif

/* The unblocked steps of factorizations and of their solvers, in LAPACK's conventions. */
#ifndef LMMC_CPU_LINALG_KERNELS_H
#define LMMC_CPU_LINALG_KERNELS_H

#include "_cpu/loop/tile.h"

enum { LARGEST_TRIANGLE = 64 };

typedef enum {
    /* These factor the target, and fill the list, whose `count` is the target's shorter side. */
    ELIMINATE,       /* into L and U, listing the int32 row from 1 that each was swapped with */
    FIND_REFLECTORS, /* into R and Householder vectors, listing their scales */
    CHOLESKY,        /* into U, from the upper triangle; NaN on its diagonal marks a failure */
    /* These change each column of the target apart from the others. */
    SWAP_ROWS,  /* by the list, skipping a row that is out of range */
    SUBSTITUTE, /* with a triangle of the factors, which may lie in any way */
    REFLECT,    /* by the vectors in the factors, and their scales */
    STEP_COUNT
} step_t;

enum {
    BACKWARD = 1,      /* from the last swap, row or reflector: so U and not L, or Q and not Q^H */
    UNIT_DIAGONAL = 2, /* which is not read */
    FROM_IDENTITY = 4  /* the target is that, so a reflector leaves earlier columns alone */
};

/* The columns of the target and of the factors are adjacent elements. The list is one column. */
typedef struct {
    tile_t target, factors, list;
    int64_t rows, first_column, end_column; /* of the target */
    int64_t count;                          /* of the list */
    int options;
} system_t;

typedef void (*step_kernel_t)(const system_t *system);

typedef struct factorer {
    step_kernel_t steps[STEP_COUNT];
} factorer_t;

#endif

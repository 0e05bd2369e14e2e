/* What the tests of the LMMC maths library's float64 structs share. */
#include "../check.h"

#include <math.h>

#define SIZES(...) ((const size_t[]){__VA_ARGS__})
#define INVALID(output, call) FAILS(INVALID_ARGUMENT, output, call)

/* The struct, read by the given conversion, has these elements in row-major order. */
#define READS(from, tensor, ...)                                                                 \
    do {                                                                                         \
        lmmc_tensor_t view_;                                                                     \
        OK(from(&(tensor), &view_));                                                             \
        HOLDS(view_, __VA_ARGS__);                                                               \
    } while (0)
#define ND_HOLDS(...) READS(lmmc_tensor_from_nd, __VA_ARGS__)
#define TENSOR3_HOLDS(...) READS(lmmc_tensor_from_tensor3, __VA_ARGS__)
#define MAT_HOLDS(...) READS(lmmc_tensor_from_mat, __VA_ARGS__)

static double values[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

static inline bool is_zeroed(const void *bytes, size_t size) {
    static const lmmc_tensor_nd_t zeros;
    return memcmp(bytes, &zeros, size) == 0;
}

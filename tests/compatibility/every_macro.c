/* Uses every macro and inline function of lmmc.h, in the part of C that is also C++. */
#ifdef __cplusplus
extern "C" { /* needless, but some programs do it */
#endif
#include <lmmc/lmmc.h>
#ifdef __cplusplus
}
#define NOWHERE nullptr
#else
#define NOWHERE NULL
#endif

#if LMMC_ABI_VERSION < 1 || LMMC_VERSION_MAJOR + LMMC_VERSION_MINOR + LMMC_VERSION_PATCH == 0
#error "the preprocessor must be able to test the versions"
#endif

static int64_t next(int64_t *counter) { return ++*counter; }

static int lists_work(void) {
    const int64_t limits[] = {LMMC_MAX_RANK, LMMC_MAX_OPERANDS, LMMC_TENSOR_MAX_NDIM};
    const int sixteen = 16;
    const unsigned eight = 8;
    int64_t calls = 0;
    return lmmc_dims_equals(lmmc_dims(limits, 3), LMMC_DIMS(sixteen, eight, limits[2])) &&
           lmmc_dims_equals(LMMC_DIMS(next(&calls), -1), LMMC_DIMS(1, -1)) && calls == 1 &&
           LMMC_DIMS().size == 0;
}

static int tensors_work(void) {
    double values[] = {1, 2, 3, 4, 5, 6}, sum = 0;
    lmmc_tensor_t table, total;
    uint32_t flags = LMMC_READONLY;
    if (lmmc_tensor_wrap(LMMC_FLOAT64, LMMC_DIMS(2, 3), NOWHERE, values, flags, &table) ||
        lmmc_reduce(LMMC_OP_SUM, &table, LMMC_DIMS(), 0, &total) ||
        lmmc_tensor_get(&total, LMMC_DIMS(), &sum))
        return 0;
    flags = total.flags & LMMC_OWNS_DATA;
    lmmc_tensor_destroy(&total);
    return flags && sum > 20 && sum < 22;
}

int main(void) {
    return !(lists_work() && tensors_work() && lmmc_abi_version() >= LMMC_ABI_VERSION);
}

/* Chooses the kernels for this CPU. */
#include <lmmc/runtime.h>
#include <stdlib.h>
#include <string.h>

#include "_cpu/kernels.h"
#include "error.h"
#include "system.h"

extern const kernels_t baseline_kernels, avx2_kernels, avx512_kernels;

const kernels_t *active_kernels = &baseline_kernels;

/* Lists the tables that this CPU can run, best last, and returns their number. */
static int list_supported(const kernels_t *tables[3]) {
    int count = 0;
    tables[count++] = &baseline_kernels;
#if defined(__x86_64__)
    if (cpu_has_avx2()) tables[count++] = &avx2_kernels;
    if (cpu_has_avx512()) tables[count++] = &avx512_kernels;
#endif
    return count;
}

/* No name means the best table. */
static lmmc_status_t find(const char *name, const kernels_t **table) {
    const kernels_t *tables[3];
    int count = list_supported(tables);
    if (name == NULL || *name == '\0') name = tables[count - 1]->name;
    for (int i = 0; i < count; i++) {
        if (strcmp(name, tables[i]->name) == 0) {
            *table = tables[i];
            return LMMC_STATUS_OK;
        }
    }
    return lmmc_private_fail(LMMC_STATUS_INVALID_ARGUMENT,
                             "LMMC_ISA is '%.40s', but this CPU runs only: baseline%s%s", name,
                             count > 1 ? ", avx2" : "", count > 2 ? ", avx512" : "");
}

lmmc_status_t lmmc_private_set_isa(const char *name) { return find(name, &active_kernels); }

lmmc_status_t check_forced_isa(void) {
    const kernels_t *unused;
    return find(getenv("LMMC_ISA"), &unused);
}

const char *lmmc_get_isa(void) { return active_kernels->name; }

__attribute__((constructor)) static void choose_kernels(void) {
    if (lmmc_private_set_isa(getenv("LMMC_ISA")) != LMMC_STATUS_OK) lmmc_private_set_isa(NULL);
}

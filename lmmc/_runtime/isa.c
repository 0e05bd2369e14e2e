/* Chooses the kernels for this CPU. */
#include "isa.h"

#include <lmmc/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "error.h"
#include "system.h"

/* A build may leave any of them out. */
extern const struct kernels baseline_kernels __attribute__((weak)),
    avx2_kernels __attribute__((weak)), avx512_kernels __attribute__((weak));

typedef struct {
    const char *name;
    const struct kernels *table;
} isa_t;

const struct kernels *active_kernels;
static const char *active_name;

/* Lists the tables that this build has and this CPU can run, best last. Returns their number. */
static int list_supported(isa_t isas[3]) {
    int count = 0;
    if (&baseline_kernels) isas[count++] = (isa_t){"baseline", &baseline_kernels};
#if defined(__x86_64__)
    if (&avx2_kernels && cpu_has_avx2()) isas[count++] = (isa_t){"avx2", &avx2_kernels};
    if (&avx512_kernels && cpu_has_avx512()) isas[count++] = (isa_t){"avx512", &avx512_kernels};
#endif
    return count;
}

/* No name means the best table. */
static lmmc_status_t find(const char *name, isa_t *found) {
    isa_t isas[3];
    char names[32] = "";
    int count = list_supported(isas), length = 0;
    if (count == 0)
        return lmmc_private_fail(LMMC_STATUS_NOT_IMPLEMENTED,
                                 "this build of lmmc has only the kernels for another CPU");
    if (name == NULL || *name == '\0') name = isas[count - 1].name;
    for (int i = 0; i < count; i++) {
        if (strcmp(name, isas[i].name) == 0) {
            *found = isas[i];
            return LMMC_STATUS_OK;
        }
        length += snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "",
                           isas[i].name);
    }
    return lmmc_private_fail(LMMC_STATUS_INVALID_ARGUMENT,
                             "LMMC_ISA is '%.40s', but this CPU runs only: %s", name, names);
}

lmmc_status_t lmmc_private_set_isa(const char *name) {
    isa_t isa = {active_name, active_kernels};
    lmmc_status_t status = find(name, &isa);
    active_name = isa.name, active_kernels = isa.table;
    return status;
}

lmmc_status_t check_forced_isa(void) {
    isa_t unused;
    return find(getenv("LMMC_ISA"), &unused);
}

const char *lmmc_get_isa(void) { return active_name; }

__attribute__((constructor)) static void choose_kernels(void) {
    if (lmmc_private_set_isa(getenv("LMMC_ISA")) != LMMC_STATUS_OK) lmmc_private_set_isa(NULL);
}

/* Which instruction set's kernels are in use. */
#ifndef LMMC_ISA_H
#define LMMC_ISA_H

#include <lmmc/status.h>

/* The table in use, chosen when the library loads. */
extern const struct kernels *active_kernels;

/* Switches to the named table. No op may be running. */
lmmc_status_t lmmc_private_set_isa(const char *name);

/* Whether LMMC_ISA, if it is set, names a table that this CPU can run. */
lmmc_status_t check_forced_isa(void);

#endif

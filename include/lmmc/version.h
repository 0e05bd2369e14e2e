/* Versions: the macros tell of these headers, and the functions of the library that is running.
 *
 * What was built against one release runs on later ones, as docs/compatibility.md says. */
#ifndef LMMC_VERSION_H
#define LMMC_VERSION_H

#include "base.h"

LMMC_BEGIN_DECLS

#define LMMC_VERSION_MAJOR 0
#define LMMC_VERSION_MINOR 2
#define LMMC_VERSION_PATCH 0

/* Rises by one whenever functions are added. Nothing is ever removed or changed. */
#define LMMC_ABI_VERSION 2

/* The release, such as "0.1.0". */
LMMC_API const char *lmmc_version(void);

/* The library has every function of these headers if this is at least LMMC_ABI_VERSION. */
LMMC_API int lmmc_abi_version(void);

LMMC_END_DECLS

#endif

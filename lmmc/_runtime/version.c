#include <lmmc/version.h>

#define QUOTED(token) #token
#define DOTTED(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

const char *lmmc_version(void) {
    return DOTTED(LMMC_VERSION_MAJOR, LMMC_VERSION_MINOR, LMMC_VERSION_PATCH);
}

int lmmc_abi_version(void) { return LMMC_ABI_VERSION; }

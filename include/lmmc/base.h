/* What every lmmc header needs. These macros are for the headers' own use. */
#ifndef LMMC_BASE_H
#define LMMC_BASE_H

#include <stddef.h>
#include <stdint.h>

#define LMMC_API __attribute__((visibility("default")))

/* An open enum may gain values in a later release, which C++ allows only if its type is given. */
#ifdef __cplusplus
#define LMMC_BEGIN_DECLS extern "C" {
#define LMMC_END_DECLS }
#define LMMC_OPEN_ENUM : int
#else
#define LMMC_BEGIN_DECLS
#define LMMC_END_DECLS
#define LMMC_OPEN_ENUM
#endif

#endif

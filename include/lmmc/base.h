/* What every lmmc header needs. */
#ifndef LMMC_BASE_H
#define LMMC_BASE_H

#include <stddef.h>
#include <stdint.h>

#define LMMC_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define LMMC_BEGIN_DECLS extern "C" {
#define LMMC_END_DECLS }
#else
#define LMMC_BEGIN_DECLS
#define LMMC_END_DECLS
#endif

#endif

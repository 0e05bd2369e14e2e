/* The LMMC maths library's name for the header with lmmc_init and lmmc_deinit. */
#include "runtime.h"

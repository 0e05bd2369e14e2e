/* The constants of the stored layout of quantized weights. docs/quantization.md describes it. */
#ifndef LMMC_CORE_QUANTIZED_H
#define LMMC_CORE_QUANTIZED_H

enum { STRIP_ROWS = 16, WORD_BYTES = 4 };

#endif

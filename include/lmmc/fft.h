/* Discrete Fourier transforms along one axis, of any length.
 *
 * The signal is cut or padded with zeros to `length`, or if that is 0 keeps its own. The inverses
 * divide by the length. The input is float32, float64, complex64 or complex128, and the result has
 * its precision. */
#ifndef LMMC_FFT_H
#define LMMC_FFT_H

#include "tensor.h"

LMMC_BEGIN_DECLS

LMMC_API lmmc_status_t lmmc_fft(const lmmc_tensor_t *x, int64_t length, int64_t axis,
                                lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_ifft(const lmmc_tensor_t *x, int64_t length, int64_t axis,
                                 lmmc_tensor_t *out);

/* The first length / 2 + 1 frequencies of a real signal, and the way back. For n frequencies, a
 * length of 0 stands for 2 (n - 1). */
LMMC_API lmmc_status_t lmmc_rfft(const lmmc_tensor_t *x, int64_t length, int64_t axis,
                                 lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_irfft(const lmmc_tensor_t *x, int64_t length, int64_t axis,
                                  lmmc_tensor_t *out);

LMMC_END_DECLS

#endif

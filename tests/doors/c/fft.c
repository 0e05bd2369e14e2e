/* Against the definition. The Python tests hold the same code to NumPy at many more lengths. */
#include "trials.h"

#include <complex.h>
#include <math.h>

/* A kernel's own, two steps, a chirp, and odd real ones. */
static const int LENGTHS[] = {1, 12, 61, 600, 67, 134, 1155};

static lmmc_tensor_t noise(lmmc_dtype_t dtype, lmmc_dims_t dims) {
    lmmc_generator_t generator = lmmc_generator(3);
    lmmc_tensor_t x;
    OK(lmmc_randn(&generator, dtype, dims, &x));
    return x;
}

static double complex at(const lmmc_tensor_t *x, int64_t row) {
    lmmc_complex_t value;
    OK(lmmc_tensor_get_complex(x, LMMC_DIMS(row, 1), &value));
    return value.real + I * value.imag;
}

TEST(transforms_and_their_inverses) {
    for (int i = 0; i < 2 * COUNT(LENGTHS); i++) {
        const int n = LENGTHS[i / 2], is_real = i % 2;
        lmmc_tensor_t x = noise(is_real ? LMMC_FLOAT64 : LMMC_COMPLEX128, LMMC_DIMS(n, 2)), y, z;
        OK((is_real ? lmmc_rfft : lmmc_fft)(&x, 0, 0, &y));
        OK((is_real ? lmmc_irfft : lmmc_ifft)(&y, n, -2, &z));
        SHAPE(y, is_real ? n / 2 + 1 : n, 2);
        for (int k = 0; k < y.dims[0]; k += 1 + n / 7) {
            double complex sum = 0;
            for (int j = 0; j < n; j++)
                sum += at(&x, j) * cexp(-2 * acos(-1) * I * (j * k % n) / n);
            CHECK(cabs(at(&y, k) - sum) < 1e-12 && cabs(at(&z, k) - at(&x, k)) < 1e-14);
        }
        lmmc_tensor_destroy(&x), lmmc_tensor_destroy(&y), lmmc_tensor_destroy(&z);
    }
}

TEST(refusals) {
    lmmc_tensor_t *whole = watched(counting(LMMC_INT32, LMMC_DIMS(4))), y = garbage();
    lmmc_tensor_t *x = watched(counting(LMMC_COMPLEX64, LMMC_DIMS(1)));
    FAILS(UNSUPPORTED_DTYPE, y, lmmc_fft(whole, 0, 0, &y));
    FAILS(UNSUPPORTED_DTYPE, y, lmmc_rfft(x, 0, 0, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_irfft(x, 0, 0, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_fft(x, -1, 0, &y));
    FAILS(INVALID_ARGUMENT, y, lmmc_fft(x, INT64_MAX, 0, &y));
    FAILS(INVALID_ARGUMENT, *x, lmmc_fft(x, 0, 0, x));
    FAILS(INDEX_OUT_OF_BOUNDS, y, lmmc_ifft(x, 0, 1, &y));
    keep_operands(0);
}

TEST(allocations_fail_in_turn) {
    lmmc_tensor_t *x = watched(noise(LMMC_FLOAT32, LMMC_DIMS(600, 2)));
    lmmc_tensor_t *overflowing = watched(noise(LMMC_FLOAT32, LMMC_DIMS(2, 2)));
    OK(lmmc_tensor_fill(overflowing, 3e38));
    memcpy(operands[1].before, overflowing->data, operands[1].size);
    for (int i = 0; i < COUNT(LENGTHS); i++) {
        SURVIVES_MAKING(lmmc_fft, x, LENGTHS[i], 0);
        SURVIVES_MAKING(lmmc_rfft, x, LENGTHS[i], 0);
        SURVIVES_MAKING(lmmc_irfft, x, LENGTHS[i], 0);
    }
    SURVIVES_MAKING(lmmc_ifft, overflowing, 0, 0);
    keep_operands(0);
}

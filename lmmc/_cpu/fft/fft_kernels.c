/* Fourier transforms in which each lane is a signal, so that no step moves data between lanes. */
#include <math.h>

#include "_cpu/elementwise/elementwise.h"
#include "_cpu/kernels.h"
#include "_cpu/simd/naming.h"
#include "fft_table.h"

enum { GREATEST_RADIX = 5 }; /* that is unrolled */

void KERNEL(copy_tile)(tile_t to, tile_t from, int64_t rows, int64_t columns, int64_t size);

/* exp(-2 pi i k / length), from an angle small enough to round harmlessly. */
static c128 root_of_unity(int64_t k, int64_t length) {
    const int64_t quarters = (8 * k + length) / (2 * length);
    const f64 angle = M_PI_2 * (f64)(4 * k - quarters * length) / (f64)length;
    c128 root = __builtin_complex(cos(angle), -sin(angle));
    for (int64_t i = 0; i < quarters; i++) root = __builtin_complex(__imag__ root, -__real__ root);
    return root;
}

#define TYPED(name) PASTE(name, real)
#define VECTOR_OF(T) VECTOR_OF_(T)
#define VECTOR_OF_(T) v##T
#define vreal VECTOR_OF(real)
#define point_t TYPED(point)

#define real f32
#define root_t c64
#include "passes.h"

#define real f64
#define root_t c128
#include "passes.h"

/* LU and QR factors of small matrices and narrow panels, and the solvers that go with them. */
#include "_cpu/kernels.h"
#include "_cpu/simd/complex_product.h"
#include "_cpu/simd/lanes.h"
#include "kernels.h"

enum { STRIP_VECTORS = 4, DOT_CHAINS = 2 };

void KERNEL(copy_tile)(tile_t to, tile_t from, int64_t rows, int64_t columns, int64_t size);

#define TYPED(name) PASTE(name, number)
#define REAL(name) PASTE(name, real)
#define VECTOR_OF(T) VECTOR_OF_(T)
#define VECTOR_OF_(T) v##T
#define vreal VECTOR_OF(real)

#define IS_COMPLEX (sizeof(number) > sizeof(real))
#define COLUMN(tile, c) ((number *)((tile).data + (c) * (tile).column_stride))
#define TIMES(a, b)                                                                                \
    _Generic((a), c64: product_c64(a, b), c128: product_c128(a, b), default: (a) * (b))
#define CONJUGATE(x) _Generic((x), c64: __builtin_conjf(x), c128: __builtin_conj(x), default: (x))

#define widened_f32 load_widened
#define widened_f64 load_f64

/* The index of the i-th of `count` things to be taken. */
INLINE int64_t in_turn(const system_t *system, int64_t i, int64_t count) {
    return system->options & BACKWARD ? count - 1 - i : i;
}

#define number f32
#define real f32
#define wide f64
#include "factor_steps.h"

#define number f64
#define real f64
#define wide f64
#include "factor_steps.h"

#define number c64
#define real f32
#define wide c128
#include "factor_steps.h"

#define number c128
#define real f64
#define wide c128
#include "factor_steps.h"

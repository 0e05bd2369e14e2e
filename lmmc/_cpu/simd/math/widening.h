/* Between one float32 vector and two of float64. Included by functions.h. */

typedef f64 double_vf64 __attribute__((vector_size(2 * VECTOR_BYTES)));

typedef union {
    double_vf64 whole;
    vf64 half[2];
} widened_t;

/* Macros, since a function cannot portably pass a vector wider than the registers. */
#define WIDENED(x) ((widened_t){__builtin_convertvector(x, double_vf64)})
#define NARROWED(low, high) __builtin_convertvector(((widened_t){.half = {low, high}}).whole, vf32)

/* Defines name_f32 as name_f64, rounded. */
#define THROUGH_F64(name)                                                                          \
    INLINE vf32 name##_f32(vf32 x) {                                                               \
        widened_t wide = WIDENED(x);                                                               \
        return NARROWED(name##_f64(wide.half[0]), name##_f64(wide.half[1]));                       \
    }

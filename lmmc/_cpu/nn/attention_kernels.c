/* Attention's steps, for each precision. */
#include "_cpu/simd/math/loops.h"

#include "_cpu/kernels.h"
#include "_cpu/simd/runs.h"

enum { KEYS_AT_ONCE = 4, MOST_VECTORS = 8 };

#define TYPED(name) PASTE(name, real)
#define vreal PASTE_VECTOR(real)
#define PASTE_VECTOR(T) PASTE_VECTOR_(T)
#define PASTE_VECTOR_(T) v##T

#define real f32
#define LOWEST (-FLT_MAX)
#define LEAST_EXPONENT (-87)
#include "attention_steps.h"
#undef real
#undef LOWEST
#undef LEAST_EXPONENT

#define real f64
#define LOWEST (-DBL_MAX)
#define LEAST_EXPONENT (-708)
#include "attention_steps.h"

/* How a kernel source names and declares what it defines. */
#ifndef LMMC_CPU_SIMD_NAMING_H
#define LMMC_CPU_SIMD_NAMING_H

#include "simd.h"

typedef u8 b8; /* A bool. Foreign memory may hold any non-zero byte for true. */
typedef float _Complex c64;
typedef double _Complex c128;

/* Each source is compiled once per instruction set, with ISA defined as its name. */
#define PASTE_(a, b) a##_##b
#define PASTE(a, b) PASTE_(a, b)
#define KERNEL(name) PASTE(ISA, name)

/* For a loop of a few constant steps, whose arrays must end up in registers. */
#define UNROLLED _Pragma("GCC unroll 16")

/* An elementwise loop over `count` adjacent elements. `out` may be exactly one of the inputs. */
#define LOOP(name) void KERNEL(name)(void *out, const void *const *in, int64_t count)

#endif

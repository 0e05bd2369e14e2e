/* Loops that do nothing but move memory, or multiply and add, on every core. */
#include <omp.h>

#include "_cpu/simd/simd.h"

enum { CHAINS = 12, STREAMS = 4, RUN = 64 };

/* Reads `reads` bytes from the front of `data` and writes `writes` bytes behind them, in turns. */
int64_t move_bytes(char *data, int64_t reads, int64_t writes) {
    int64_t seen = 0;
#pragma omp parallel reduction(^ : seen)
    {
        const int64_t threads = omp_get_num_threads(), thread = omp_get_thread_num();
        const int64_t per_read = reads / VECTOR_BYTES / threads / STREAMS;
        const int64_t per_write = writes / VECTOR_BYTES / threads;
        const vi64 *from = (const vi64 *)data + thread * STREAMS * per_read;
        vi64 *to = (vi64 *)data + reads / VECTOR_BYTES + thread * per_write, sum = {0};
        const double pace = (double)per_write / (double)per_read;
        for (int64_t i = 0, written = 0; i + RUN <= per_read; i += RUN) {
            for (int64_t k = i; k < i + RUN; k++)
                for (int s = 0; s < STREAMS; s++) sum ^= from[s * per_read + k];
            for (int64_t due = (int64_t)(pace * (double)(i + RUN)); written < due; written++)
                to[written] = sum;
        }
        for (int j = 0; j < LANES(i64); j++) seen ^= sum[j];
    }
    return seen;
}

/* Multiplies and adds `bytes` of numbers that stay in registers. */
float multiply_and_add(int64_t bytes, float factor) {
    float total = 0;
#pragma omp parallel reduction(+ : total)
    {
        vf32 sums[CHAINS], x = splat_f32(factor);
        for (int j = 0; j < CHAINS; j++) sums[j] = x + (float)j;
        for (int64_t left = bytes / VECTOR_BYTES / CHAINS / omp_get_num_threads(); left; left--)
            for (int j = 0; j < CHAINS; j++) sums[j] = fma_f32(sums[j], x, x);
        for (int j = 0; j < CHAINS; j++)
            for (int k = 0; k < LANES(f32); k++) total += sums[j][k];
    }
    return total;
}

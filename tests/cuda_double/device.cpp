// Runs a CUDA kernel on the CPU. The threads of a group are coroutines, which yield at a barrier.
#include <math.h>
#include <stdlib.h>
#include <ucontext.h>

#undef INFINITY
#undef NAN
#define __global__
#define __device__
#define __shared__ static
#define __launch_bounds__(threads)
#define __uint_as_float(x) __builtin_bit_cast(float, (unsigned)(x))
#define __float_as_uint(x) __builtin_bit_cast(unsigned, (float)(x))
#define __longlong_as_double(x) __builtin_bit_cast(double, (long long)(x))
#define __double_as_longlong(x) __builtin_bit_cast(long long, (double)(x))
#define atomicCAS __sync_val_compare_and_swap

static struct { unsigned x; } threadIdx, blockIdx;
static ucontext_t scheduler, threads[1024];
static void __syncthreads() { swapcontext(&threads[threadIdx.x], &scheduler); }

SOURCE

static const Words *arguments;
static int finished;

static void run_thread() {
    KERNEL(*arguments);
    finished++;
}

extern "C" void launch(unsigned groups, const Words *words) {
    enum { STACK = 1 << 14 };
    char *stacks = (char *)malloc(GROUP * STACK);
    arguments = words;
    for (blockIdx.x = 0; blockIdx.x < groups; blockIdx.x++) {
        for (int i = 0; HAS_BARRIERS && i < GROUP; i++) {
            getcontext(&threads[i]);
            threads[i].uc_stack = {stacks + i * STACK, 0, STACK}, threads[i].uc_link = &scheduler;
            makecontext(&threads[i], run_thread, 0);
        }
        for (finished = 0; finished < GROUP;) {
            if (finished) abort(); // some threads have left while others wait at a barrier
            for (threadIdx.x = 0; threadIdx.x < GROUP; threadIdx.x++)
                HAS_BARRIERS ? (void)swapcontext(&scheduler, &threads[threadIdx.x]) : run_thread();
        }
    }
    free(stacks);
}

/* The kernels' dialect, as OpenCL C. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#pragma clang diagnostic ignored "-Weverything" /* not every driver heeds -w */
typedef char i8;
typedef long i64;
typedef ulong u64;
#define ENTRY __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define FUNCTION static inline
#define GLOBAL __global
#define SHARED __local
#define BUFFER(name) __global char *name,
#define ADDRESS(buffer, offset) (buffer + (offset))
#if WORD_COUNT <= MOST_WORDS
#define WORDS const Words words
#define WORD(k) words.at[k]
#else
#define WORDS __constant i64 *words
#define WORD(k) words[k]
#endif
#define THREAD ((i64)get_local_id(0))
#define BLOCK ((i64)get_group_id(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define CLAIM(flag, value) (atomic_cmpxchg((__global int *)(flag), 0, value) == 0)
#define UNROLL
#define UNROLL_BY_4

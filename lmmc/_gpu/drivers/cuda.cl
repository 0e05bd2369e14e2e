/* The kernels' dialect, as CUDA C++. NVRTC has no headers. */
typedef signed char i8;
typedef long long i64;
typedef unsigned long long u64;
#define INFINITY __uint_as_float(0x7f800000)
#define NAN __uint_as_float(0x7fc00000)
#define ENTRY extern "C" __global__ void __launch_bounds__(GROUP)
#define FUNCTION static __device__ inline
#define GLOBAL
#define SHARED __shared__
#define BUFFER(name)
#define ADDRESS(buffer, offset) ((char *)(offset))
#define WORDS const Words words
#define WORD(k) words.at[k]
#define THREAD ((i64)threadIdx.x)
#define BLOCK ((i64)blockIdx.x)
#define BARRIER() __syncthreads()
#define CLAIM(flag, value) (atomicCAS((int *)(flag), 0, value) == 0)
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_4 _Pragma("unroll 4")
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define as_double __longlong_as_double
#define as_long __double_as_longlong

/* Stores that go straight to memory. An ordinary one reads its cache line first, which is wasted on
 * a result that will not stay in the cache. Arm's cores notice that for themselves. */
#ifndef LMMC_CPU_LOOP_STREAMING_STORES_H
#define LMMC_CPU_LOOP_STREAMING_STORES_H

#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <emmintrin.h>
enum { HAS_STREAMING_STORES = 1 };
#else
enum { HAS_STREAMING_STORES = 0 };
#endif

static inline void stream_copy(char *to, const char *from, int64_t size) {
#if defined(__x86_64__)
    enum { LINE = 64 }; /* only whole lines gain */
    for (; size >= LINE && (uintptr_t)to % LINE == 0; size -= LINE, to += LINE, from += LINE)
#pragma GCC unroll 4
        for (int i = 0; i < LINE / 16; i++)
            _mm_stream_si128((__m128i *)to + i, _mm_loadu_si128((const __m128i *)from + i));
#endif
    if (size) memcpy(to, from, (size_t)size);
}

/* Until this, another thread may not see the copies, whatever else orders the two. */
static inline void finish_streaming(void) {
#if defined(__x86_64__)
    _mm_sfence();
#endif
}

#endif

/* Tells AddressSanitizer about memory that lmmc holds but nothing may touch. In an ordinary build
 * all of this compiles to nothing. */
#ifndef LMMC_POISON_H
#define LMMC_POISON_H

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { UNDER_ASAN = 1 };
#define poison __asan_poison_memory_region
#define unpoison __asan_unpoison_memory_region
#else
enum { UNDER_ASAN = 0 };
#define poison(address, size) ((void)(address), (void)(size))
#define unpoison poison
#endif

#endif

/* A pointer that each thread has its own of. lmmc has no _Thread_local, because in a library that
 * dlopen loads, glibc allocates that at a thread's first use and aborts if it cannot. Reading a
 * slot allocates nothing. A thread's first write may, and then fails with a status. */
#ifndef LMMC_THREAD_SLOT_H
#define LMMC_THREAD_SLOT_H

#include <limits.h>
#include <pthread.h>

/* Defines a key for pthread_getspecific and pthread_setspecific. If the process has run out of
 * keys, it stays invalid, so that it reads as null and refuses writes. */
#define THREAD_SLOT(name, at_thread_exit)                                                          \
    static pthread_key_t name = UINT_MAX;                                                          \
    __attribute__((constructor)) static void create_##name(void) {                                 \
        pthread_key_create(&name, at_thread_exit);                                                 \
    }

#endif

/* What stands in for the GIL where CPython has none. Elsewhere it all compiles to nothing.
 *
 * A small op reads descriptors where they lie, and a lock would cost more than the op. So replacing
 * a shared descriptor pauses the other threads, and readers need no lock. Threads pause only where
 * they could have lost the GIL, so one rule serves both builds: between reading a descriptor and
 * using it, call no Python and wait for nothing. What is set once and read often is published under
 * the same pause. Nodes change too often for that, so autograd has one critical section. */
#ifndef LMMC_FREE_THREADING_H
#define LMMC_FREE_THREADING_H

#include <Python.h>

#ifdef Py_GIL_DISABLED

#if PY_VERSION_HEX < 0x030E0000
#error "lmmc needs 3.14 or later for free-threaded CPython"
#endif

/* The collector's own pause. CPython exports it, but declares it only in its internal headers,
 * so check it with each new version. */
PyAPI_FUNC(void) _PyEval_StopTheWorld(PyInterpreterState *interpreter);
PyAPI_FUNC(void) _PyEval_StartTheWorld(PyInterpreterState *interpreter);

#define FREE_THREADED 1
#define pause_other_threads() _PyEval_StopTheWorld(PyInterpreterState_Get())
#define resume_other_threads() _PyEval_StartTheWorld(PyInterpreterState_Get())
#define shared_add(counter, change) __atomic_add_fetch(counter, change, __ATOMIC_RELAXED)

#else

#define FREE_THREADED 0
#define pause_other_threads() ((void)0)
#define resume_other_threads() ((void)0)
#define shared_add(counter, change) (*(counter) += (change))

#endif

#endif

"""A large stack for OpenBLAS, whose threaded routines have frames of half a megabyte."""
from cpython.object cimport PyObject

from lmmc._core.types cimport LMMC_STATUS_ALLOCATION_FAILED
from lmmc._tensor.thread_slot cimport pthread_key_t, read_slot, write_slot

from lmmc._errors import error


cdef extern from "<pthread.h>" nogil:
    ctypedef unsigned long pthread_t
    ctypedef struct pthread_attr_t:
        pass
    pthread_t pthread_self()
    int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes)
    int pthread_attr_init(pthread_attr_t *attributes)
    int pthread_attr_destroy(pthread_attr_t *attributes)
    int pthread_attr_getstacksize(const pthread_attr_t *attributes, size_t *size)
    int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size)
    int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                       void *(*routine)(void *) noexcept nogil, void *argument)
    int pthread_join(pthread_t thread, void **result)

cdef extern from *:
    """
    THREAD_SLOT(stack_size_slot, NULL)
    """
    pthread_key_t stack_size_slot

cdef enum:
    LARGE_STACK = 8 << 20  # Linux's usual one


cdef bint has_small_stack() except -1:
    cdef size_t size = <size_t>read_slot(stack_size_slot)
    cdef pthread_attr_t attributes
    if size == 0:
        size = LARGE_STACK  # the question fails for a main thread without /proc
        if pthread_getattr_np(pthread_self(), &attributes) == 0:
            pthread_attr_getstacksize(&attributes, &size)
            pthread_attr_destroy(&attributes)
        write_slot(stack_size_slot, <void *>size)
    return size < LARGE_STACK // 2


cdef void *run(void *job) noexcept with gil:
    """The job holds a function, its arguments, and a place for its exception."""
    function, arguments, _ = <list>job
    try:
        function(*arguments)
    except BaseException as failure:
        (<list>job)[2] = failure
    return NULL


cdef int call_on_large_stack(function, arguments) except -1:
    # Not a Python thread, since `threading.stack_size` is one setting for the whole process.
    cdef list job = [function, arguments, None]
    cdef pthread_attr_t attributes
    cdef pthread_t thread
    cdef int status
    with nogil:
        pthread_attr_init(&attributes)
        pthread_attr_setstacksize(&attributes, LARGE_STACK)
        status = pthread_create(&thread, &attributes, run, <PyObject *>job)
        pthread_attr_destroy(&attributes)
        if status == 0:
            pthread_join(thread, NULL)
    if status:
        raise error(LMMC_STATUS_ALLOCATION_FAILED, "this thread's stack is too small for LAPACK, "
                                                   "and no other thread could be started")
    if job[2] is not None:
        raise job.pop()
    return 0

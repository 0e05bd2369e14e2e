cdef extern from "_tensor/free_threading.h":
    enum:
        FREE_THREADED

    # For a rare change to what threads read without a lock. They stop only where they could have
    # lost the GIL. The first call may wait for another thread's change, so decide after it. Until
    # the second, only move words: drop no last reference, and call nothing of Python's.
    void pause_other_threads() noexcept
    void resume_other_threads() noexcept

    # For an integer of any width. It gives the new value.
    long long shared_add(void *counter, long long change) noexcept

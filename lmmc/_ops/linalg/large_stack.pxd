# Whether this thread's stack is smaller than another library's deepest routines may need.
cdef bint has_small_stack() except -1
# Calls `function(*arguments)` on a new thread with a large stack, and waits for it.
cdef int call_on_large_stack(function, arguments) except -1

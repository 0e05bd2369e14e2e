cdef bint can_observe() noexcept
cdef object call_observed(observer, graph, function, arguments, options)

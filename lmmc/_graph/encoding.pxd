

# A finished trace as the core's `Program`. It adds to `held` the tensors that its buffers stand
# for, and to `functions` those of its opaque steps.
cdef bytes encoded(trace, list held, list functions)

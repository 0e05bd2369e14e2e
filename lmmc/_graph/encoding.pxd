

# A finished trace as the core's `Program`. It adds to `held` the tensors that its buffers stand
# for, to `functions` those of its opaque steps, and to `kernels` the addresses of users' kernels.
cdef bytes encoded(trace, list held, list functions, list kernels)

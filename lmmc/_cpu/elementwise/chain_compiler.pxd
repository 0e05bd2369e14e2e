from lmmc._core.ops.fusion cimport Fusion


cdef extern nogil:
    # A block that starts with a Chain. Null, with the error set, if there is no memory.
    void *bind_chain(const Fusion *fusion) noexcept

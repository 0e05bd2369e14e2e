cdef object record_opaque(entry, tuple arguments, dict options)

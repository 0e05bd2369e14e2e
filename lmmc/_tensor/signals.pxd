from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t


cdef inline int heed_signals(int64_t turn) except -1:
    """For each turn of a loop over Python objects, so that Ctrl-C can stop it."""
    return 0 if turn % 4096 else PyErr_CheckSignals()

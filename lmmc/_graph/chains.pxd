from lmmc._cpu.elementwise.chain cimport Chain


# Zeroed memory that lives as long as the list does.
cdef void *keep_bytes(list kept, Py_ssize_t size) except NULL
# What the chain points to is put in `kept`.
cdef int build_chain(Chain *chain, fusion, list kept) except -1

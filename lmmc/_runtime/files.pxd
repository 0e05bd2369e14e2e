from libc.stdio cimport FILE

from lmmc._core.types cimport lmmc_status_t


cdef extern from "_runtime/files.h" nogil:
    ctypedef lmmc_status_t (*writer_t)(FILE *stream, const void *context) noexcept nogil
    lmmc_status_t write_file(const char *path, writer_t writer, const void *context) noexcept

# DLPack's binary layout, under our own names so that it never clashes with DLPack's header.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef enum:
    MAJOR_VERSION = 1
    MINOR_VERSION = 1  # the first to have codes for float8
    DEVICE_CPU = 1
    DEVICE_CUDA = 2
    DEVICE_OPENCL = 4
    FLAG_READ_ONLY = 1
    FLAG_IS_COPIED = 2


ctypedef struct Layout:
    char *data
    int32_t device_type, device_id
    int32_t ndim
    uint8_t type_code, bits
    uint16_t lanes
    int64_t *shape
    int64_t *strides
    uint64_t byte_offset


ctypedef struct Legacy:
    Layout layout
    void *context
    void (*deleter)(Legacy *managed) noexcept nogil


ctypedef struct Versioned:
    uint32_t major, minor
    void *context
    void (*deleter)(Versioned *managed) noexcept nogil
    uint64_t flags
    Layout layout

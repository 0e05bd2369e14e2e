from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call


cdef enum:
    LARGEST_OPTION = 0x7fffffff  # for a stride, padding, dilation or kernel, so that products fit

cdef enum Method:
    AVERAGE, AVERAGE_WITH_PADDING, ADAPTIVE_AVERAGE
    NEAREST, NEAREST_EXACT, LINEAR, LINEAR_BETWEEN_CORNERS


# How a window moves along one axis.
ctypedef struct Slide:
    int64_t stride, padding, dilation, taps


cdef inline Slide slide_of(const Call *call, int axis, int64_t taps) noexcept nogil:
    return Slide(call.attrs.conv.stride[axis], call.attrs.conv.padding[axis],
                 call.attrs.conv.dilation[axis], taps)


cdef inline void set_unit_window(Call *call) noexcept nogil:
    """One of size 1 that steps by 1, which is also what a signal has along its missing axis."""
    cdef int side
    for side in range(2):
        call.attrs.conv.stride[side] = call.attrs.conv.dilation[side] = 1
        call.attrs.conv.kernel[side] = call.attrs.conv.size[side] = 1

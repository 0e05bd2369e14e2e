from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call


# A call's `axis` is that of the channels: 1, or 0 without a batch. One or two spatial axes follow.
# Its options come in pairs, for the rows and then the columns; a signal is an image of one row.
#
#   convolutions   STRIDE, PADDING, DILATION, SIZE    `count` is the number of groups
#   max pools      STRIDE, PADDING, DILATION, SIZE    `count` says whether to round the size up
#   resampling     STRIDE, PADDING, KERNEL, SIZE      `count` is a Method
#                  SCALE, SIZE
#
# PADDING is what comes before the first element. SIZE is the result's, except that for a max pool
# it is the window's. The two adjoints take the options of their op, but for SIZE.
cdef enum:
    STRIDE = 0
    PADDING = 2
    DILATION = 4
    SIZE = 6
    KERNEL = 4
    SCALE = 0  # the bits of a double: inputs per output, or 0 for the ratio of the sizes
    LARGEST_OPTION = 0x7fffffff  # for a stride, padding, dilation or kernel, so that products fit

cdef enum Method:
    # `parameter`, unless it is 0, divides the sums of the first two in place of the count.
    AVERAGE, AVERAGE_WITH_PADDING, ADAPTIVE_AVERAGE
    NEAREST, NEAREST_EXACT, LINEAR, LINEAR_BETWEEN_CORNERS


# How a window moves along one axis.
ctypedef struct Slide:
    int64_t stride, padding, dilation, taps


cdef inline Slide slide_of(const Call *call, int axis, int64_t taps) noexcept nogil:
    return Slide(call.options[STRIDE + axis], call.options[PADDING + axis],
                 call.options[DILATION + axis], taps)


cdef inline int64_t count_windows(Slide slide, int64_t size, bint rounds_up) noexcept nogil:
    """With the same padding at both ends. Rounding up never starts a window past the input."""
    cdef int64_t room = size + 2 * slide.padding - (slide.taps - 1) * slide.dilation - 1
    if rounds_up:
        room += slide.stride - 1
    if room < 0:
        return 0
    cdef int64_t last = room // slide.stride
    return last + (not rounds_up or last * slide.stride < size + slide.padding)

from libc.stdint cimport int64_t

from lmmc._core.types cimport LMMC_MAX_OPERANDS, LMMC_MAX_RANK, lmmc_tensor_t


# Nested loops over several operands. Axis 0 is the innermost, and strides are in bytes.
ctypedef struct Iter:
    int ndim
    int operands
    int64_t dims[LMMC_MAX_RANK]
    char *data[LMMC_MAX_OPERANDS]
    int64_t strides[LMMC_MAX_RANK][LMMC_MAX_OPERANDS]


# A position in an iterator.
ctypedef struct Cursor:
    int64_t index[LMMC_MAX_RANK]
    char *data[LMMC_MAX_OPERANDS]


cdef extern nogil:
    void iter_broadcast "lmmc_private_iter_broadcast"(
        Iter *iter, int ndim, const int64_t *dims, const lmmc_tensor_t *const *operands,
        int count) noexcept
    void iter_follow_memory "lmmc_private_iter_follow_memory"(Iter *iter, int leader) noexcept
    void iter_merge "lmmc_private_iter_merge"(Iter *iter) noexcept
    int iter_longest_axis(const Iter *iter, int first) noexcept
    void iter_step_by(Iter *iter, int axis, int64_t extent) noexcept
    void cursor_seek(Cursor *cursor, const Iter *iter, int64_t position) noexcept


cdef inline int64_t *iter_append(Iter *iter, int64_t size) noexcept nogil:
    """Adds an outermost axis, and gives its strides for the caller to fill."""
    iter.dims[iter.ndim] = size
    iter.ndim += 1
    return iter.strides[iter.ndim - 1]


cdef inline void swap_axes(Iter *iter, int a, int b) noexcept nogil:
    cdef int i
    iter.dims[a], iter.dims[b] = iter.dims[b], iter.dims[a]
    for i in range(iter.operands):
        iter.strides[a][i], iter.strides[b][i] = iter.strides[b][i], iter.strides[a][i]


cdef inline void cursor_advance(Cursor *cursor, const Iter *iter, int axis) noexcept nogil:
    """One step along `axis`, carrying into the axes outside it."""
    cdef int i
    while axis < iter.ndim:
        cursor.index[axis] += 1
        if cursor.index[axis] < iter.dims[axis]:
            for i in range(iter.operands):
                cursor.data[i] += iter.strides[axis][i]
            return
        cursor.index[axis] = 0
        for i in range(iter.operands):
            cursor.data[i] -= iter.strides[axis][i] * (iter.dims[axis] - 1)
        axis += 1

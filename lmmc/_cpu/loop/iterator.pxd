from libc.stdint cimport int64_t

from lmmc._core.types cimport LMMC_MAX_OPERANDS, LMMC_MAX_RANK, lmmc_tensor_t


# Nested loops over several operands. Axis 0 is the innermost, and strides are in bytes.
ctypedef struct Plan:
    int ndim
    int operands
    int64_t dims[LMMC_MAX_RANK]
    char *data[LMMC_MAX_OPERANDS]
    int64_t strides[LMMC_MAX_RANK][LMMC_MAX_OPERANDS]


# A position in a plan.
ctypedef struct Cursor:
    int64_t index[LMMC_MAX_RANK]
    char *data[LMMC_MAX_OPERANDS]


cdef extern nogil:
    void plan_broadcast(Plan *plan, int ndim, const int64_t *dims,
                        const lmmc_tensor_t *const *operands, int count) noexcept
    void plan_follow_memory(Plan *plan, int leader) noexcept
    void plan_merge(Plan *plan) noexcept
    int plan_longest_axis(const Plan *plan, int first) noexcept
    void plan_step_by(Plan *plan, int axis, int64_t extent) noexcept
    void cursor_seek(Cursor *cursor, const Plan *plan, int64_t position) noexcept


cdef inline int64_t *plan_append(Plan *plan, int64_t size) noexcept nogil:
    """Adds an outermost axis, and gives its strides for the caller to fill."""
    plan.dims[plan.ndim] = size
    plan.ndim += 1
    return plan.strides[plan.ndim - 1]


cdef inline void swap_axes(Plan *plan, int a, int b) noexcept nogil:
    cdef int i
    plan.dims[a], plan.dims[b] = plan.dims[b], plan.dims[a]
    for i in range(plan.operands):
        plan.strides[a][i], plan.strides[b][i] = plan.strides[b][i], plan.strides[a][i]


cdef inline void cursor_advance(Cursor *cursor, const Plan *plan, int axis) noexcept nogil:
    """One step along `axis`, carrying into the axes outside it."""
    cdef int i
    while axis < plan.ndim:
        cursor.index[axis] += 1
        if cursor.index[axis] < plan.dims[axis]:
            for i in range(plan.operands):
                cursor.data[i] += plan.strides[axis][i]
            return
        cursor.index[axis] = 0
        for i in range(plan.operands):
            cursor.data[i] -= plan.strides[axis][i] * (plan.dims[axis] - 1)
        axis += 1

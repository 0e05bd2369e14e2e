"""Contraction over any axes, as a batch of matrix products.

Each group of axes is merged into one side of a matrix. Rows or columns that do not merge join the
batch. An operand is copied if its depth does not merge, or if its matrices would be poor ones.
"""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call
from lmmc._core.ops.matmul cimport broadcast_depth
from lmmc._core.tensor.iterator cimport Iter, iter_append, iter_longest_axis, iter_merge
from lmmc._core.tensor.shape cimport even_run, itemsize, magnitude, numel, product
from lmmc._cpu.kernels cimport tile_t
from lmmc._cpu.matmul.gemm cimport A, B, C, Product
from lmmc._cpu.matmul.matmul cimport multiply


cdef enum:
    LONG_SIDE = 64  # of a matrix; it repays packing the other operand again for each in a batch
    ABSENT = -1


cdef void stretch(lmmc_tensor_t *tensor, int first, int count, const int64_t *dims) noexcept nogil:
    cdef int i
    for i in range(count):
        if tensor.dims[first + i] == 1:
            tensor.dims[first + i], tensor.strides[first + i] = dims[i], 0


cdef void sort_depth(lmmc_tensor_t *leader, int first, lmmc_tensor_t *other, int other_first,
                     int count) noexcept nogil:
    """The order of the pairs is free, so it follows one operand's memory."""
    cdef const int64_t *strides = &leader.strides[first]
    cdef int unsorted, i
    for unsorted in range(1, count):
        i = unsorted
        while i > 0 and magnitude(strides[i]) > magnitude(strides[i - 1]):
            lmmc_tensor_transpose(leader, first + i, first + i - 1, leader)
            lmmc_tensor_transpose(other, other_first + i, other_first + i - 1, other)
            i -= 1


cdef lmmc_status_t copy_unless_matrices(lmmc_tensor_t *operand, int first_free, int free_axes,
                                        int first_depth, int depth_axes) noexcept nogil:
    """Replaces a borrowed operand with an owning one, if need be."""
    cdef int64_t side_stride, depth_stride
    cdef int64_t side = even_run(operand, first_free, free_axes, &side_stride)
    cdef int64_t depth = even_run(operand, first_depth, depth_axes, &depth_stride)
    cdef bint packs_well = side >= LONG_SIDE and (side_stride == 1 or depth_stride == 1)
    if (depth == product(depth_axes, &operand.dims[first_depth])
            and (packs_well or side == product(free_axes, &operand.dims[first_free]))):
        return LMMC_STATUS_OK
    return lmmc_tensor_clone(operand, operand)


cdef void plan_group(Iter *iter, const lmmc_tensor_t *tensors, int count, int first_in_c,
                     int first_in_a, int first_in_b) noexcept nogil:
    """A merged walk over one group of axes, for each tensor that has it."""
    cdef int first[3]
    cdef int64_t *strides
    cdef int axis, i, sized = A if first_in_c == ABSENT else C
    first[C], first[A], first[B] = first_in_c, first_in_a, first_in_b
    iter.ndim, iter.operands = 0, 3
    for axis in range(count - 1, -1, -1):
        strides = iter_append(iter, tensors[sized].dims[first[sized] + axis])
        for i in range(3):
            strides[i] = 0
            if first[i] != ABSENT and tensors[i].dims[first[i] + axis] != 1:
                strides[i] = tensors[i].strides[first[i] + axis] * itemsize(&tensors[i])
    iter_merge(iter)


cdef int choose_side(const Iter *group, Iter *batch) noexcept nogil:
    """Gives the axis of a group that is to be the matrices' side. The rest join the batch."""
    cdef int axis, i, side = 0 if group.dims[0] >= LONG_SIDE else iter_longest_axis(group, 0)
    cdef int64_t *strides
    for axis in range(group.ndim):
        if axis != side and group.dims[axis] > 1:
            strides = iter_append(batch, group.dims[axis])
            for i in range(3):
                strides[i] = group.strides[axis][i]
    return side


cdef lmmc_status_t multiply_groups(const Call *call, const lmmc_tensor_t *tensors) noexcept nogil:
    cdef int batch_axes = call.attrs.product.batch_axes, depth_axes = call.attrs.product.depth_axes
    cdef int rows_end = tensors[A].ndim - depth_axes, i
    cdef Iter rows, columns, depth
    cdef Product task
    plan_group(&rows, tensors, rows_end - batch_axes, batch_axes, batch_axes, ABSENT)
    plan_group(&columns, tensors, tensors[C].ndim - rows_end, rows_end, ABSENT,
               batch_axes + depth_axes)
    plan_group(&depth, tensors, depth_axes, ABSENT, rows_end, batch_axes)
    plan_group(&task.batch, tensors, batch_axes, 0, 0, 0)
    while task.batch.ndim and task.batch.dims[task.batch.ndim - 1] == 1:
        task.batch.ndim -= 1  # the padding would take the room of real axes
    cdef int row = choose_side(&rows, &task.batch), column = choose_side(&columns, &task.batch)
    task.rows, task.columns, task.depth = rows.dims[row], columns.dims[column], depth.dims[0]
    task.matrices[C] = tile_t(NULL, rows.strides[row][C], columns.strides[column][C])
    task.matrices[A] = tile_t(NULL, rows.strides[row][A], depth.strides[0][A])
    task.matrices[B] = tile_t(NULL, depth.strides[0][B], columns.strides[column][B])
    for i in range(3):
        task.dtypes[i], task.batch.data[i] = tensors[i].dtype, <char *>tensors[i].data
    return multiply(&task, call)


cdef lmmc_status_t run_contraction(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t tensors[3]
    cdef lmmc_tensor_t *a = &tensors[A]
    cdef lmmc_tensor_t *b = &tensors[B]
    cdef int64_t depth[LMMC_MAX_RANK]
    cdef int batch_axes = call.attrs.product.batch_axes, depth_axes = call.attrs.product.depth_axes
    cdef int rows_end = call.inputs[0].ndim - depth_axes
    broadcast_depth(call, depth)
    if product(depth_axes, depth) == 0:
        return lmmc_tensor_fill(out, 0)
    lmmc_tensor_alias(out, &tensors[C])
    lmmc_tensor_alias(call.inputs[0], a)
    lmmc_tensor_alias(call.inputs[1], b)
    stretch(a, rows_end, depth_axes, depth)
    stretch(b, batch_axes, depth_axes, depth)
    if numel(a) >= numel(b):
        sort_depth(a, rows_end, b, batch_axes, depth_axes)
    else:
        sort_depth(b, batch_axes, a, rows_end, depth_axes)
    cdef lmmc_status_t status = (
        copy_unless_matrices(a, batch_axes, rows_end - batch_axes, rows_end, depth_axes)
        or copy_unless_matrices(b, batch_axes + depth_axes, out.ndim - rows_end, batch_axes,
                                depth_axes)
        or multiply_groups(call, tensors))
    lmmc_tensor_destroy(a)
    lmmc_tensor_destroy(b)
    return status

"""Concatenation and stacking: their rules, and their C functions."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport promote
from lmmc._core.execution cimport check_output_fits, move_into
from lmmc._core.tensor.lifetime cimport allocate
from lmmc._cpu.kernels cimport add_overflows, fail
from lmmc._core.tensor.overlap cimport may_overlap
from lmmc._core.tensor.shape cimport *
from lmmc._cpu.index.concat cimport run_concat
from lmmc._core.tensor.storage cimport mark_written


cdef lmmc_status_t refuse_shape(const Join *join, int64_t model, int64_t misfit) noexcept nogil:
    return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                "%s: shapes %s and %s, of tensors %ld and %ld, cannot be joined along axis %ld",
                join.op, shape_text(join.inputs[model]), shape_text(join.inputs[misfit]),
                model, misfit, join.axis)


cdef lmmc_status_t infer_stacked(Join *join) noexcept nogil:
    cdef const lmmc_tensor_t *model = join.inputs[0]
    cdef int64_t i
    join.ndim = model.ndim + 1
    cdef lmmc_status_t status = (check_list(join.op, lmmc_dims(join.dims, join.ndim))
                                 or wrap_axis(join.op, &join.axis, join.ndim, join.ndim))
    if status:
        return status
    for i in range(1, join.count):
        if not has_shape(join.inputs[i], model.ndim, model.dims):
            return refuse_shape(join, 0, i)
    for i in range(model.ndim):
        join.dims[i + (i >= join.axis)] = model.dims[i]
    join.dims[join.axis] = join.count
    return LMMC_STATUS_OK


cdef inline bint fits_any(const lmmc_tensor_t *tensor) noexcept nogil:
    """An empty vector, which PyTorch programs use as the start of a growing tensor."""
    return tensor.ndim == 1 and tensor.dims[0] == 0


cdef lmmc_status_t infer_concatenated(Join *join) noexcept nogil:
    cdef const lmmc_tensor_t *tensor
    cdef int64_t i, first = 0, total = 0
    while first < join.count and fits_any(join.inputs[first]):
        first += 1
    if first == join.count:
        join.ndim, join.dims[0], join.axis = 1, 0, 0
        return LMMC_STATUS_OK
    join.ndim = join.inputs[first].ndim
    if join.ndim == 0:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: tensor %ld is 0-d, so it has no axis",
                    join.op, first)
    cdef lmmc_status_t status = wrap_axis(join.op, &join.axis, join.ndim, join.ndim)
    if status:
        return status
    for i in range(join.ndim):
        join.dims[i] = join.inputs[first].dims[i]
    for i in range(first, join.count):
        tensor = join.inputs[i]
        if fits_any(tensor):
            continue
        if tensor.ndim == join.ndim:
            join.dims[join.axis] = tensor.dims[join.axis]
        if not has_shape(tensor, join.ndim, join.dims):
            return refuse_shape(join, first, i)
        if add_overflows(total, tensor.dims[join.axis], &total):
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: the result is too large", join.op)
    join.dims[join.axis] = total
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_join(Join *join) noexcept nogil:
    cdef const lmmc_tensor_t *tensor
    cdef int64_t i
    if join.count < 1:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: needs at least one tensor", join.op)
    if join.inputs == NULL:
        return refuse_null(join.op)
    join.dtype = LMMC_BOOL
    for i in range(join.count):
        tensor = join.inputs[i]
        if not is_valid(tensor):
            return refuse_tensor(join.op, tensor)
        if tensor.dtype != join.dtype:
            join.dtype = promote(join.dtype, tensor.dtype)
    return ((infer_stacked(join) if join.stacks else infer_concatenated(join))
            or check_shape(join.op, join.dtype, lmmc_dims(join.dims, join.ndim), &join.work))


cdef lmmc_status_t execute_join(const Join *join, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = allocate(join.op, join.dtype, lmmc_dims(join.dims, join.ndim),
                                         False, out)
    if status:
        return status
    status = run_concat(join, out)
    if status:
        lmmc_tensor_destroy(out)
    return status


cdef bint can_join_directly(const Join *join, const lmmc_tensor_t *out) noexcept nogil:
    cdef int64_t i
    for i in range(join.count):
        if may_overlap(join.inputs[i], out):
            return False
    return out.dtype == join.dtype


cdef lmmc_status_t execute_join_into(const Join *join, const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t result
    cdef lmmc_status_t status = check_output_fits(join.op, join.dtype,
                                                  lmmc_dims(join.dims, join.ndim), out)
    if status:
        return status
    if can_join_directly(join, out):
        status = run_concat(join, out)
    else:
        status = execute_join(join, &result)
        if not status:
            move_into(&result, out)
    if not status:
        mark_written(out)
    return status


cdef lmmc_status_t produce_joined(Join *join, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t result
    cdef lmmc_status_t status = infer_join(join) if out != NULL else refuse_null(join.op)
    cdef int64_t i
    for i in range(0 if status else join.count):
        status = status or check_not_owning_input(join.op, join.inputs[i], out)
    status = status or execute_join(join, &result)
    if not status:
        move_descriptor(out, &result)
    return status


cdef extern lmmc_status_t lmmc_concatenate(const lmmc_tensor_t *const *tensors, int64_t count,
                                           int64_t axis, lmmc_tensor_t *out) noexcept nogil:
    cdef Join join
    start_join(&join, "concatenate", tensors, count, axis, False)
    return produce_joined(&join, out)


cdef extern lmmc_status_t lmmc_concatenate_into(const lmmc_tensor_t *const *tensors, int64_t count,
                                                int64_t axis,
                                                const lmmc_tensor_t *out) noexcept nogil:
    cdef Join join
    start_join(&join, "concatenate", tensors, count, axis, False)
    return infer_join(&join) or execute_join_into(&join, out)


cdef extern lmmc_status_t lmmc_stack(const lmmc_tensor_t *const *tensors, int64_t count,
                                     int64_t axis, lmmc_tensor_t *out) noexcept nogil:
    cdef Join join
    start_join(&join, "stack", tensors, count, axis, True)
    return produce_joined(&join, out)


cdef extern lmmc_status_t lmmc_stack_into(const lmmc_tensor_t *const *tensors, int64_t count,
                                          int64_t axis, const lmmc_tensor_t *out) noexcept nogil:
    cdef Join join
    start_join(&join, "stack", tensors, count, axis, True)
    return infer_join(&join) or execute_join_into(&join, out)

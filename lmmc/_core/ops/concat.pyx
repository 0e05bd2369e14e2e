"""The shapes of concatenation and stacking."""
from libc.stdint cimport int64_t

from lmmc._core.tensor.device cimport refuse_devices
from lmmc._core.tensor.dtypes cimport promote
from lmmc._core.tensor.shape cimport (
    check_list, check_shape, has_shape, is_valid, refuse_tensor, shape_text, wrap_axis,
)
from lmmc._core.types cimport *
from lmmc._runtime.builtins cimport add_overflows
from lmmc._runtime.error cimport fail, refuse_null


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
        if tensor.device != join.inputs[0].device:
            return refuse_devices(join.op, join.inputs[0].device, tensor.device)
        if tensor.dtype != join.dtype:
            join.dtype = promote(join.dtype, tensor.dtype)
    join.device = join.inputs[0].device
    return ((infer_stacked(join) if join.stacks else infer_concatenated(join))
            or check_shape(join.op, join.dtype, lmmc_dims(join.dims, join.ndim), &join.work))

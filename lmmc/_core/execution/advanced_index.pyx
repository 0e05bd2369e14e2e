"""Carries out an inferred selection."""
from lmmc._core.api cimport *
from lmmc._core.backend cimport backend_of
from lmmc._core.tensor.device cimport goes_to, refuse_devices
from lmmc._core.tensor.lifetime cimport allocate_on
from lmmc._core.tensor.overlap cimport check_distinct_elements, may_overlap
from lmmc._core.tensor.shape cimport check_arguments, check_writable, expand_to, product, shape_text
from lmmc._core.tensor.storage cimport mark_written
from lmmc._runtime.error cimport dims_text, fail


cdef lmmc_status_t gather_into(const Selection *selection,
                               const lmmc_tensor_t *out) noexcept nogil:
    return backend_of(out.device).gather(selection, out)


cdef lmmc_status_t execute_gather(const Selection *selection, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = allocate_on(selection.op, selection.tensor.device,
                                            selection.tensor.dtype,
                                            lmmc_dims(selection.dims, selection.ndim), False, out)
    if status:
        return status
    status = gather_into(selection, out)
    if status:
        lmmc_tensor_destroy(out)
    return status


cdef lmmc_status_t check_values(const Selection *selection,
                                const lmmc_tensor_t *values) noexcept nogil:
    cdef int axis, extra = values.ndim - selection.ndim
    if not goes_to(values, selection.tensor.device):
        return refuse_devices(selection.op, selection.tensor.device, values.device)
    for axis in range(0 if selection.is_uncounted else values.ndim):
        if values.dims[axis] != 1 and (axis < extra
                                       or values.dims[axis] != selection.dims[axis - extra]):
            return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                        "%s: shape %s does not broadcast to the target's shape %s", selection.op,
                        shape_text(values), dims_text(selection.dims, selection.ndim))
    if values.ndim == 0 and not selection.accumulates:
        return LMMC_STATUS_OK  # a fill, which may write an address twice
    return check_distinct_elements(selection.op, selection.tensor)


cdef lmmc_status_t apart_from(const lmmc_tensor_t *target, const lmmc_tensor_t *tensor,
                              lmmc_tensor_t *out) noexcept nogil:
    """The tensor, or a copy of it if writing the target could change it."""
    if may_overlap(tensor, target):
        return lmmc_tensor_clone(tensor, out)
    return lmmc_tensor_alias(tensor, out)


cdef lmmc_status_t execute_scatter(Selection *selection,
                                   const lmmc_tensor_t *values) noexcept nogil:
    cdef const lmmc_tensor_t *target = selection.tensor
    cdef lmmc_tensor_t inputs[LMMC_MAX_RANK + 1]  # the picks, then the values
    cdef int i, held = 0, count = selection.count
    cdef lmmc_status_t status = (check_arguments(selection.op, values, values)
                                 or check_writable(selection.op, target)
                                 or check_values(selection, values))
    while not status and held <= count:
        status = apart_from(target, selection.picks[held].by if held < count else values,
                            &inputs[held])
        held += not status
    if not status:
        for i in range(count):
            selection.picks[i].by = &inputs[i]
        if not selection.is_uncounted:
            expand_to(&inputs[count], selection.ndim, selection.dims)
        status = backend_of(target.device).scatter(selection, &inputs[count])
    if not status and product(selection.ndim, selection.dims):
        mark_written(target)
    for i in range(held):
        lmmc_tensor_destroy(&inputs[i])
    return status

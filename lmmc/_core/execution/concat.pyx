"""Carries out an inferred concatenation."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.backend cimport backend_of
from lmmc._core.execution.calls cimport check_output_fits, move_into
from lmmc._core.tensor.device cimport refuse_devices
from lmmc._core.tensor.lifetime cimport allocate_on
from lmmc._core.tensor.overlap cimport may_overlap
from lmmc._core.tensor.storage cimport mark_written


cdef lmmc_status_t execute_join(const Join *join, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = allocate_on(join.op, join.device, join.dtype,
                                            lmmc_dims(join.dims, join.ndim), False, out)
    if status:
        return status
    status = backend_of(join.device).concat(join, out)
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
    if out.device != join.device:
        return refuse_devices(join.op, join.device, out.device)
    if can_join_directly(join, out):
        status = backend_of(join.device).concat(join, out)
    else:
        status = execute_join(join, &result) or move_into(&result, out)
    if not status:
        mark_written(out)
    return status

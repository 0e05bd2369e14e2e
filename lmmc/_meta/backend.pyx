"""The least that a backend can be. The core works out every shape, so nothing is left to do."""
from libc.stdint cimport int64_t, uintptr_t

from lmmc._core.backend cimport Backend
from lmmc._core.ops.call cimport Call
from lmmc._core.ops.concat cimport Join
from lmmc._core.ops.facts cimport OPS
from lmmc._core.ops.selection cimport Pick, Selection
from lmmc._core.tensor.device cimport DEVICE_META, refuse_to_read
from lmmc._core.tensor.storage cimport Storage, storage_new
from lmmc._core.types cimport *


cdef extern from *:
    const uintptr_t NO_MEMORY "((uintptr_t)1 << 62)"  # past what a process is given


cdef lmmc_status_t allocate_nothing(const char *op, lmmc_device_t device, int64_t size,
                                    bint _zeroed, Storage **out) noexcept nogil:
    out[0] = storage_new(op, 0, False)
    if out[0] == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    out[0].device, out[0].begin, out[0].end = device, <char *>NO_MEMORY, <char *>(NO_MEMORY + size)
    return LMMC_STATUS_OK


cdef lmmc_status_t run(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    if out.device != DEVICE_META:
        return refuse_to_read(OPS[<int>call.op].name, call.device)
    return LMMC_STATUS_OK


cdef lmmc_status_t concat(const Join *_join, const lmmc_tensor_t *_out) noexcept nogil:
    return LMMC_STATUS_OK


cdef lmmc_status_t count_mask(Selection *selection, Pick *pick) noexcept nogil:
    """A write through a mask needs no count."""
    pick.trues, selection.is_uncounted = 1, True
    return LMMC_STATUS_OK


cdef lmmc_status_t gather(const Selection *selection, const lmmc_tensor_t *out) noexcept nogil:
    return refuse_to_read(selection.op, out.device) if selection.is_uncounted else LMMC_STATUS_OK


cdef lmmc_status_t scatter(const Selection *_selection, const lmmc_tensor_t *_from) noexcept nogil:
    return LMMC_STATUS_OK


cdef lmmc_status_t nonzero(const lmmc_tensor_t *tensor, lmmc_tensor_t *_out) noexcept nogil:
    return refuse_to_read("nonzero", tensor.device)


cdef extern void describe_meta(Backend *backend) noexcept nogil:
    backend[0] = Backend(allocate=allocate_nothing, run=run, concat=concat, count_mask=count_mask,
                         gather=gather, scatter=scatter, nonzero=nonzero, bind_chain=NULL,
                         release_chain=NULL, run_chain=NULL)

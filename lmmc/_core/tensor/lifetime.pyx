"""How tensors begin and end: create, wrap, adopt, retain, destroy."""
from libc.stdint cimport int64_t, uint32_t, uintptr_t
from libc.string cimport memmove

from lmmc._core.backend cimport backend_of
from lmmc._core.tensor.dtypes cimport Scalar, name_of, real_dtype, size_of
from lmmc._core.tensor.shape cimport (
    byte_span, check_shape, is_valid, move_descriptor, refuse_tensor, set_header,
    set_row_major_strides, shape_text,
)
from lmmc._core.tensor.storage cimport Storage, mark_written, storage_new, storage_release
from lmmc._core.types cimport *
from lmmc._runtime.builtins cimport counter_add
from lmmc._runtime.error cimport dims_text, fail, refuse_null


# Where an empty tensor points when its owner gave no address, so that null always means invalid.
cdef Scalar nowhere


cdef lmmc_status_t allocate_on(const char *op, lmmc_device_t device, lmmc_dtype_t dtype,
                               lmmc_dims_t dims, bint zeroed, lmmc_tensor_t *out) noexcept nogil:
    cdef int64_t axis, count
    cdef lmmc_status_t status = check_shape(op, dtype, dims, &count) if out else refuse_null(op)
    if status:
        return status
    cdef int64_t size = count * size_of(dtype)
    cdef Storage *storage = NULL
    if device == LMMC_DEVICE_CPU:  # small ops would notice a call through the table
        storage = storage_new(op, size, zeroed)
    else:
        status = backend_of(device).allocate(op, device, size, zeroed, &storage)
    if storage == NULL:
        return status or LMMC_STATUS_ALLOCATION_FAILED
    for axis in range(dims.size):
        out.dims[axis] = dims.data[axis]
    set_header(out, storage.begin, <lmmc_storage_t *>storage, dtype, dims.size, LMMC_OWNS_DATA)
    set_row_major_strides(out)
    return LMMC_STATUS_OK


cdef lmmc_status_t describe(const char *op, lmmc_dtype_t dtype, lmmc_dims_t dims,
                            const int64_t *strides, void *data, uint32_t flags, lmmc_tensor_t *out,
                            int64_t *low, int64_t *high) noexcept nogil:
    """Checks a caller's memory and describes it. `out` is scratch if this fails."""
    cdef int64_t count
    cdef lmmc_status_t status = check_shape(op, dtype, dims, &count)
    if status:
        return status
    if flags & ~LMMC_READONLY:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: flags must be 0 or LMMC_READONLY", op)
    if count and data == NULL:
        return refuse_null(op)
    if count and <uintptr_t>data % size_of(real_dtype(dtype)):
        return fail(LMMC_STATUS_NEEDS_COPY, "%s: the memory is misaligned for %s",
                    op, name_of(dtype))
    set_header(out, data if data else &nowhere, NULL, dtype, dims.size, flags)
    if dims.size:
        memmove(out.dims, dims.data, dims.size * sizeof(int64_t))
    if strides == NULL:
        set_row_major_strides(out)
    else:
        memmove(out.strides, strides, dims.size * sizeof(int64_t))
    cdef uintptr_t address = <uintptr_t>out.data
    if (not byte_span(out.ndim, out.dims, out.strides, size_of(dtype), low, high)
            or not address + low[0] <= address <= address + high[0]):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: strides %s overflow for shape %s",
                    op, dims_text(out.strides, out.ndim), shape_text(out))
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_tensor_create(lmmc_dtype_t dtype, lmmc_dims_t dims,
                                             lmmc_tensor_t *out) noexcept nogil:
    return allocate("create", dtype, dims, True, out)


cdef extern lmmc_status_t lmmc_tensor_empty(lmmc_dtype_t dtype, lmmc_dims_t dims,
                                            lmmc_tensor_t *out) noexcept nogil:
    return allocate("empty", dtype, dims, False, out)


cdef extern lmmc_status_t lmmc_tensor_wrap(lmmc_dtype_t dtype, lmmc_dims_t dims,
                                           const int64_t *strides, void *data, uint32_t flags,
                                           lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t wrapped
    cdef int64_t low, high
    if out == NULL:
        return refuse_null("wrap")
    cdef lmmc_status_t status = describe("wrap", dtype, dims, strides, data, flags, &wrapped,
                                         &low, &high)
    if not status:
        move_descriptor(out, &wrapped)
    return status


cdef extern lmmc_status_t lmmc_tensor_adopt(lmmc_dtype_t dtype, lmmc_dims_t dims,
                                            const int64_t *strides, void *data, uint32_t flags,
                                            lmmc_deleter_t deleter, void *context,
                                            lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_tensor_t adopted
    cdef int64_t low, high
    if out == NULL:
        return refuse_null("adopt")
    cdef lmmc_status_t status = describe("adopt", dtype, dims, strides, data, flags, &adopted,
                                         &low, &high)
    if status:
        return status
    cdef Storage *storage = storage_new("adopt", 0, False)
    if storage == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    storage.begin = <char *>adopted.data + low
    storage.end = <char *>adopted.data + high
    storage.deleter = deleter
    storage.deleter_context = context
    adopted.storage = <lmmc_storage_t *>storage
    adopted.flags |= LMMC_OWNS_DATA
    move_descriptor(out, &adopted)
    return LMMC_STATUS_OK


cdef extern lmmc_status_t lmmc_tensor_retain(lmmc_tensor_t *tensor) noexcept nogil:
    if not is_valid(tensor):
        return refuse_tensor("retain", tensor)
    if tensor.storage == NULL:
        return fail(LMMC_STATUS_NEEDS_COPY,
                    "retain: wrapped memory has no owner to keep alive; clone it or adopt it")
    if not tensor.flags & LMMC_OWNS_DATA:
        counter_add(&(<Storage *>tensor.storage).count, 1)
        tensor.flags |= LMMC_OWNS_DATA
    return LMMC_STATUS_OK


cdef extern void lmmc_tensor_destroy(lmmc_tensor_t *tensor) noexcept nogil:
    if tensor == NULL:
        return
    cdef Storage *owned = <Storage *>tensor.storage if tensor.flags & LMMC_OWNS_DATA else NULL
    # First, since a deleter may run code that looks at this descriptor.
    set_header(tensor, NULL, NULL, LMMC_DTYPE_NONE, 0, 0)
    if owned != NULL:
        storage_release(owned)


cdef extern void lmmc_tensor_mark_written(const lmmc_tensor_t *tensor) noexcept nogil:
    if is_valid(tensor):
        mark_written(tensor)

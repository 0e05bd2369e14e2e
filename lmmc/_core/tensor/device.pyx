"""The devices' names, and the errors that name them."""
from libc.stdio cimport snprintf

from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail


cdef char gpu_names[DEVICE_COUNT][24]


cdef void name_gpus() noexcept nogil:
    cdef int i
    for i in range(MOST_GPUS):
        snprintf(gpu_names[FIRST_CUDA + i], sizeof(gpu_names[0]), "cuda:%d", i)
        snprintf(gpu_names[FIRST_OPENCL + i], sizeof(gpu_names[0]), "opencl:%d", i)


cdef const char *device_name(lmmc_device_t device) noexcept nogil:
    if is_gpu(device):
        return gpu_names[<int>device]
    return <const char *>"meta" if device == DEVICE_META else <const char *>"cpu"


cdef lmmc_status_t refuse_devices(const char *op, lmmc_device_t first,
                                  lmmc_device_t second) noexcept nogil:
    return fail(LMMC_STATUS_INVALID_ARGUMENT,
                "%s: the tensors must be on one device, not on %s and %s; move one with to()",
                op, device_name(first), device_name(second))


cdef lmmc_status_t refuse_to_read(const char *op, lmmc_device_t device) noexcept nogil:
    if is_gpu(device):
        return fail(LMMC_STATUS_WRONG_TYPE,
                    "%s: this needs the host's memory, and the tensor is on %s; copy it with cpu()",
                    op, device_name(device))
    return fail(LMMC_STATUS_NOT_IMPLEMENTED,
                "%s: this needs the tensor's elements, and a tensor on %s has none", op,
                device_name(device))

from lmmc._core.types cimport (
    LMMC_DEVICE_CPU, LMMC_STATUS_OK, lmmc_device_t, lmmc_status_t, lmmc_tensor_t,
)


# A device is a number: its place in the table of backends. The CPU's is LMMC_DEVICE_CPU.
cdef extern from *:
    const lmmc_device_t DEVICE_META "((lmmc_device_t)1)"

cdef enum:
    MOST_GPUS = 16  # of each kind
    FIRST_CUDA = 2
    FIRST_OPENCL = FIRST_CUDA + MOST_GPUS
    DEVICE_COUNT = FIRST_OPENCL + MOST_GPUS


cdef extern nogil:
    void name_gpus() noexcept  # once, as the library loads
    const char *device_name "lmmc_private_device_name"(lmmc_device_t device) noexcept
    lmmc_status_t refuse_devices "lmmc_private_refuse_devices"(
        const char *op, lmmc_device_t first, lmmc_device_t second) noexcept
    lmmc_status_t refuse_to_read "lmmc_private_refuse_to_read"(
        const char *op, lmmc_device_t device) noexcept


cdef inline bint is_gpu(lmmc_device_t device) noexcept nogil:
    return <int>device >= FIRST_CUDA


cdef inline bint is_cuda(lmmc_device_t device) noexcept nogil:
    return FIRST_CUDA <= <int>device < FIRST_OPENCL


cdef inline int gpu_index(lmmc_device_t device) noexcept nogil:
    return (<int>device - FIRST_CUDA) % MOST_GPUS


cdef inline lmmc_status_t check_on_host(const char *op, const lmmc_tensor_t *tensor) noexcept nogil:
    """Whatever reads or writes elements through a pointer asks this first."""
    return LMMC_STATUS_OK if tensor.device == LMMC_DEVICE_CPU else refuse_to_read(op, tensor.device)


cdef inline bint goes_to(const lmmc_tensor_t *tensor, lmmc_device_t device) noexcept nogil:
    """Whether an op on this device takes it. One element on the host counts as a number."""
    return tensor.device == device or (tensor.device == LMMC_DEVICE_CPU and tensor.ndim == 0)

"""The table of backends, which is filled when the library loads."""
from lmmc._core.tensor.device cimport DEVICE_COUNT, DEVICE_META, name_gpus
from lmmc._core.types cimport *


cdef extern from *:
    """
    void install_backends(void);
    __attribute__((constructor)) static void install_on_load(void) { install_backends(); }
    """


cdef Backend table[DEVICE_COUNT]


cdef Backend *backend_of(lmmc_device_t device) noexcept nogil:
    return &table[<int>device]


cdef extern void install_backends() noexcept nogil:
    name_gpus()
    describe_cpu(&table[<int>LMMC_DEVICE_CPU])
    describe_meta(&table[<int>DEVICE_META])

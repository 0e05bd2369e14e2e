from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._core.ops.concat cimport Join
from lmmc._core.ops.fusion cimport Fusion
from lmmc._core.ops.selection cimport Pick, Selection
from lmmc._core.tensor.storage cimport Storage
from lmmc._core.types cimport lmmc_device_t, lmmc_status_t, lmmc_tensor_t


# What a device does. The core has inferred and checked whatever it hands over, and has settled
# overlap. An output has the result's shape and dtype.
ctypedef struct Backend:
    # The addresses need only be consistent.
    lmmc_status_t (*allocate)(const char *op, lmmc_device_t device, int64_t size, bint zeroed,
                              Storage **out) noexcept nogil
    # `out` is an array of `result_count`, whose second is row-major. A copy may have one side on
    # the host, and any op may have 0-d inputs there. An elementwise op's output may have another
    # dtype, and may coincide with an input.
    lmmc_status_t (*run)(const Call *call, const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t (*concat)(const Join *join, const lmmc_tensor_t *out) noexcept nogil

    # Indexing by tensors, which may be on the host. `count_mask` fills in a pick's `trues`.
    lmmc_status_t (*count_mask)(Selection *selection, Pick *pick) noexcept nogil
    lmmc_status_t (*gather)(const Selection *selection, const lmmc_tensor_t *out) noexcept nogil
    # The values have the selection's shape. A refusal must write nothing.
    lmmc_status_t (*scatter)(const Selection *selection, const lmmc_tensor_t *values) noexcept nogil
    lmmc_status_t (*nonzero)(const lmmc_tensor_t *tensor, lmmc_tensor_t *out) noexcept nogil

    # Makes one kernel of a graph's elementwise steps. Null if the device runs no graphs.
    void *(*bind_chain)(const Fusion *fusion) noexcept nogil
    void (*release_chain)(void *chain) noexcept nogil
    # `operands` are the fusion's. `call` is null, or its product or reduction, which gives `out`.
    lmmc_status_t (*run_chain)(const void *chain, const lmmc_tensor_t **operands, Call *call,
                               const lmmc_tensor_t *out) noexcept nogil


cdef extern nogil:
    # A GPU's entry is filled from Python, as the device is opened.
    Backend *backend_of "lmmc_private_backend_of"(lmmc_device_t device) noexcept

    # Each backend defines its own.
    void describe_cpu(Backend *backend) noexcept
    void describe_meta(Backend *backend) noexcept
    # The CPU's `run`. Small ops would notice a call through the table.
    lmmc_status_t run_on_cpu(const Call *call, const lmmc_tensor_t *out) noexcept

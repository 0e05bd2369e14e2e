"""Tensors to and from DLPack's managed tensors."""
from lmmc._core.api cimport *
from lmmc._core.tensor.device cimport check_on_host, gpu_index, is_cuda
from lmmc._core.tensor.dtypes cimport (
    DTYPE_COUNT, KIND_BOOL, KIND_COMPLEX, KIND_INTEGER, is_float8, is_signed, kind_of, size_of,
)
from lmmc._core.tensor.exposure cimport count_export
from lmmc._core.tensor.shape cimport check_arguments, numel
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._runtime.error cimport fail, refuse_null


cdef enum:
    CODE_INT = 0
    CODE_UINT = 1
    CODE_FLOAT = 2
    CODE_BFLOAT = 4
    CODE_COMPLEX = 5
    CODE_BOOL = 6
    CODE_FLOAT8_E4M3FN = 10
    CODE_FLOAT8_E5M2 = 12
    DEVICE_CUDA_HOST = 3  # these two are the CPU's memory, pinned
    DEVICE_ROCM_HOST = 11


ctypedef struct Export:
    Storage *block  # that holds this struct
    lmmc_tensor_t descriptor
    Versioned versioned
    Legacy legacy


cdef int type_code(lmmc_dtype_t dtype) noexcept nogil:
    if kind_of(dtype) == KIND_BOOL:
        return CODE_BOOL
    if kind_of(dtype) == KIND_INTEGER:
        return CODE_INT if is_signed(dtype) else CODE_UINT
    if kind_of(dtype) == KIND_COMPLEX:
        return CODE_COMPLEX
    if is_float8(dtype):
        return CODE_FLOAT8_E5M2 if dtype == LMMC_FLOAT8_E5M2 else CODE_FLOAT8_E4M3FN
    return CODE_BFLOAT if dtype == LMMC_BFLOAT16 else CODE_FLOAT


cdef void drop_export(Export *export) noexcept nogil:
    count_export(&export.descriptor, -1)
    lmmc_tensor_destroy(&export.descriptor)
    storage_release(export.block)


cdef void drop_versioned_export(Versioned *managed) noexcept nogil:
    drop_export(<Export *>managed.context)


cdef void drop_legacy_export(Legacy *managed) noexcept nogil:
    drop_export(<Export *>managed.context)


cdef lmmc_status_t new_export(const lmmc_tensor_t *tensor, Export **out) noexcept nogil:
    cdef Storage *block = storage_new("to_dlpack", sizeof(Export), False)
    if block == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    cdef Export *export = <Export *>block.begin
    cdef lmmc_tensor_t *held = &export.descriptor
    cdef lmmc_status_t status = lmmc_tensor_alias(tensor, held) or lmmc_tensor_retain(held)
    if status:
        storage_release(block)
        return status
    cdef char *data = <char *>held.data if numel(held) else NULL
    cdef int axis
    for axis in range(held.ndim):
        if data == NULL or held.dims[axis] == 1:  # so it is unused, yet PyTorch minds its sign
            held.strides[axis] = max(held.strides[axis], 0)
    cdef Layout layout = Layout(data, DEVICE_CPU, 0, held.ndim, type_code(held.dtype),
                                8 * size_of(held.dtype), 1, &held.dims[0], &held.strides[0], 0)
    if is_cuda(held.device):
        layout.device_type, layout.device_id = DEVICE_CUDA, gpu_index(held.device)
    count_export(held, 1)
    export.block = block
    export.legacy = Legacy(layout, export, drop_legacy_export)
    export.versioned = Versioned(MAJOR_VERSION, MINOR_VERSION, export, drop_versioned_export,
                                 FLAG_READ_ONLY if held.flags & LMMC_READONLY else 0, layout)
    out[0] = export
    return LMMC_STATUS_OK


cdef lmmc_status_t check_exportable(const lmmc_tensor_t *tensor, const void *out) noexcept nogil:
    cdef lmmc_status_t status = check_arguments("to_dlpack", tensor, out)
    return status if status or is_cuda(tensor.device) else check_on_host("to_dlpack", tensor)


cdef extern lmmc_status_t lmmc_tensor_to_dlpack(const lmmc_tensor_t *tensor,
                                                DLManagedTensorVersioned **out) noexcept nogil:
    cdef Export *export = NULL
    cdef lmmc_status_t status = check_exportable(tensor, out) or new_export(tensor, &export)
    if not status:
        out[0] = <DLManagedTensorVersioned *>&export.versioned
    return status


cdef extern lmmc_status_t lmmc_tensor_to_dlpack_legacy(const lmmc_tensor_t *tensor,
                                                       DLManagedTensor **out) noexcept nogil:
    cdef Export *export = NULL
    cdef lmmc_status_t status = check_exportable(tensor, out)
    if not status and tensor.flags & LMMC_READONLY:
        return fail(LMMC_STATUS_READ_ONLY, "to_dlpack: the tensor is read-only, which only the "
                                           "versioned protocol can say")
    status = status or new_export(tensor, &export)
    if not status:
        out[0] = <DLManagedTensor *>&export.legacy
    return status


cdef void drop_versioned_import(void *managed) noexcept nogil:
    if (<Versioned *>managed).deleter != NULL:
        (<Versioned *>managed).deleter(<Versioned *>managed)


cdef void drop_legacy_import(void *managed) noexcept nogil:
    if (<Legacy *>managed).deleter != NULL:
        (<Legacy *>managed).deleter(<Legacy *>managed)


cdef lmmc_status_t adopt_layout(const Layout *layout, uint32_t flags, lmmc_deleter_t deleter,
                                void *managed, lmmc_tensor_t *out) noexcept nogil:
    cdef void *data = <char *>layout.data + (layout.byte_offset if layout.data != NULL else 0)
    cdef int dtype
    if layout.device_type not in (DEVICE_CPU, DEVICE_CUDA_HOST, DEVICE_ROCM_HOST):
        return fail(LMMC_STATUS_NOT_IMPLEMENTED,
                    "from_dlpack: the memory is on device type %d, which cannot be shared here",
                    layout.device_type)
    for dtype in range(1, DTYPE_COUNT):
        if (layout.type_code == type_code(<lmmc_dtype_t>dtype) and layout.lanes == 1
                and layout.bits == 8 * size_of(<lmmc_dtype_t>dtype)):
            return lmmc_tensor_adopt(<lmmc_dtype_t>dtype, lmmc_dims(layout.shape, layout.ndim),
                                     layout.strides, data, flags, deleter, managed, out)
    return fail(LMMC_STATUS_UNSUPPORTED_DTYPE,
                "from_dlpack: no dtype matches type code %d with %d bits and %d lanes",
                layout.type_code, layout.bits, layout.lanes)


cdef extern lmmc_status_t lmmc_tensor_from_dlpack(DLManagedTensorVersioned *managed,
                                                  lmmc_tensor_t *out) noexcept nogil:
    cdef const Versioned *versioned = <const Versioned *>managed
    if managed == NULL:
        return refuse_null("from_dlpack")
    if versioned.major != MAJOR_VERSION:
        return fail(LMMC_STATUS_NOT_IMPLEMENTED, "from_dlpack: version %u.%u is not version %d",
                    versioned.major, versioned.minor, MAJOR_VERSION)
    return adopt_layout(&versioned.layout, LMMC_READONLY if versioned.flags & FLAG_READ_ONLY else 0,
                        drop_versioned_import, managed, out)


cdef extern lmmc_status_t lmmc_tensor_from_dlpack_legacy(DLManagedTensor *managed,
                                                         lmmc_tensor_t *out) noexcept nogil:
    if managed == NULL:
        return refuse_null("from_dlpack")
    return adopt_layout(&(<const Legacy *>managed).layout, 0, drop_legacy_import, managed, out)

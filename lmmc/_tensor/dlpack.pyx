"""DLPack's Python protocol: capsules, around the engine's own import and export."""
cimport cython
from cpython.buffer cimport PyBuffer_ToContiguous
from cpython.exc cimport PyErr_Fetch, PyErr_Restore
from cpython.pycapsule cimport *
from cpython.ref cimport PyObject
from libc.stdint cimport uintptr_t

from lmmc._core.api cimport *
from lmmc._core.tensor.device cimport is_cuda
from lmmc._core.tensor.dlpack cimport (
    DEVICE_CPU, DEVICE_CUDA, FLAG_IS_COPIED, FLAG_READ_ONLY, MAJOR_VERSION, MINOR_VERSION, Layout,
    Legacy, Versioned,
)
from lmmc._core.tensor.shape cimport itemsize, numel
from lmmc._tensor.dispatch.calls cimport alias, allocate, copy as copied
from lmmc._tensor.dispatch.watching cimport check_readable, exportable, is_watched
from lmmc._tensor.exporting cimport announce_export
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, new_tensor

from lmmc import _errors
from lmmc._errors import error, invalid
from lmmc._tensor.device import gpu_module


cdef extern from "Python.h":
    # A destructor gets a capsule with no references left, so it must not be counted.
    bint capsule_is "PyCapsule_IsValid"(PyObject *capsule, const char *name)
    void *capsule_pointer "PyCapsule_GetPointer"(PyObject *capsule, const char *name)


cdef void drop_unless_taken(PyObject *capsule) noexcept:
    """A consumer renames the capsule when it takes the tensor."""
    cdef Versioned *versioned
    cdef Legacy *legacy
    cdef PyObject *pending[3]
    PyErr_Fetch(&pending[0], &pending[1], &pending[2])  # the memory's owner may run Python code
    if capsule_is(capsule, "dltensor_versioned"):
        versioned = <Versioned *>capsule_pointer(capsule, "dltensor_versioned")
        versioned.deleter(versioned)
    elif capsule_is(capsule, "dltensor"):
        legacy = <Legacy *>capsule_pointer(capsule, "dltensor")
        legacy.deleter(legacy)
    PyErr_Restore(pending[0], pending[1], pending[2])


cdef bint is_reversed(const lmmc_tensor_t *tensor) noexcept:
    cdef int axis
    for axis in range(tensor.ndim):
        if tensor.strides[axis] < 0 and tensor.dims[axis] > 1:
            return numel(tensor) != 0
    return False


cdef lmmc_tensor_t *shareable(Tensor tensor) except NULL:
    if not is_cuda(tensor.descriptor.device):
        return exportable("to_dlpack", tensor)
    if is_watched(tensor):
        check_readable("to_dlpack", tensor, True)
    return &tensor.descriptor


cdef object export_dlpack(Tensor tensor, bint versioned, copy, stream):
    cdef DLManagedTensorVersioned *managed = NULL
    cdef DLManagedTensor *legacy = NULL
    cdef int flags = FLAG_IS_COPIED if copy else 0
    if copy is None and is_reversed(shareable(tensor)):
        # PyTorch aborts at a negative stride. A write to this copy would be lost.
        flags = FLAG_IS_COPIED | FLAG_READ_ONLY
    if flags:
        tensor = copied(tensor, LMMC_DTYPE_NONE, True)
    if is_cuda(shareable(tensor).device):
        gpu_module("exchange").hand_over(tensor, stream)
    cdef lmmc_status_t status = (lmmc_tensor_to_dlpack(&tensor.descriptor, &managed) if versioned
                                 else lmmc_tensor_to_dlpack_legacy(&tensor.descriptor, &legacy))
    if status == LMMC_STATUS_READ_ONLY:
        raise error(status, lmmc_last_error().decode(), _errors.BufferError)
    check(status)
    cdef PyCapsule_Destructor drop = <PyCapsule_Destructor>drop_unless_taken
    if versioned:
        (<Versioned *>managed).flags |= flags
        capsule = PyCapsule_New(managed, "dltensor_versioned", drop)
    else:
        capsule = PyCapsule_New(legacy, "dltensor", drop)
    announce_export(tensor)
    return capsule


cdef object request_capsule(source, bint may_copy):
    """It names our stream, since without one PyTorch keeps no order."""
    is_on_cuda = (hasattr(source, "__dlpack_device__")
                  and source.__dlpack_device__()[0] == DEVICE_CUDA)
    options = {"stream": 1} if is_on_cuda else {}
    try:
        return source.__dlpack__(max_version=(MAJOR_VERSION, MINOR_VERSION),
                                 copy=None if may_copy else False, **options)
    except TypeError:  # a producer from before the versioned protocol
        return source.__dlpack__(**options)
    except BufferError as cause:
        raise error(LMMC_STATUS_NEEDS_COPY, f"from_dlpack: {cause}", _errors.BufferError) from cause


cdef Tensor copy_misaligned(const Layout *layout):
    # The engine checks the layout, at an aligned address that it never reads.
    cdef char *data = layout.data + layout.byte_offset
    cdef Legacy aligned = Legacy(layout[0], NULL, NULL)
    aligned.layout.data, aligned.layout.byte_offset = data - <uintptr_t>data % sizeof(double), 0
    cdef lmmc_tensor_t source
    check(lmmc_tensor_from_dlpack_legacy(<DLManagedTensor *>&aligned, &source))
    cdef Py_ssize_t strides[LMMC_MAX_RANK]
    cdef Py_buffer buffer
    cdef Tensor result
    cdef int axis
    for axis in range(source.ndim):
        strides[axis] = source.strides[axis] * itemsize(&source) if source.dims[axis] > 1 else 0
    buffer.buf, buffer.format, buffer.suboffsets = data, NULL, NULL
    buffer.itemsize, buffer.len = itemsize(&source), numel(&source) * itemsize(&source)
    buffer.ndim, buffer.shape, buffer.strides = source.ndim, <Py_ssize_t *>source.dims, strides
    try:
        result = allocate("from_dlpack", source.dtype, lmmc_tensor_shape(&source), False)
        PyBuffer_ToContiguous(result.descriptor.data, &buffer, buffer.len, b"C")
    finally:
        lmmc_tensor_destroy(&source)
    return result


cdef Tensor take_capsule(capsule, bint may_copy):
    """The capsule keeps a tensor that is refused or copied, and frees it in the end."""
    cdef Tensor result = new_tensor(None)
    cdef lmmc_status_t status
    cdef bint is_versioned = PyCapsule_IsValid(capsule, "dltensor_versioned")
    if not is_versioned and not PyCapsule_IsValid(capsule, "dltensor"):
        raise invalid("from_dlpack: not a DLPack capsule, or one that was used already")
    cdef void *managed = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule))
    cdef Layout *layout = (&(<Versioned *>managed).layout if is_versioned
                           else &(<Legacy *>managed).layout)
    gpu = None
    if ((not is_versioned or (<Versioned *>managed).major == MAJOR_VERSION)
            and layout.device_type == DEVICE_CUDA):
        gpu = gpu_module("exchange").opened_for_dlpack(layout.device_id)
        layout.device_type = DEVICE_CPU  # for the engine, which checks the layout and reads nothing
    if is_versioned:
        status = lmmc_tensor_from_dlpack(<DLManagedTensorVersioned *>managed, &result.descriptor)
    else:
        status = lmmc_tensor_from_dlpack_legacy(<DLManagedTensor *>managed, &result.descriptor)
    if gpu is not None:
        layout.device_type = DEVICE_CUDA
    elif status == LMMC_STATUS_NEEDS_COPY and may_copy:
        return copy_misaligned(layout)
    if status == LMMC_STATUS_NOT_IMPLEMENTED:  # another device, or another major version
        raise error(status, lmmc_last_error().decode(), _errors.BufferError)
    check(status)
    PyCapsule_SetName(capsule, <const char *>"used_dltensor_versioned" if is_versioned
                      else <const char *>"used_dltensor")
    result.borrows = True
    if gpu is None:
        return result
    return gpu_module("exchange").on_loan(
        gpu, <uintptr_t>result.descriptor.data, result.dtype, result.shape, result.stride(),
        result.readonly, result)


cdef Tensor import_dlpack(source, bint may_copy):
    if isinstance(source, Tensor):
        return alias(source)
    if PyCapsule_CheckExact(source):
        with cython.critical_section(source):  # only one thread may take it
            return take_capsule(source, may_copy)
    # PyTorch defers conjugation and negation. It refuses to export the first, but drops the second.
    if hasattr(source, "resolve_neg"):
        if may_copy:
            source = source.detach() if source.requires_grad else source
            source = source.resolve_conj().resolve_neg()
        elif source.is_neg():
            raise error(LMMC_STATUS_NEEDS_COPY, "from_dlpack: the tensor is a negated view, which "
                                                "cannot be shared; lmmc.tensor() copies it")
    cdef Tensor result = take_capsule(request_capsule(source, may_copy), may_copy)
    if result.borrows:
        result._base = source
    return result

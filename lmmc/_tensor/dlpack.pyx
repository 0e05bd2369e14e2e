"""DLPack's Python protocol: capsules, around the engine's own import and export."""
from cpython.pycapsule cimport *
from cpython.ref cimport PyObject

from lmmc._core.api cimport *
from lmmc._core.dlpack cimport *
from lmmc._tensor.dispatch cimport alias
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, new_tensor
from lmmc._tensor.watching cimport exportable

from lmmc import _errors
from lmmc._errors import error, invalid


cdef extern from "Python.h":
    # A destructor gets a capsule with no references left, so it must not be counted.
    bint capsule_is "PyCapsule_IsValid"(PyObject *capsule, const char *name)
    void *capsule_pointer "PyCapsule_GetPointer"(PyObject *capsule, const char *name)


cdef void drop_unless_taken(PyObject *capsule) noexcept:
    """A consumer renames the capsule when it takes the tensor."""
    cdef Versioned *versioned
    cdef Legacy *legacy
    if capsule_is(capsule, "dltensor_versioned"):
        versioned = <Versioned *>capsule_pointer(capsule, "dltensor_versioned")
        versioned.deleter(versioned)
    elif capsule_is(capsule, "dltensor"):
        legacy = <Legacy *>capsule_pointer(capsule, "dltensor")
        legacy.deleter(legacy)


cdef object export_dlpack(Tensor tensor, bint versioned, bint is_copy):
    cdef DLManagedTensorVersioned *managed = NULL
    cdef DLManagedTensor *legacy = NULL
    exportable("to_dlpack", tensor)
    cdef lmmc_status_t status = (lmmc_tensor_to_dlpack(&tensor.descriptor, &managed) if versioned
                                 else lmmc_tensor_to_dlpack_legacy(&tensor.descriptor, &legacy))
    if status == LMMC_STATUS_READ_ONLY:
        raise error(status, lmmc_last_error().decode(), _errors.BufferError)
    check(status)
    if not versioned:
        return PyCapsule_New(legacy, "dltensor", <PyCapsule_Destructor>drop_unless_taken)
    if is_copy:
        (<Versioned *>managed).flags |= FLAG_IS_COPIED
    return PyCapsule_New(managed, "dltensor_versioned", <PyCapsule_Destructor>drop_unless_taken)


cdef object request_capsule(source):
    try:
        return source.__dlpack__(max_version=(MAJOR_VERSION, MINOR_VERSION))
    except TypeError:  # a producer from before the versioned protocol
        return source.__dlpack__()
    except BufferError as cause:
        raise error(LMMC_STATUS_NEEDS_COPY, f"from_dlpack: {cause}", _errors.BufferError) from cause


cdef lmmc_status_t take_capsule(capsule, lmmc_tensor_t *out) except? LMMC_STATUS_WRONG_TYPE:
    cdef lmmc_status_t status
    if PyCapsule_IsValid(capsule, "dltensor_versioned"):
        status = lmmc_tensor_from_dlpack(
            <DLManagedTensorVersioned *>PyCapsule_GetPointer(capsule, "dltensor_versioned"), out)
        if not status:
            PyCapsule_SetName(capsule, "used_dltensor_versioned")
    elif PyCapsule_IsValid(capsule, "dltensor"):
        status = lmmc_tensor_from_dlpack_legacy(
            <DLManagedTensor *>PyCapsule_GetPointer(capsule, "dltensor"), out)
        if not status:
            PyCapsule_SetName(capsule, "used_dltensor")
    else:
        raise invalid("from_dlpack: not a DLPack capsule, or one that was used already")
    return status


cdef Tensor import_dlpack(source, bint may_copy):
    if isinstance(source, Tensor):
        return alias(source)
    cdef Tensor result = new_tensor(None)
    result.borrows = True
    if PyCapsule_CheckExact(source):
        check(take_capsule(source, &result.descriptor))
        return result
    # PyTorch defers conjugation and negation. It refuses to export the first, but drops the second.
    if hasattr(source, "resolve_neg"):
        if may_copy:
            source = source.detach() if source.requires_grad else source
            source = source.resolve_conj().resolve_neg()
        elif source.is_neg():
            raise error(LMMC_STATUS_NEEDS_COPY, "from_dlpack: the tensor is a negated view, which "
                                                "cannot be shared; lmmc.tensor() copies it")
    cdef lmmc_status_t status = take_capsule(request_capsule(source), &result.descriptor)
    if status == LMMC_STATUS_NEEDS_COPY and may_copy:  # it is misaligned
        return import_dlpack(source.__dlpack__(copy=True), False)
    check(status)
    result._base = source
    return result

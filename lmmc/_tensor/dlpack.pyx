"""DLPack's Python protocol: capsules, around the engine's own import and export."""
from cpython.pycapsule cimport *
from cpython.ref cimport PyObject

from lmmc._core.api cimport *
from lmmc._core.dlpack cimport *
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, new_tensor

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


cdef Tensor import_dlpack(source):
    cdef Tensor result = new_tensor(None)
    capsule = source
    if not PyCapsule_CheckExact(source):
        result._base = source
        try:
            capsule = source.__dlpack__(max_version=(MAJOR_VERSION, MINOR_VERSION))
        except TypeError:  # a producer from before the versioned protocol
            capsule = source.__dlpack__()
    if PyCapsule_IsValid(capsule, "dltensor_versioned"):
        check(lmmc_tensor_from_dlpack(
            <DLManagedTensorVersioned *>PyCapsule_GetPointer(capsule, "dltensor_versioned"),
            &result.descriptor))
        PyCapsule_SetName(capsule, "used_dltensor_versioned")
    elif PyCapsule_IsValid(capsule, "dltensor"):
        check(lmmc_tensor_from_dlpack_legacy(
            <DLManagedTensor *>PyCapsule_GetPointer(capsule, "dltensor"), &result.descriptor))
        PyCapsule_SetName(capsule, "used_dltensor")
    else:
        raise invalid("from_dlpack: not a DLPack capsule, or one that was used already")
    result.borrows = True
    return result

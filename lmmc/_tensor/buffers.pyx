"""The buffer protocol, in both directions."""
from cpython.buffer cimport *
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int64_t, uintptr_t
from libc.string cimport strchr, strcmp

from lmmc._core.api cimport *
from lmmc._core.dtypes cimport name_of, real_dtype, size_of
from lmmc._core.native cimport DTYPE_COUNT
from lmmc._core.shape cimport itemsize, numel
from lmmc._tensor.arguments cimport Ints, as_dims
from lmmc._tensor.dispatch cimport allocate
from lmmc._tensor.numbers cimport from_ml_dtypes, is_ndarray, is_numpy_scalar
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, new_tensor
from lmmc._tensor.watching cimport exportable

from lmmc import _errors
from lmmc._errors import error, invalid


cdef extern from "Python.h":
    bint Py_IsInitialized() nogil

cdef const char *FORMATS[DTYPE_COUNT]  # in the struct module's codes, by dtype
FORMATS[:] = [b"", b"?", b"b", b"h", b"i", b"l", b"B", b"H", b"I", b"L", b"e", b"", b"f", b"d",
              b"Zf", b"Zd", b"", b""]


# What an export keeps: its own count on the storage, whatever becomes of the tensor.
ctypedef struct Export:
    lmmc_tensor_t descriptor
    Py_ssize_t byte_strides[LMMC_MAX_RANK]


cdef object refusal(lmmc_status_t status, reason):
    return error(status, f"buffer: {reason}", _errors.BufferError)


cdef bint has_layout(Py_buffer *buffer, int flags) noexcept:
    if flags & PyBUF_STRIDES != PyBUF_STRIDES or flags & PyBUF_C_CONTIGUOUS == PyBUF_C_CONTIGUOUS:
        return PyBuffer_IsContiguous(buffer, b"C")
    if flags & PyBUF_F_CONTIGUOUS == PyBUF_F_CONTIGUOUS:
        return PyBuffer_IsContiguous(buffer, b"F")
    if flags & PyBUF_ANY_CONTIGUOUS == PyBUF_ANY_CONTIGUOUS:
        return PyBuffer_IsContiguous(buffer, b"A")
    return True


cdef int export_buffer(Tensor tensor, Py_buffer *buffer, int flags) except -1:
    cdef lmmc_tensor_t *source = exportable("buffer", tensor)
    cdef int axis
    if flags & PyBUF_FORMAT and not FORMATS[<int>source.dtype][0]:
        raise refusal(LMMC_STATUS_UNSUPPORTED_DTYPE,
                      f"the protocol has no format for {name_of(source.dtype).decode()}")
    if flags & PyBUF_WRITABLE and source.flags & LMMC_READONLY:
        raise refusal(LMMC_STATUS_READ_ONLY, "the tensor's memory is read-only")
    cdef Export *export = <Export *>PyMem_Malloc(sizeof(Export))
    if export == NULL:
        raise error(LMMC_STATUS_ALLOCATION_FAILED, "buffer: out of memory")
    lmmc_tensor_alias(source, &export.descriptor)
    lmmc_tensor_retain(&export.descriptor)
    for axis in range(source.ndim):
        export.byte_strides[axis] = source.strides[axis] * itemsize(source)

    buffer.internal, buffer.buf, buffer.ndim = export, source.data, source.ndim
    buffer.itemsize, buffer.len = itemsize(source), numel(source) * itemsize(source)
    buffer.readonly = source.flags & LMMC_READONLY != 0
    buffer.format = <char *>FORMATS[<int>source.dtype] if flags & PyBUF_FORMAT else NULL
    buffer.shape, buffer.strides = <Py_ssize_t *>export.descriptor.dims, export.byte_strides
    buffer.suboffsets = NULL
    if not has_layout(buffer, flags):
        release_buffer(buffer)
        raise refusal(LMMC_STATUS_NEEDS_COPY, "the reader needs contiguous memory in its order; "
                                              "pass it tensor.contiguous()")
    if flags & PyBUF_STRIDES != PyBUF_STRIDES or source.ndim == 0:
        buffer.strides = NULL
    if not flags & PyBUF_ND:
        buffer.shape, buffer.ndim = NULL, 1
    elif source.ndim == 0:
        buffer.shape = NULL
    buffer.obj = tensor
    tensor.was_exported = True
    return 0


cdef void release_buffer(Py_buffer *buffer) noexcept:
    lmmc_tensor_destroy(&(<Export *>buffer.internal).descriptor)
    PyMem_Free(buffer.internal)


cdef lmmc_dtype_t parse_format(const Py_buffer *buffer, bint *swapped) except LMMC_DTYPE_NONE:
    cdef const char *code = "B"
    cdef const char *letters
    cdef int dtype
    if buffer.format != NULL:
        code = buffer.format
    swapped[0] = code[0] in b">!" and buffer.itemsize > 1  # every supported CPU is little-endian
    if code[0] in b"@=<>!^":
        code += 1
    for dtype in range(1, DTYPE_COUNT):
        # Integer codes vary in width with the platform and the prefix, so the item size decides.
        letters = b"bhilqn" if LMMC_INT8 <= dtype <= LMMC_INT64 else b"BHILQN"
        if code[0] and size_of(<lmmc_dtype_t>dtype) == buffer.itemsize and (
                strcmp(code, FORMATS[dtype]) == 0
                or LMMC_INT8 <= dtype <= LMMC_UINT64 and not code[1] and strchr(letters, code[0])):
            return <lmmc_dtype_t>dtype
    raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                f"buffer: no dtype matches the format {code.decode(errors='replace')!r}")


cdef void drop_import(void *buffer) noexcept nogil:
    """A deleter, so it may run on any thread, even after the interpreter has gone."""
    if Py_IsInitialized():
        with gil:
            PyBuffer_Release(<Py_buffer *>buffer)
            PyMem_Free(buffer)


cdef Tensor copy_buffer(Py_buffer *buffer, lmmc_dtype_t dtype, lmmc_dims_t shape, bint swapped):
    cdef Tensor result = allocate("tensor", dtype, shape, False)
    cdef char *data = <char *>result.descriptor.data
    cdef int64_t i, width = size_of(real_dtype(dtype))
    PyBuffer_ToContiguous(data, buffer, buffer.len, b"C")
    while swapped and data < <char *>result.descriptor.data + buffer.len:
        for i in range(width // 2):
            data[i], data[width - 1 - i] = data[width - 1 - i], data[i]
        data += width
    return result


cdef Tensor adopt_buffer(Py_buffer *buffer, bint may_copy):
    """The result has taken the buffer over if it `borrows`."""
    cdef Ints shape, strides
    cdef bint swapped
    cdef lmmc_dtype_t dtype = parse_format(buffer, &swapped)
    cdef int axis
    if buffer.ndim > LMMC_MAX_RANK:
        raise invalid(f"tensor: rank {buffer.ndim} is above the limit of {LMMC_MAX_RANK}")
    cdef bint misaligned = <uintptr_t>buffer.buf % size_of(real_dtype(dtype)) != 0
    shape.size = buffer.ndim
    for axis in range(buffer.ndim):
        shape.data[axis] = buffer.shape[axis]
        if buffer.strides != NULL:
            strides.data[axis] = buffer.strides[axis] // buffer.itemsize
            misaligned |= buffer.shape[axis] > 1 and buffer.strides[axis] % buffer.itemsize != 0
    if swapped or (misaligned and buffer.len):
        if may_copy:
            return copy_buffer(buffer, dtype, as_dims(&shape), swapped)
        raise error(LMMC_STATUS_NEEDS_COPY,
                    f"the memory is {'byte-swapped' if swapped else 'misaligned'} for "
                    f"{name_of(dtype).decode()}, so it cannot be shared; lmmc.tensor() copies it")
    cdef Tensor result = new_tensor(None)
    check(lmmc_tensor_adopt(dtype, as_dims(&shape), strides.data if buffer.strides else NULL,
                            buffer.buf, LMMC_READONLY if buffer.readonly else 0, drop_import,
                            buffer, &result.descriptor))
    result.borrows = True
    return result


cdef Tensor import_buffer(source, bint may_copy):
    cdef Tensor result = None
    cdef lmmc_dtype_t formatless = LMMC_DTYPE_NONE
    exporter = source
    if is_ndarray(source) or is_numpy_scalar(source):
        if hasattr(type(source), "filled"):
            raise error(LMMC_STATUS_WRONG_TYPE, "tensor: a masked array's mask would be lost; "
                                                "pass its filled(value), or its data")
        formatless = from_ml_dtypes(source.dtype)
        if formatless:
            exporter = source.view(f"u{size_of(formatless)}")
        elif source.dtype.kind not in "biufc":
            raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                        f"tensor: no dtype matches NumPy's {source.dtype}")
    cdef Py_buffer *buffer = <Py_buffer *>PyMem_Malloc(sizeof(Py_buffer))
    if buffer == NULL:
        raise error(LMMC_STATUS_ALLOCATION_FAILED, "buffer: out of memory")
    try:
        PyObject_GetBuffer(exporter, buffer, PyBUF_RECORDS_RO)
    except BaseException:
        PyMem_Free(buffer)
        raise
    try:
        result = adopt_buffer(buffer, may_copy)
    finally:
        if result is None or not result.borrows:
            drop_import(buffer)
    if result.borrows:
        result._base = source
    if formatless:
        result.descriptor.dtype = formatless
    return result

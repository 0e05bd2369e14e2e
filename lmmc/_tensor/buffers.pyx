"""The buffer protocol, in both directions."""
cimport cython
from cpython.buffer cimport *
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int64_t, uintptr_t
from libc.string cimport strchr, strcmp

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport DTYPE_COUNT, name_of, real_dtype, size_of
from lmmc._core.tensor.exposure cimport count_export
from lmmc._core.tensor.shape cimport is_valid, itemsize, numel, refuse_tensor
from lmmc._tensor.arguments cimport Ints, as_dims
from lmmc._tensor.dispatch.calls cimport allocate
from lmmc._tensor.dispatch.watching cimport exportable
from lmmc._tensor.exporting cimport announce_export
from lmmc._tensor.numbers cimport from_ml_dtypes, is_ndarray, is_numpy_scalar
from lmmc._tensor.status cimport check, raise_status
from lmmc._tensor.tensor cimport Tensor, new_tensor

from lmmc import _errors
from lmmc._errors import error, invalid


cdef extern from "Python.h":
    bint Py_IsInitialized() nogil

cdef const char *FORMATS[DTYPE_COUNT]  # in the struct module's codes, by dtype
FORMATS[:] = [b"", b"?", b"b", b"h", b"i", b"l", b"B", b"H", b"I", b"L", b"e", b"", b"f", b"d",
              b"Zf", b"Zd", b"", b""]


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class Export:
    """What a buffer holds: a tensor's memory and shape as they were, whatever becomes of it.

    Holding the tensor would be a cycle if that held the reader, and NumPy hides arrays from the
    collector.
    """
    cdef lmmc_tensor_t descriptor
    cdef Py_ssize_t byte_strides[LMMC_MAX_RANK]

    def __dealloc__(self):
        count_export(&self.descriptor, -1)
        lmmc_tensor_destroy(&self.descriptor)

    def __getbuffer__(self, Py_buffer *buffer, int flags):
        fill_buffer(self, buffer, flags)


cdef object refusal(lmmc_status_t status, reason):
    return error(status, f"buffer: {reason}", _errors.BufferError)


cdef inline bint asks(int flags, int request) noexcept:
    return flags & request == request


cdef bint has_layout(Py_buffer *buffer, int flags) noexcept:
    if asks(flags, PyBUF_F_CONTIGUOUS) and not PyBuffer_IsContiguous(buffer, b"F"):
        return False
    if asks(flags, PyBUF_C_CONTIGUOUS) or not asks(flags, PyBUF_STRIDES):
        return PyBuffer_IsContiguous(buffer, b"C")
    return not asks(flags, PyBUF_ANY_CONTIGUOUS) or PyBuffer_IsContiguous(buffer, b"A")


cdef int fill_buffer(Export export, Py_buffer *buffer, int flags) except -1:
    cdef lmmc_tensor_t *source = &export.descriptor
    cdef int axis
    if not is_valid(source):
        raise_status(refuse_tensor("buffer", source))
    if flags & PyBUF_FORMAT and not FORMATS[<int>source.dtype][0]:
        raise refusal(LMMC_STATUS_UNSUPPORTED_DTYPE,
                      f"the protocol has no format for {name_of(source.dtype).decode()}")
    if flags & PyBUF_WRITABLE and source.flags & LMMC_READONLY:
        raise refusal(LMMC_STATUS_READ_ONLY, "the tensor's memory is read-only")
    for axis in range(source.ndim):
        export.byte_strides[axis] = source.strides[axis] * itemsize(source)

    buffer.internal, buffer.buf, buffer.ndim = NULL, source.data, source.ndim
    buffer.itemsize, buffer.len = itemsize(source), numel(source) * itemsize(source)
    buffer.readonly = source.flags & LMMC_READONLY != 0
    buffer.format = <char *>FORMATS[<int>source.dtype] if flags & PyBUF_FORMAT else NULL
    buffer.shape, buffer.strides = <Py_ssize_t *>source.dims, export.byte_strides
    buffer.suboffsets = NULL
    if not has_layout(buffer, flags):
        raise refusal(LMMC_STATUS_NEEDS_COPY, "the reader needs contiguous memory in its order; "
                                              "pass it tensor.contiguous()")
    if not asks(flags, PyBUF_STRIDES) or source.ndim == 0:
        buffer.strides = NULL
    if not flags & PyBUF_ND:
        buffer.shape, buffer.ndim = NULL, 1
    elif source.ndim == 0:
        buffer.shape = NULL
    buffer.obj = export
    return 0


cdef int export_buffer(Tensor tensor, Py_buffer *buffer, int flags) except -1:
    cdef Export export = Export.__new__(Export)
    lmmc_tensor_alias(exportable("buffer", tensor), &export.descriptor)
    lmmc_tensor_retain(&export.descriptor)
    count_export(&export.descriptor, 1)
    announce_export(tensor)
    fill_buffer(export, buffer, flags)
    # `numpy.ndarray(buffer=tensor)` asks so. It gives the buffer back and goes on using it.
    if flags & ~PyBUF_WRITABLE == PyBUF_ANY_CONTIGUOUS:
        tensor.was_exported = True
        count_export(&export.descriptor, 1)  # for good
    return 0


cdef lmmc_dtype_t match_format(const char *code, Py_ssize_t size, bint *swapped) noexcept:
    cdef const char *letters
    cdef int dtype
    swapped[0] = code[0] in b">!" and size > 1  # every supported CPU is little-endian
    if code[0] in b"@=<>!^":
        code += 1
    for dtype in range(1, DTYPE_COUNT):
        # Integer codes vary in width with the platform and the prefix, so the item size decides.
        letters = b"bhilqn" if LMMC_INT8 <= dtype <= LMMC_INT64 else b"BHILQN"
        if code[0] and size_of(<lmmc_dtype_t>dtype) == size and (
                strcmp(code, FORMATS[dtype]) == 0
                or LMMC_INT8 <= dtype <= LMMC_UINT64 and not code[1] and strchr(letters, code[0])):
            return <lmmc_dtype_t>dtype
    return LMMC_DTYPE_NONE


cdef lmmc_dtype_t parse_format(const Py_buffer *buffer, bint *swapped) except LMMC_DTYPE_NONE:
    cdef const char *code = "B"
    if buffer.format != NULL:
        code = buffer.format
    cdef lmmc_dtype_t dtype = match_format(code, buffer.itemsize, swapped)
    if not dtype:  # struct also allows spaces, a count of one, and F and D for complex numbers
        plain = b"".join(bytes(code).split()).replace(b"1", b"", 1)
        plain = plain.replace(b"F", b"Zf").replace(b"D", b"Zd")
        dtype = match_format(plain, buffer.itemsize, swapped)
    if not dtype:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    f"buffer: no dtype matches the format {code.decode(errors='replace')!r}")
    return dtype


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
    cdef Py_buffer elements = buffer[0]
    elements.len = numel(&result.descriptor) * buffer.itemsize  # ctypes.resize leaves it longer
    PyBuffer_ToContiguous(data, &elements, elements.len, b"C")
    while swapped and data < <char *>result.descriptor.data + elements.len:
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
    cdef bint indirect = False
    shape.size = buffer.ndim
    for axis in range(buffer.ndim):
        shape.data[axis] = buffer.shape[axis]
        indirect |= buffer.suboffsets != NULL and buffer.suboffsets[axis] >= 0
        if buffer.strides != NULL:
            strides.data[axis] = buffer.strides[axis] // buffer.itemsize
            misaligned |= buffer.shape[axis] > 1 and buffer.strides[axis] % buffer.itemsize != 0
    if swapped or indirect or (misaligned and buffer.len):
        if may_copy:
            return copy_buffer(buffer, dtype, as_dims(&shape), swapped)
        fault = "byte-swapped" if swapped else "behind pointers" if indirect else "misaligned"
        raise error(LMMC_STATUS_NEEDS_COPY, f"the {name_of(dtype).decode()} elements are {fault}, "
                                            "so they cannot be shared; lmmc.tensor() copies them")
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
        PyObject_GetBuffer(exporter, buffer, PyBUF_FULL_RO)
    except BaseException as cause:
        PyMem_Free(buffer)
        if type(cause) is BufferError:
            raise refusal(LMMC_STATUS_INVALID_ARGUMENT, cause) from None
        if type(cause) is ValueError:  # as from a closed map
            raise invalid(f"buffer: {cause}") from None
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

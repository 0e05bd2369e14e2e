"""Storage on a GPU: a header in the host's memory, which holds a `Block` of the device's."""
from cpython.memoryview cimport PyMemoryView_FromMemory
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.stdlib cimport calloc, free

from lmmc._core.api cimport *
from lmmc._core.tensor.shape cimport byte_span, itemsize, move_descriptor, numel
from lmmc._tensor.arguments cimport Ints, as_dims, parse_ints
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport live, new_tensor


cdef extern from "Python.h":
    bint Py_IsInitialized() nogil
    const int PyBUF_WRITE


cdef void release(void *block, void *header, size_t _size) noexcept nogil:
    free(header)
    if Py_IsInitialized():
        with gil:
            Py_DECREF(<object>block)


cdef void do_nothing(void *_context) noexcept nogil:
    pass


cdef Storage *storage_over(Block block, lmmc_device_t device, char *begin,
                           int64_t size) except NULL:
    cdef Storage *storage = <Storage *>calloc(1, sizeof(Storage))
    if storage == NULL:
        raise MemoryError
    Py_INCREF(block)
    storage.count, storage.device, storage.begin, storage.end = 1, device, begin, begin + size
    storage.release, storage.release_context = release, <void *>block
    return storage


cdef Tensor tensor_over(Block block, lmmc_device_t device, const lmmc_tensor_t *layout):
    cdef Tensor result = new_tensor(None)
    cdef int64_t low, high
    byte_span(layout.ndim, layout.dims, layout.strides, itemsize(layout), &low, &high)
    cdef Storage *storage = storage_over(block, device, <char *>layout.data + low, high - low)
    move_descriptor(&result.descriptor, layout)
    result.descriptor.storage, result.descriptor.device = <lmmc_storage_t *>storage, device
    result.descriptor.flags |= LMMC_OWNS_DATA
    return result


cdef Tensor private_tensor(const lmmc_tensor_t *tensor):
    if tensor.device != LMMC_DEVICE_CPU:
        return tensor_over(block_under(tensor), tensor.device, tensor)
    cdef Tensor result = new_tensor(None)
    check(lmmc_tensor_adopt(tensor.dtype, lmmc_tensor_shape(tensor), tensor.strides, tensor.data, 0,
                            NULL, NULL, &result.descriptor))
    return result


def borrowed(int device, size_t address, dtype, shape, strides, bint is_read_only, owner):
    """A tensor over another library's CUDA memory. Strides are in elements, or None."""
    cdef Block block = Block.__new__(Block)
    cdef lmmc_tensor_t layout
    cdef Ints dims, steps
    parse_ints("as_tensor", shape, &dims)
    parse_ints("as_tensor", shape if strides is None else strides, &steps)
    check(lmmc_tensor_wrap(parse_dtype(dtype, LMMC_DTYPE_NONE), as_dims(&dims),
                           NULL if strides is None else &steps.data[0], <void *>address,
                           LMMC_READONLY * is_read_only, &layout))
    block.memory, block.is_exposed = owner, True
    cdef Tensor result = tensor_over(block, <lmmc_device_t>device, &layout)
    (<Storage *>result.descriptor.storage).deleter = do_nothing  # which marks it as foreign
    result.borrows = True
    return result


def block_of(Tensor tensor not None):
    return block_under(live("tensor", tensor))


def place_of(Tensor tensor not None):
    """The buffer and the offset of its first element."""
    cdef Block block = block_under(&tensor.descriptor)
    return block.buffer, <int64_t>tensor.descriptor.data - block.origin


def bytes_of(Tensor dense not None):
    """Of a private tensor on the host, which the caller keeps alive."""
    return PyMemoryView_FromMemory(<char *>dense.descriptor.data,
                                   numel(&dense.descriptor) * itemsize(&dense.descriptor),
                                   PyBUF_WRITE)

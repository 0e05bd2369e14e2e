"""Tensors from a user's data: numbers, nested sequences, and whatever exports its memory."""
from cpython.buffer cimport PyObject_CheckBuffer
from cpython.number cimport PyIndex_Check
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Check
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.shape cimport has_shape, itemsize, numel
from lmmc._tensor.arguments cimport Ints, as_dims, is_small_int, parse_ints, to_tuple
from lmmc._tensor.buffers cimport import_buffer
from lmmc._tensor.dispatch.calls cimport allocate, assign, copy, fetched
from lmmc._tensor.dispatch.watching cimport DIFFERENTIATED, differentiator, marks_of, thread_tracer
from lmmc._tensor.dlpack cimport import_dlpack
from lmmc._tensor.numbers cimport default_dtype, is_ndarray, is_numpy_scalar, write_number
from lmmc._tensor.signals cimport heed_signals
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, tensor_with

from lmmc._errors import error, invalid, wrong_type
from lmmc._tensor.attributes import Size, length_of
from lmmc._tensor.device import gpu_module


cdef inline bint is_on_cuda(source) except -1:
    return hasattr(source, "__cuda_array_interface__")


cdef inline bint has_buffer(source) except -1:
    """CuPy's arrays have the slot, but refuse to fill it."""
    return PyObject_CheckBuffer(source) and (is_ndarray(source) or not is_on_cuda(source))


cdef Tensor view_of(source):
    if isinstance(source, Tensor):
        live("tensor", source)
        return source
    if has_buffer(source):
        return import_buffer(source, False)
    if hasattr(source, "__dlpack__"):
        return import_dlpack(source, False)
    return gpu_module("exchange").from_interface(source) if is_on_cuda(source) else None


cdef inline bint is_plain_number(item) except -1:
    """NumPy's float64 is a Python float too, but unlike one it has a dtype."""
    return (type(item) is float or type(item) is int
            or (isinstance(item, (int, float, complex)) and not is_numpy_scalar(item)))


cdef inline bint is_taken_as_number(item, bint infers) except -1:
    """Given a dtype, a NumPy scalar is a number like any other, so it cannot wrap silently."""
    return is_plain_number(item) or (not infers and is_numpy_scalar(item))


cdef Tensor array_in(item):
    """The item as a tensor if it is any kind of array. None if it is a number or a sequence."""
    if type(item) is list or type(item) is tuple or is_plain_number(item):
        return None
    if isinstance(item, Tensor):
        return view_of(item)
    if not isinstance(item, bytes) and has_buffer(item):
        return import_buffer(item, True)
    if hasattr(item, "__dlpack__"):
        return import_dlpack(item, True)
    if is_on_cuda(item):
        return gpu_module("exchange").from_interface(item)
    if hasattr(item, "__array__") or hasattr(item, "__array_interface__"):
        import numpy
        return import_buffer(numpy.asarray(item), True)
    if isinstance(item, (str, bytes)) or not PySequence_Check(item):
        raise wrong_type("tensor", "a number, an array or a sequence of them", item)
    length_of("tensor", item)
    return None


cdef lmmc_dtype_t probe(data, Ints *shape) except? LMMC_DTYPE_NONE:
    """Follows first items down, for the shape and a first guess at the dtype."""
    cdef Tensor array
    shape.size = 0
    while not is_plain_number(data):
        array = array_in(data)
        sizes = (len(data),) if array is None else array.shape
        if shape.size + len(sizes) > LMMC_MAX_RANK:
            raise invalid(f"tensor: the data nests deeper than the limit of {LMMC_MAX_RANK} axes, "
                          "or contains itself")
        for size in sizes:
            shape.data[shape.size] = size
            shape.size += 1
        if array is not None:
            return array.descriptor.dtype
        if sizes[0] == 0:
            return default_dtype(0.0)
        data = data[0]
    return default_dtype(data)


# Filling a tensor from nested sequences.
ctypedef struct Filling:
    const lmmc_tensor_t *tensor
    bint infers
    bint records  # the gradients of tensors among the items; if not, those are warned of
    lmmc_dtype_t wider  # set, and the filling abandoned, when an item needs a wider dtype
    bint overflowed  # an int did not fit, which is an error unless a later item widens the dtype


cdef inline bint needs_wider(Filling *filling, lmmc_dtype_t dtype) noexcept:
    if filling.infers and dtype != filling.tensor.dtype:
        lmmc_promote_types(filling.tensor.dtype, dtype, &dtype)
        if dtype != filling.tensor.dtype:
            filling.wider = dtype
    return filling.wider != LMMC_DTYPE_NONE


cdef object ragged(const lmmc_tensor_t *tensor, int axis, found):
    expected = to_tuple(tensor.dims + axis, tensor.ndim - axis)
    return error(LMMC_STATUS_DIMENSION_MISMATCH,
                 f"tensor: the data is ragged: at depth {axis}, expected "
                 f"{f'shape {expected}' if expected else 'a number'} but found {found}")


cdef inline bint needs_gradient(Tensor item) except -1:
    return (marks_of(&item.descriptor) & DIFFERENTIATED and thread_tracer() is None
            and differentiator.needs_gradient(item))


cdef int fill_from_array(Filling *filling, Tensor array, int axis, char *address) except -1:
    cdef const lmmc_tensor_t *tensor = filling.tensor
    cdef lmmc_tensor_t part
    if not has_shape(&array.descriptor, tensor.ndim - axis, tensor.dims + axis):
        raise ragged(tensor, axis, f"shape {tuple(array.shape)}")
    if needs_wider(filling, array.descriptor.dtype):
        return 0
    if filling.records and needs_gradient(array):
        first = (address - <char *>tensor.data) // itemsize(tensor)
        run = tensor_with(tensor).view(-1).narrow(0, first, numel(&array.descriptor))
        assign(run.view(array.shape), array)
        return 0
    array = fetched("tensor", array)
    return check(lmmc_tensor_wrap(tensor.dtype, lmmc_tensor_shape(&array.descriptor), NULL,
                                  address, 0, &part)
                 or lmmc_tensor_copy(&array.descriptor, &part))


cdef int write_or_defer(Filling *filling, number, char *address) except -1:
    try:
        write_number("tensor", address, filling.tensor.dtype, number)
    except OverflowError:
        filling.overflowed = True
    return 0


cdef int fill(Filling *filling, item, int axis, char *address) except -1:
    cdef const lmmc_tensor_t *tensor = filling.tensor
    cdef int64_t i
    if is_taken_as_number(item, filling.infers):
        if axis != tensor.ndim:
            raise ragged(tensor, axis, "a number")
        if filling.infers:
            if needs_wider(filling, default_dtype(item)):
                return 0
            if isinstance(item, int) and not is_small_int(<PyObject *>item):
                return write_or_defer(filling, item, address)
        return write_number("tensor", address, tensor.dtype, item)
    cdef Tensor array = array_in(item)
    if array is not None:
        return fill_from_array(filling, array, axis, address)
    if axis == tensor.ndim or len(item) != tensor.dims[axis]:
        raise ragged(tensor, axis, f"a sequence of {len(item)}")
    for i in range(tensor.dims[axis]):
        heed_signals(i)
        fill(filling, item[i], axis + 1, address + i * tensor.strides[axis] * itemsize(tensor))
        if filling.wider:
            break
    return 0


cdef Tensor from_nested(data, lmmc_dtype_t dtype, bint records):
    """One pass in the usual case. It starts again on meeting an item of a wider dtype."""
    cdef Ints shape
    cdef lmmc_dtype_t guess = probe(data, &shape)
    cdef Filling filling = Filling(NULL, dtype == LMMC_DTYPE_NONE, records, dtype or guess, False)
    cdef Tensor result = None
    while filling.wider:
        result = allocate("tensor", filling.wider, as_dims(&shape), False)
        filling = Filling(&result.descriptor, filling.infers, records, LMMC_DTYPE_NONE, False)
        fill(&filling, data, 0, <char *>result.descriptor.data)
    if filling.overflowed:
        return from_nested(data, result.descriptor.dtype, records)  # which raises, naming the int
    return result


cdef Tensor as_tensor(data, lmmc_dtype_t dtype):
    cdef Tensor array = array_in(data)
    if array is None or is_numpy_scalar(data):
        return from_nested(data, dtype, True)
    if dtype and dtype != array.descriptor.dtype:
        return copy(array, dtype, True)
    return array


cdef Tensor copy_of(data, lmmc_dtype_t dtype):
    cdef Tensor array = array_in(data)
    if array is None or is_numpy_scalar(data):
        return from_nested(data, dtype, False)
    return copy(array, dtype, True)


cdef Tensor from_constructor_arguments(const char *op, tuple arguments, lmmc_dtype_t dtype):
    cdef Ints shape
    sizes = arguments or (0,)
    if len(arguments) == 1:
        data = arguments[0]
        if isinstance(data, Size):
            sizes = data
        elif PySequence_Check(data) or not PyIndex_Check(data) or hasattr(data, "__dlpack__"):
            return copy_of(data, dtype)
    parse_ints(op, sizes, &shape)
    return allocate(op, dtype, as_dims(&shape), True)

"""What a tensor is, and what is in it."""
from cpython.object cimport PyObject, PyTypeObject
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.device cimport DEVICE_META, gpu_index, is_cuda as is_cuda_device, is_gpu
from lmmc._core.tensor.dtypes cimport (
    KIND_COMPLEX, KIND_FLOAT, is_signed as is_signed_dtype, kind_of,
)
from lmmc._core.tensor.shape cimport element_or_null, has_shape, itemsize
from lmmc._tensor.arguments cimport (
    Ints, as_dims, axis_within, parse_int, parse_ints, read_small_ints, to_tuple,
)
from lmmc._tensor.dispatch.calls cimport alias, fetched
from lmmc._tensor.dispatch.overriding cimport overridden, overriders
from lmmc._tensor.dispatch.watching cimport SYMBOLIC, check_readable, is_watched, marks_of, readable
from lmmc._tensor.indexing cimport only_element
from lmmc._tensor.layouts cimport ROW_MAJOR, Layout, has_layout, parse_layout
from lmmc._tensor.numbers cimport read_number
from lmmc._tensor.signals cimport heed_signals
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._ops._framework.registry import attribute, function, function_and_method, method
from lmmc._tensor.attributes import Size, strided


cdef extern from "Python.h":
    enum:
        METH_FASTCALL
    ctypedef struct PyMethodDef:
        const char *ml_name
        void *ml_meth
        int ml_flags
        const char *ml_doc
    object PyDescr_NewMethod(PyTypeObject *cls, PyMethodDef *definition)
    object subscript_tuple "PyTuple_Type.tp_as_mapping->mp_subscript"(object items, object key)


cdef int parse_axis(const char *op, Tensor input, dim) except -1:
    cdef int64_t axis = parse_int(op, dim)
    return axis_within(op, axis, live(op, input).ndim)


cdef object nested_list(const lmmc_tensor_t *tensor, int axis, const char *address):
    cdef int64_t i
    if axis == tensor.ndim:
        return read_number(address, tensor.dtype)
    cdef int64_t step = tensor.strides[axis] * itemsize(tensor)
    cdef list items = [None] * tensor.dims[axis]
    for i in range(tensor.dims[axis]):
        heed_signals(i)
        items[i] = nested_list(tensor, axis + 1, address + i * step)
    return items


def subscript_size(size, key, /):
    """A slice of a Size is a Size. This is compiled because `shape[i]` is in every inner loop."""
    item = subscript_tuple(size, key)
    return Size(item) if type(key) is slice else item


Size.__getitem__ = subscript_size


@function.final
def is_tensor(obj: object) -> bool:
    """Whether the object is an lmmc Tensor."""
    return isinstance(obj, Tensor)


@method
def size(Tensor input not None, dim: int | None = None) -> Any:
    """The shape, or the size of one axis."""
    return input.shape if dim is None else input.descriptor.dims[parse_axis("size", input, dim)]


@method
def stride(Tensor input not None, dim: int | None = None) -> Any:
    """The step, in elements, along each axis or along one."""
    if dim is None:
        return to_tuple(live("stride", input).strides, input.descriptor.ndim)
    return input.descriptor.strides[parse_axis("stride", input, dim)]


@method.also("ndimension")
def dim(Tensor input not None) -> int:
    """The number of axes."""
    return live("dim", input).ndim


@function_and_method
def numel(Tensor input not None) -> int:
    """The number of elements."""
    return lmmc_tensor_numel(live("numel", input))


@method
def nelement(Tensor input not None) -> int:
    """`numel`."""
    return lmmc_tensor_numel(live("nelement", input))


@method
def element_size(Tensor input not None) -> int:
    """Bytes per element."""
    return itemsize(live("element_size", input))


@attribute
def is_symbolic(Tensor input not None) -> bool:
    """Whether it is a node of a graph, and so has no elements."""
    return marks_of(live("is_symbolic", input)) & SYMBOLIC != 0


@method
def data_ptr(Tensor input not None) -> int:
    """The address of the first element in its device's memory, or 0 on "meta"."""
    if input.descriptor.device == DEVICE_META:
        return 0
    if is_watched(input):
        check_readable("data_ptr", input, False)
    return <size_t>live("data_ptr", input).data


@method
def is_contiguous(Tensor input not None, memory_format: memory_format | None = None) -> bool:
    """Whether the elements lie without gaps, in row-major order or the given one."""
    cdef Layout layout = parse_layout("is_contiguous", memory_format, ROW_MAJOR)
    return has_layout(live("is_contiguous", input), layout)


@function_and_method
def is_floating_point(Tensor input not None) -> bool:
    """Whether the dtype is a real floating-point one."""
    return kind_of(live("is_floating_point", input).dtype) == KIND_FLOAT


@function_and_method
def is_complex(Tensor input not None) -> bool:
    """Whether the dtype is a complex one."""
    return kind_of(live("is_complex", input).dtype) == KIND_COMPLEX


@function_and_method
def is_signed(Tensor input not None) -> bool:
    """Whether the dtype holds negative numbers."""
    return is_signed_dtype(live("is_signed", input).dtype)


@function_and_method
def is_nonzero(Tensor input not None) -> bool:
    """Whether the only element is not zero."""
    return only_element("is_nonzero", input) != 0


@function_and_method
def is_same_size(Tensor input not None, Tensor other not None) -> bool:
    """Whether the two have one shape."""
    cdef lmmc_tensor_t *theirs = live("is_same_size", other)
    return has_shape(live("is_same_size", input), theirs.ndim, theirs.dims)


@method
def is_set_to(Tensor input not None, Tensor tensor not None) -> bool:
    """Whether the two have one storage, and the same offset, sizes and strides in it."""
    cdef lmmc_tensor_t *a = live("is_set_to", input)
    cdef lmmc_tensor_t *b = live("is_set_to", tensor)
    return (a.storage == b.storage and a.data == b.data and has_shape(a, b.ndim, b.dims)
            and lmmc_dims_equals(lmmc_dims(a.strides, a.ndim), lmmc_dims(b.strides, b.ndim)) != 0)


@attribute
def is_cpu(Tensor input not None) -> bool:
    """Whether it is on the CPU."""
    return live("is_cpu", input).device == LMMC_DEVICE_CPU


@attribute
def is_meta(Tensor input not None) -> bool:
    """Whether it is on the device "meta", and so has no elements."""
    return live("is_meta", input).device == DEVICE_META


@attribute
def is_cuda(Tensor input not None) -> bool:
    """Whether it is on a CUDA device."""
    return is_cuda_device(live("is_cuda", input).device)


@attribute
def is_mps(Tensor input not None) -> bool:
    """False, since lmmc has no Metal devices."""
    return False


@attribute
def is_xpu(Tensor input not None) -> bool:
    """False, since lmmc reaches Intel's GPUs as OpenCL devices."""
    return False


@attribute
def layout(Tensor input not None) -> Any:
    """How its elements are stored: `lmmc.strided`, unless it is sparse or nested."""
    live("layout", input)
    return strided


@attribute
def is_sparse(Tensor input not None) -> bool:
    """Whether its layout is `lmmc.sparse_coo`."""
    live("is_sparse", input)
    return False


@attribute
def is_sparse_csr(Tensor input not None) -> bool:
    """Whether its layout is `lmmc.sparse_csr`."""
    live("is_sparse_csr", input)
    return False


@attribute
def is_nested(Tensor input not None) -> bool:
    """Whether it has a ragged axis. See `lmmc.nested`."""
    live("is_nested", input)
    return False


@attribute
def names(Tensor input not None) -> tuple[str | None, ...]:
    """Each axis's name, or None."""
    return (None,) * input.ndim


@function_and_method
def get_device(Tensor input not None) -> int:
    """The index of its GPU, or -1 if it is on none."""
    return gpu_index(input.descriptor.device) if is_gpu(live("get_device", input).device) else -1


@attribute
def is_quantized(Tensor input not None) -> bool:
    """Whether it is from `quantize_per_tensor` or `quantize_per_channel`."""
    live("is_quantized", input)
    return False


@method
def item(Tensor input not None, *index: Sizes) -> Any:
    """An element as a Python number: the only one, or the one at an index such as `i, j`."""
    cdef Ints position
    cdef void *element
    if not index:
        return only_element("item", input)
    parse_ints("item", index[0] if len(index) == 1 else index, &position)
    if is_gpu(input.descriptor.device) and position.size == input.descriptor.ndim:
        return only_element("item", input[to_tuple(position.data, position.size)])
    check(lmmc_tensor_at(readable("item", input), as_dims(&position), &element))
    return read_number(element, input.descriptor.dtype)


cdef object quick_item(Tensor input, PyObject *const *index, Py_ssize_t count):
    """The interpreter calls a built-in method directly, which halves the cost of `item`."""
    cdef Ints position
    cdef char *element = NULL  # as a destroyed tensor's is
    if type(input) is not Tensor and (found := overriders((input,))) is not None:
        arguments = (input, *[<object>index[i] for i in range(count)])
        return overridden(Tensor.item, found, arguments, {})
    if count == input.descriptor.ndim and read_small_ints(index, count, &position):
        element = element_or_null(&input.descriptor, position.data)
    if element != NULL and not is_watched(input) and input.descriptor.device == LMMC_DEVICE_CPU:
        return read_number(element, input.descriptor.dtype)
    return item(input, *[<object>index[i] for i in range(count)])


cdef bytes ITEM_DOC = b"item($self, /, *index)\n--\n\n" + item.__doc__.encode()
cdef PyMethodDef ITEM = PyMethodDef(NULL, <void *>quick_item, METH_FASTCALL, NULL)
ITEM.ml_name, ITEM.ml_doc = "item", ITEM_DOC
setattr(Tensor, "item", PyDescr_NewMethod(<PyTypeObject *>Tensor, &ITEM))


@method
def tolist(Tensor input not None) -> Any:
    """The elements as nested lists of Python numbers; for a 0-d tensor, the number."""
    cdef Tensor held = fetched("tolist", alias(input))  # a finaliser could destroy the input
    return nested_list(&held.descriptor, 0, <const char *>held.descriptor.data)

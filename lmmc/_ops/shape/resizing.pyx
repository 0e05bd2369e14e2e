"""Changing a tensor's shape or its memory, in place.

Each op builds what the tensor is to become as a private tensor, and swaps that in at the end.
Views, iterators, exports and running ops all have their own descriptor and their own count on the
storage, so none of them notices.
"""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.device cimport refuse_devices
from lmmc._core.tensor.dtypes cimport real_dtype, size_of
from lmmc._core.tensor.shape cimport check_writable, has_shape, itemsize, numel
from lmmc._core.tensor.storage cimport Storage
from lmmc._ops.gradients cimport engine, has_gradient
from lmmc._tensor.arguments cimport Ints, as_dims, parse_int, parse_ints, parse_sizes
from lmmc._tensor.dispatch.calls cimport alias, allocate_on, assign
from lmmc._tensor.dispatch.modes cimport is_recording
from lmmc._tensor.dispatch.watching cimport thread_tracer
from lmmc._tensor.layouts cimport (
    CHANNELS_LAST, CHANNELS_LAST_3D, PRESERVED, ROW_MAJOR, Layout, describe_layout, has_layout,
    parse_layout,
)
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, take_over

from lmmc._errors import error, invalid, wrong_type
from lmmc._ops.inspection import storages
from lmmc._ops.shape import views
from lmmc._ops._framework.registry import function_and_method, method


def let_go(former):
    """Being called is the end of a finaliser's hold on its argument."""


cdef Tensor move_to(Tensor tensor, Tensor source):
    if thread_tracer() is not None:
        (<object>thread_tracer()).note_altered(tensor)
    take_over(tensor, source)
    if tensor.was_exported and source.descriptor.storage != tensor.descriptor.storage:
        # Such a reader trusts the tensor to keep the memory, and never says when it has done.
        from weakref import finalize
        tensor.was_exported, source._base = False, None
        source.root = source.history = None
        finalize(tensor, let_go, source).atexit = False
    return tensor


cdef Tensor replace_memory(str op, Tensor tensor, Tensor source):
    if tensor.history is not None or (tensor.root is not None and has_gradient(tensor)):
        engine().moving(op, tensor, source)
    else:
        source.root = source.history = None
    return move_to(tensor, source)


cdef Tensor rearrange(str op, Tensor tensor, Tensor view):
    """Takes the shape of a new view of the tensor, whose memory stays whoever's it was."""
    if tensor.history is not None or has_gradient(tensor):
        engine().rearranging(op, tensor, view)
    view._base, view.root, view.borrows = tensor._base, tensor.root, tensor.borrows
    return move_to(tensor, view)


@method
def squeeze_(Tensor input not None, dim: Axes = None, *axes: int) -> Tensor:
    """`squeeze`, in place."""
    view = views.squeeze(input, dim, *axes) if axes else views.squeeze(input, dim)
    return rearrange("squeeze_", input, view)


@method
def unsqueeze_(Tensor input not None, dim: int) -> Tensor:
    """`unsqueeze`, in place."""
    return rearrange("unsqueeze_", input, views.unsqueeze(input, dim))


@method.also("swapdims_")
def transpose_(Tensor input not None, dim0: int, dim1: int) -> Tensor:
    """`transpose`, in place."""
    return rearrange("transpose_", input, views.transpose(input, dim0, dim1))


@method
def swapaxes_(Tensor input not None, axis0: int, axis1: int) -> Tensor:
    """`swapaxes`, in place."""
    return rearrange("swapaxes_", input, views.swapaxes(input, axis0, axis1))


@method
def t_(Tensor input not None) -> Tensor:
    """`t`, in place."""
    return rearrange("t_", input, views.t(input))


@function_and_method
def as_strided_(Tensor input not None, size: Shape, stride: Shape,
                storage_offset: int | None = None) -> Tensor:
    """`as_strided`, in place."""
    return rearrange("as_strided_", input, views.as_strided(input, size, stride, storage_offset))


cdef int lay_out(Tensor tensor, const lmmc_tensor_t *layout) except -1:
    return check(lmmc_tensor_as_strided(
        &tensor.descriptor, lmmc_tensor_shape(layout), lmmc_dims(layout.strides, layout.ndim),
        0, &tensor.descriptor))


cdef void stretch_to_the_end(lmmc_tensor_t *tensor) noexcept:
    """Makes it the vector from its lowest element to the end of its storage."""
    cdef Storage *storage = <Storage *>tensor.storage
    cdef char *start = <char *>tensor.data
    cdef int axis
    for axis in range(tensor.ndim if numel(tensor) else 0):
        start += min(tensor.strides[axis], 0) * (tensor.dims[axis] - 1) * itemsize(tensor)
    tensor.data, tensor.ndim, tensor.strides[0] = start, 1, 1
    # An empty tensor may point outside its storage, or be misaligned in it.
    cdef bint is_usable = (storage.begin <= start <= storage.end
                           and <size_t>start % size_of(real_dtype(tensor.dtype)) == 0)
    tensor.dims[0] = (storage.end - start) // itemsize(tensor) if is_usable else 0


cdef Tensor resize(const char *op, Tensor input, const Ints *dims, memory_format, Layout layout):
    cdef Tensor grown, memory = alias(input)
    cdef lmmc_tensor_t *run = &memory.descriptor
    cdef lmmc_tensor_t wanted
    if memory_format is None and has_shape(run, dims.size, dims.data):
        return input
    if has_gradient(input):
        raise invalid(f"{op.decode()}: a tensor that requires grad cannot be resized")
    describe_layout(op, &wanted, run.dtype, as_dims(dims), layout)
    stretch_to_the_end(run)
    cdef int64_t count = numel(&wanted)
    if count <= run.dims[0]:
        lay_out(memory, &wanted)
        return rearrange(op.decode(), input, memory)
    check(check_writable(op, run))
    if (<Storage *>run.storage).deleter != NULL and memory.is_shared():
        raise invalid(f"{op.decode()}: shared memory with room for {run.dims[0]} elements cannot "
                      f"grow to {count}")
    grown = allocate_on(op, run.device, run.dtype, lmmc_dims(&count, 1), True)
    assign(grown[:run.dims[0]], memory)
    lay_out(grown, &wanted)
    return replace_memory(op.decode(), input, grown)


@method
def resize_(Tensor input not None, size: Sizes, *sizes: int,
            memory_format: memory_format | None = None) -> Tensor:
    """Lays a new shape over the storage. Past its end, this tensor alone moves, and gains zeros."""
    cdef Ints dims
    parse_sizes("resize_", size, sizes, &dims)
    return resize("resize_", input, &dims, memory_format,
                  parse_layout("resize_", memory_format, ROW_MAJOR))


@function_and_method
def resize_as_(Tensor input not None, Tensor the_template not None, *,
               memory_format: memory_format | None = None) -> Tensor:
    """`resize_`, to another tensor's shape."""
    cdef Layout layout = parse_layout("resize_as_", memory_format, ROW_MAJOR)
    cdef lmmc_tensor_t *model = live("resize_as_", the_template)
    cdef Ints dims
    if layout == PRESERVED:
        layout = CHANNELS_LAST if model.ndim == 4 else CHANNELS_LAST_3D
        if has_layout(model, ROW_MAJOR) or not has_layout(model, layout):
            layout = ROW_MAJOR
    parse_ints("resize_as_", the_template.shape, &dims)
    return resize("resize_as_", input, &dims, memory_format, layout)


cdef Tensor source_as(source, dtype):
    """A private view of a tensor or a storage. Only bytes may be taken as another dtype."""
    cdef Tensor view
    if isinstance(source, Tensor):
        view = alias(source)
    elif isinstance(source, storages.Storage):
        view = storages.elements_of(source)
        if view.descriptor.dtype == LMMC_UINT8:
            view = view[:len(view) - len(view) % dtype.itemsize].view(dtype)
    else:
        raise wrong_type("set_", "a Tensor or a storage", source)
    if view.dtype is not dtype:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    f"set_: a tensor of {dtype} cannot be set to memory of {view.dtype}")
    view._base = None  # or two tensors could become each other's base, and never be freed
    return view


@method
def set_(Tensor input not None, source: Tensor | Storage | None = None, storage_offset: int = 0,
         size: Shape | None = None, stride: Shape | None = None) -> Tensor:
    """Makes this a view of a tensor or a storage, or of a part of its memory; or else empty."""
    cdef int64_t offset = parse_int("set_", storage_offset)
    cdef Ints dims, strides
    cdef lmmc_tensor_t wanted
    if (source is None and size is not None) or (size is None and (offset or stride is not None)):
        raise error(LMMC_STATUS_WRONG_TYPE, "set_: a part needs both a source and a size")
    if is_recording() and (has_gradient(input)
                           or (isinstance(source, Tensor) and has_gradient(source))):
        raise invalid("set_: has no gradient; use it under no_grad, or on detached tensors")
    if source is None:
        return replace_memory("set_", input, input.new_empty(0))
    cdef Tensor view = source_as(source, input.dtype)
    if view.descriptor.device != input.descriptor.device:
        check(refuse_devices("set_", input.descriptor.device, view.descriptor.device))
    if size is not None:
        parse_ints("set_", size, &dims)
        parse_ints("set_", () if stride is None else stride, &strides)
        describe_layout("set_", &wanted, view.descriptor.dtype, as_dims(&dims), ROW_MAJOR)
        check(lmmc_tensor_as_strided(
            &view.descriptor, as_dims(&dims),
            as_dims(&strides) if strides.size else lmmc_dims(wanted.strides, wanted.ndim), offset,
            &view.descriptor))
    return replace_memory("set_", input, view)

"""pickle, copy and deepcopy, and the instances of subclasses that they make."""
cimport cython
from libc.stdint cimport int64_t, uintptr_t

from lmmc._core.api cimport *
from lmmc._core.tensor.shape cimport byte_span, itemsize, numel
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage
from lmmc._ops.gradients cimport detached, has_gradient, leaf_if
from lmmc._ops.shape.resizing cimport replace_memory
from lmmc._tensor.dispatch.calls cimport alias, allocate_on, assign, copy
from lmmc._tensor.dispatch.watching cimport check_readable, is_watched
from lmmc._tensor.layouts cimport is_nested
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, new_tensor_of, take_over_privately

from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._ops.interop.exchange import frombuffer
from lmmc._ops._framework.registry import function, method
from lmmc._tensor.device import device, number_of
from lmmc._tensor.dtypes import BY_NAME, uint8


cdef enum:
    PICKLE_VERSION = 1


def as_instance(Tensor tensor not None, cls: type, op: str = "rebuild_tensor") -> Tensor:
    """Moves a tensor that nothing else holds into an instance of `cls`, without __init__."""
    if not (isinstance(cls, type) and issubclass(cls, Tensor)):
        raise wrong_type(op, "a subclass of Tensor", cls)
    if cls is type(tensor):
        return tensor
    cdef Tensor result = (<object>Tensor).__new__(cls)
    take_over_privately(result, tensor)
    return result


@method.final
def as_subclass(Tensor input not None, cls: builtins.type[Tensor]) -> Tensor:
    """A view that is an instance of `cls`, made without calling its `__init__`."""
    return as_instance(alias(input), cls, "as_subclass")


cdef Tensor with_state(Tensor tensor, state):
    """Sets its attributes, as pickle would."""
    if state is not None and hasattr(tensor, "__setstate__"):
        tensor.__setstate__(state)
    elif state is not None:
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        if attributes:
            vars(tensor).update(attributes)
        for name, value in slots.items():
            setattr(tensor, name, value)
    return tensor


cdef Tensor back_on(Tensor tensor, gpu):
    """A pickle opens even where its GPU does not."""
    try:
        number_of(gpu)
    except Error as refusal:
        from warnings import warn
        warn(f"a pickled tensor stays on the cpu: {refusal}", stacklevel=2)
        return tensor
    return tensor.to(gpu)


@function
def rebuild_tensor(version: int, dtype: str, shape: Shape, axes: Shape, data: Any,
                   cls: type = Tensor, requires_grad: bool = False,
                   gpu: str | None = None) -> Tensor:
    """What a pickle calls: `data` holds the elements, with `axes` nested outermost first."""
    if type(version) is not int or version != PICKLE_VERSION:
        raise error(LMMC_STATUS_NOT_IMPLEMENTED,
                    f"rebuild_tensor: this lmmc reads pickles of version 1, not {version!r}")
    if not isinstance(dtype, str) or dtype not in BY_NAME:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE, f"rebuild_tensor: {dtype!r} is not a dtype")
    if not (isinstance(shape, tuple) and isinstance(axes, tuple)
            and all([type(number) is int for number in shape + axes])
            and sorted(axes) == list(range(len(shape))) and -1 not in shape):
        raise invalid(f"rebuild_tensor: axes {axes!r} and shape {shape!r} are no layout")
    raw = frombuffer(data, dtype=uint8)
    # Pickle's own copy of in-band data is `bytes`, whether or not the original was writable.
    if type(data) is bytes or raw.data_ptr() % BY_NAME[dtype].itemsize:
        raw = raw.clone()
    nested = raw.view(BY_NAME[dtype]).view([shape[axis] for axis in axes])
    result = nested.permute([axes.index(axis) for axis in range(len(axes))])
    if gpu is not None:
        result = back_on(result, device(gpu))
    return leaf_if(requires_grad, as_instance(result, cls))


@method
def __reduce_ex__(Tensor input not None, protocol: SupportsIndex, /) -> Any:
    """Only the tensor's own elements. From protocol 5, dense ones go without a copy."""
    from pickle import PickleBuffer
    strides = input.stride()
    axes = tuple(sorted(range(input.ndim), key=strides.__getitem__, reverse=True))
    raw = detached(input).permute(axes).contiguous().cpu().view(-1).view(uint8)
    data = PickleBuffer(raw) if protocol >= 5 else bytes(memoryview(raw))
    arguments = (PICKLE_VERSION, input.dtype.__reduce__(), tuple(input.shape), axes, data)
    if not input.is_cpu:
        arguments += (type(input), has_gradient(input), str(input.device))
        return rebuild_tensor, arguments, input.__getstate__()
    if has_gradient(input):
        return rebuild_tensor, (*arguments, type(input), True), input.__getstate__()
    if type(input) is Tensor:
        return rebuild_tensor, arguments, input.__getstate__()
    return rebuild_tensor, (*arguments, type(input)), input.__getstate__()


@method
def __copy__(Tensor input not None) -> Tensor:
    """As in PyTorch, another tensor over the same memory."""
    twin = as_instance(detached(input) if has_gradient(input) else alias(input), type(input))
    return with_state(leaf_if(has_gradient(input), twin), input.__getstate__())


cdef Tensor moved(Tensor tensor, Tensor memory, int64_t shift):
    """The tensor's class and layout, over `memory`, `shift` bytes from where the tensor lies."""
    cdef Tensor result = new_tensor_of(type(tensor))
    cdef lmmc_tensor_t *view = &result.descriptor
    check(lmmc_tensor_alias(&tensor.descriptor, view))
    view.storage, view.data = memory.descriptor.storage, <char *>view.data + shift
    view.flags &= ~LMMC_READONLY
    check(lmmc_tensor_retain(view))
    result.borrows = True
    return result


cdef Tensor bytes_between(Tensor tensor, int64_t begin, int64_t end):
    """The part of the tensor's storage between two addresses."""
    cdef Tensor result = detached(tensor)
    cdef lmmc_tensor_t *view = &result.descriptor
    view.data, view.dtype, view.ndim = <char *>begin, LMMC_UINT8, 1
    view.dims[0], view.strides[0] = end - begin, 1
    return result


cdef (int64_t, int64_t) extent_of(Tensor tensor) noexcept:
    cdef lmmc_tensor_t *view = &tensor.descriptor
    cdef int64_t low, high
    byte_span(view.ndim, view.dims, view.strides, itemsize(view), &low, &high)
    return <int64_t>view.data + low, <int64_t>view.data + high


@cython.final
@cython.auto_pickle(False)
cdef class Ties:
    """The copies that one deepcopy has made of the tensors of one storage.

    It meets them one by one. The first gets only its own elements, since it may stay alone. When
    another lies outside what was copied, all move to a copy of a stretch that has them all.
    """

    cdef list copies  # each with its original, and the count of its changes when it was placed
    cdef int64_t begin, end  # the addresses of the stretch
    cdef Tensor memory  # its copy, or None while there is only the first

    def __cinit__(self, Tensor original, Tensor twin):
        self.copies = [(original, twin, twin.changes)]
        self.begin, self.end = extent_of(original)

    cdef int64_t shift(self) noexcept:
        return <int64_t>self.memory.descriptor.data - self.begin

    cdef Tensor add(self, Tensor original):
        cdef Tensor source, twin
        cdef int64_t begin, end
        if is_watched(original):
            check_readable("deepcopy", original, False)
        begin, end = extent_of(original)
        source, twin, changes = self.copies[0]
        if self.memory is None and twin.changes == changes and twin.stride() == source.stride():
            self.memory = detached(twin)
        if (self.memory is None or begin < self.begin or end > self.end
                or self.shift() % itemsize(&original.descriptor)):
            self.stretch(original, begin, end)
        twin = moved(original, self.memory, self.shift())
        self.copies.append((original, twin, twin.changes))
        return twin

    cdef int stretch(self, Tensor original, int64_t begin, int64_t end) except -1:
        cdef Storage *storage = <Storage *>original.descriptor.storage
        cdef Tensor source, twin
        # It at least doubles, so that a table met row by row is copied in linear time.
        cdef int64_t length = self.end - self.begin
        begin = min(begin, self.begin - length) if begin < self.begin else self.begin
        end = max(end, self.end + length) if end > self.end else self.end
        begin, end = max(begin, <int64_t>storage.begin), min(end, <int64_t>storage.end)
        cdef int64_t start = begin - begin % ALIGNMENT
        cdef int64_t size = end - start
        cdef Tensor memory = allocate_on("deepcopy", original.descriptor.device, LMMC_UINT8,
                                         lmmc_dims(&size, 1), False)
        memory[:begin - start] = 0
        memory[begin - start:] = bytes_between(original, begin, end)
        self.begin, self.end, self.memory = begin, end, memory[begin - start:]
        # A `__setstate__` may have written to a copy, or given it other memory.
        former, self.copies = self.copies, []
        for source, twin, changes in former:
            if twin.changes == changes:
                view = moved(source, memory, self.shift())
                if is_nested(&view.descriptor):
                    assign(view, detached(twin))
                replace_memory("deepcopy", twin, view)
                self.copies.append((source, twin, twin.changes))
        return 0


cdef Tensor tied_copy(Tensor original, memo):
    cdef Storage *storage = <Storage *>original.descriptor.storage
    if storage == NULL or numel(&original.descriptor) == 0:
        return as_instance(copy(original, LMMC_DTYPE_NONE, True), type(original))
    # Each view that comes from another process has a storage of its own, over the same memory.
    cdef bint is_on_host = storage.device == LMMC_DEVICE_CPU
    key = (<uintptr_t>storage.begin if is_on_host else <uintptr_t>storage, <uintptr_t>storage.end)
    if key in memo:
        return (<Ties?>memo[key]).add(original)
    twin = as_instance(copy(original, LMMC_DTYPE_NONE, True), type(original))
    memo[key] = Ties(original, twin)
    return twin


@method
def __deepcopy__(Tensor input not None, memo: dict[int, Any]) -> Tensor:
    """A copy of the elements, the gradient and the attributes. Views copied together stay tied."""
    from copy import deepcopy
    if not isinstance(memo, dict):
        raise wrong_type("deepcopy", "a dict as memo", memo)
    if not input.is_leaf:
        raise invalid("deepcopy: only a leaf can be copied; use clone(), or detach() first")
    result = memo[id(input)] = tied_copy(as_instance(detached(input), type(input)), memo)
    if input.history is not None:
        leaf_if(has_gradient(input), result).grad = deepcopy(input.grad, memo)
    return with_state(result, deepcopy(input.__getstate__(), memo))


@method
def __sizeof__(Tensor input not None) -> int:
    """Includes the elements, even of a view, since schedulers such as Dask's budget by it."""
    has_elements = input.descriptor.data != NULL and input.descriptor.device == LMMC_DEVICE_CPU
    return object.__sizeof__(input) + (input.nbytes if has_elements else 0)

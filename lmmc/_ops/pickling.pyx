"""pickle, copy and deepcopy, and the instances of subclasses that they make."""
from lmmc._core.types cimport *
from lmmc._ops.gradients cimport detached, has_gradient, leaf_if
from lmmc._tensor.dispatch cimport alias, copy
from lmmc._tensor.tensor cimport Tensor, take_over_privately

from lmmc._errors import error, invalid, wrong_type
from lmmc._ops.exchange import frombuffer
from lmmc._ops.registry import function, method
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


@method
def as_subclass(Tensor input not None, cls: builtins.type[Tensor]) -> Tensor:
    """A view that is an instance of `cls`, made without calling its `__init__`."""
    return as_instance(alias(input), cls, "as_subclass")


cdef Tensor with_state(Tensor tensor, state):
    """Sets a subclass's attributes, as pickle would."""
    if state is not None and hasattr(tensor, "__setstate__"):
        tensor.__setstate__(state)
    elif state is not None:
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        if attributes:
            vars(tensor).update(attributes)
        for name, value in slots.items():
            setattr(tensor, name, value)
    return tensor


@function
def rebuild_tensor(version: int, dtype: str, shape: Shape, axes: Shape, data: Any,
                   cls: type = Tensor, requires_grad: bool = False) -> Tensor:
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
    return leaf_if(requires_grad, as_instance(result, cls))


@method
def __reduce_ex__(Tensor input not None, protocol: SupportsIndex, /) -> Any:
    """Only the tensor's own elements. From protocol 5, dense ones go without a copy."""
    from pickle import PickleBuffer
    strides = input.stride()
    axes = tuple(sorted(range(input.ndim), key=strides.__getitem__, reverse=True))
    raw = detached(input).permute(axes).contiguous().view(-1).view(uint8)
    data = PickleBuffer(raw) if protocol >= 5 else bytes(memoryview(raw))
    arguments = (PICKLE_VERSION, input.dtype.__reduce__(), tuple(input.shape), axes, data)
    if has_gradient(input):
        return rebuild_tensor, (*arguments, type(input), True), input.__getstate__()
    if type(input) is Tensor:
        return rebuild_tensor, arguments
    return rebuild_tensor, (*arguments, type(input)), input.__getstate__()


@method
def __copy__(Tensor input not None) -> Tensor:
    """As in PyTorch, another tensor over the same memory."""
    twin = leaf_if(True, detached(input)) if has_gradient(input) else alias(input)
    return with_state(twin, input.__getstate__())


@method
def __deepcopy__(Tensor input not None, memo: dict[int, Any]) -> Tensor:
    """A copy of the elements, of a leaf's gradient, and of a subclass's attributes."""
    from copy import deepcopy
    if not input.is_leaf:
        raise invalid("deepcopy: only a leaf can be copied; use clone(), or detach() first")
    result = memo[id(input)] = copy(detached(input), LMMC_DTYPE_NONE, True)
    if input.history is not None:
        leaf_if(has_gradient(input), result).grad = deepcopy(input.grad, memo)
    return with_state(result, deepcopy(input.__getstate__(), memo))


@method
def __sizeof__(Tensor input not None) -> int:
    """Includes the elements, even of a view, since schedulers such as Dask's budget by it."""
    return object.__sizeof__(input) + (input.nbytes if input.descriptor.data != NULL else 0)

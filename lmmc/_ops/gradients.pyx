"""Tensor's part in automatic differentiation. lmmc.autograd is imported once a gradient is due."""
from lmmc._core.api cimport *
from lmmc._tensor.dispatch.modes cimport NO_GRAD, is_inferring, thread_mode
from lmmc._tensor.dispatch.watching cimport DIFFERENTIATED, differentiator, marks_of, thread_tracer
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor

from lmmc._errors import wrong_type
from lmmc._ops._framework.registry import attribute, function, function_and_method, method


cdef object engine():
    if differentiator is None:
        __import__("lmmc.autograd")
    return differentiator


cdef object eager_engine():
    """A trace has no place for what follows, and its tracer raises to say so."""
    if thread_tracer() is not None:
        thread_tracer().refuse_gradients()
    return engine()


cdef bint has_gradient(Tensor tensor) except -1:
    return marks_of(live("autograd", tensor)) & DIFFERENTIATED and engine().requires_grad(tensor)


cdef Tensor made_leaf(Tensor tensor):
    eager_engine().set_requires_grad(tensor, True)
    return tensor


cdef Tensor detached(Tensor tensor):
    cdef Tensor result = new_tensor(tensor)
    check(lmmc_tensor_alias(live("detach", tensor), &result.descriptor)
          or lmmc_tensor_retain(&result.descriptor))
    result.borrows = True
    result.is_inferred = (tensor if tensor.root is None else tensor.root).is_inferred
    if not isinstance(tensor._base, Tensor):  # a Tensor would keep its history alive
        result._base = tensor._base
    if thread_tracer() is not None:
        thread_tracer().viewed(result, tensor)
    return result


@function
def is_grad_enabled() -> bool:
    """Whether this thread is outside `no_grad`."""
    return not thread_mode() & NO_GRAD


@function
def is_inference_mode_enabled() -> bool:
    """Whether this thread is inside `inference_mode`."""
    return is_inferring()


@function_and_method
def is_inference(Tensor input not None) -> bool:
    """Whether the tensor, or the one that it is a view of, was made in `inference_mode`."""
    return (input if input.root is None else input.root).is_inferred


@function_and_method
def detach(Tensor input not None) -> Tensor:
    """A tensor over the same memory that needs no gradient."""
    return detached(input)


@function_and_method
def detach_(Tensor input not None) -> Tensor:
    """Cuts the tensor off from its history, so that it needs no gradient."""
    if has_gradient(input):
        eager_engine().cut_off(input)
    return input


@method
def requires_grad_(Tensor input not None, requires_grad: bool = True) -> Tensor:
    """Sets whether gradients are recorded for this leaf."""
    live("requires_grad_", input)
    if requires_grad or has_gradient(input):
        eager_engine().set_requires_grad(input, requires_grad)
    return input


@attribute
def requires_grad(Tensor input not None) -> bool:
    """Whether gradients are recorded for it. Assigning to it is `requires_grad_`."""
    return has_gradient(input)


@attribute
def grad(Tensor input not None) -> Tensor | None:
    """The gradient that `backward` has accumulated. Assigning to it replaces or clears that."""
    live("grad", input)
    if differentiator is None and thread_tracer() is None:
        return None
    return eager_engine().grad_of(input)


def set_grad(Tensor input not None, value):
    if value is not None and not isinstance(value, Tensor):
        raise wrong_type("grad", "a Tensor or None", value)
    eager_engine().set_grad(input, value)


def delete_grad(Tensor input not None):
    set_grad(input, None)


@attribute
def data(Tensor input not None) -> Tensor:
    """`detach()`, but a write through it fails `backward` only if it changes a saved value.

    Assigning to it gives this tensor another's memory, and leaves its history.
    """
    return engine().as_data(detached(input)) if thread_tracer() is None else detached(input)


def set_data(Tensor input not None, value):
    if not isinstance(value, Tensor):
        raise wrong_type("data", "a Tensor", value)
    eager_engine().set_data(input, detached(value))


setattr(Tensor, "requires_grad", property(requires_grad, requires_grad_))
setattr(Tensor, "grad", property(grad, set_grad, delete_grad))
setattr(Tensor, "data", property(data, set_data))


@attribute
def grad_fn(Tensor input not None) -> Any:
    """The recorded op that made it, or None for a leaf."""
    return eager_engine().grad_fn(input) if has_gradient(input) else None


@attribute
def is_leaf(Tensor input not None) -> bool:
    """Whether no recorded op made it."""
    return grad_fn(input) is None


@attribute
def output_nr(Tensor input not None) -> int:
    """Which of the outputs of its `grad_fn` it is."""
    return eager_engine().output_nr(input) if has_gradient(input) else 0


@attribute
def retains_grad(Tensor input not None) -> bool:
    """Whether `retain_grad` was called on it, and it is no leaf."""
    return has_gradient(input) and eager_engine().retains_grad(input)


@method
def retain_grad(Tensor input not None) -> None:
    """Makes `backward` fill `grad` for a tensor that is no leaf."""
    eager_engine().retain_grad(input)


@method
def register_hook(Tensor input not None, hook: Any) -> Any:
    """Calls `hook(grad)` with each gradient, which it may replace. The handle has `remove()`."""
    return eager_engine().register_hook(input, hook)


@method
def register_post_accumulate_grad_hook(Tensor input not None, hook: Any) -> Any:
    """Calls `hook(tensor)` each time this leaf's `grad` is updated. The handle has `remove()`."""
    return eager_engine().register_accumulation_hook(input, hook)


@method
def backward(Tensor input not None, gradient: Tensor | None = None,
             retain_graph: bool | None = None, create_graph: bool = False,
             inputs: Tensor | Sequence[Tensor] | None = None) -> None:
    """Adds this tensor's gradient to the `grad` of each leaf, or of each of `inputs`."""
    eager_engine().backward((input,), (gradient,), retain_graph, create_graph, inputs)

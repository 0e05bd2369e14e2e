"""Functions that give new random tensors."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error, invalid
from lmmc._ops._framework.checks import as_int, check_floating, check_inexact
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.precision import in_working_precision
from lmmc._ops._framework.registry import function, function_and_method
from lmmc._ops._framework.through_host import count_host_op
from lmmc._ops._framework.value_checks import require
from lmmc._ops.interop.numpy_bridge import delegate, library
from lmmc._ops.random import samplers
from lmmc._ops.random.fills import coin_flips, open_fractions
from lmmc._ops.random.generator import Generator, bits_of
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.attributes import memory_format
    from lmmc._typing import Device, DType, Shape, Sizes


def dtype_for(dtype: DType | None, out: Tensor | None) -> DType | None:
    return out.dtype if dtype is None and isinstance(out, Tensor) else dtype


def device_for(device: Device | None, out: Tensor | None) -> Device | None:
    return out.device if device is None and isinstance(out, Tensor) else device


def leaf_if(requires_grad: bool, tensor: Tensor) -> Tensor:
    return tensor.requires_grad_() if requires_grad else tensor


@function.delegated
def rand(
    size: Sizes,
    *sizes: int,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: Device | None = None,
    out: Tensor | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """Uniform numbers in [0, 1)."""
    result = _ops.empty(size, *sizes, dtype=dtype_for(dtype, out), device=device_for(device, out))
    drawn = samplers.uniform("rand", bits_of("rand", generator), result, 0, 1)
    return leaf_if(requires_grad, deliver("rand", drawn, out))


@function.delegated
def randn(
    size: Sizes,
    *sizes: int,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: Device | None = None,
    out: Tensor | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """Normal numbers of mean 0 and variance 1."""
    result = _ops.empty(size, *sizes, dtype=dtype_for(dtype, out), device=device_for(device, out))
    drawn = samplers.normal("randn", bits_of("randn", generator), result, 0, 1)
    return leaf_if(requires_grad, deliver("randn", drawn, out))


@function.delegated
def randint(
    low: int | None = None,
    high: int | Shape | None = None,
    size: Shape | None = None,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: Device | None = None,
    out: Tensor | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """Uniform integers in [low, high), as `randint(high, size)` or `randint(low, high, size)`."""
    given: list[Any] = [argument for argument in (low, high, size) if argument is not None]
    if len(given) < 2 or hasattr(given[-1], "__index__"):
        raise error(Status.WRONG_TYPE, "randint: expected (high, size) or (low, high, size)")
    first, stop, shape = [0, *given][-3:]
    result = _ops.empty(
        shape, dtype=dtype_for(dtype, out) or dtypes.int64, device=device_for(device, out)
    )
    drawn = samplers.integers("randint", bits_of("randint", generator), result, first, stop)
    return leaf_if(requires_grad, deliver("randint", drawn, out))


@function.delegated
def randperm(
    n: int,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: Device | None = None,
    out: Tensor | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """The integers below `n`, in a random order."""
    count = as_int("randperm", n)
    result = _ops.empty(
        0, dtype=dtype_for(dtype, out) or dtypes.int64, device=device_for(device, out)
    )
    order = samplers.permutation("randperm", bits_of("randperm", generator), result, count)
    return leaf_if(requires_grad, deliver("randperm", order, out))


@function.delegated
def rand_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: Device | None = None,
    memory_format: memory_format | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """`rand`, with the input's shape, dtype and order in memory."""
    result = _ops.empty_like(input, dtype=dtype, device=device, memory_format=memory_format)
    drawn = samplers.uniform("rand_like", bits_of("rand_like", generator), result, 0, 1)
    return leaf_if(requires_grad, drawn)


@function.delegated
def randn_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: Device | None = None,
    memory_format: memory_format | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """`randn`, with the input's shape, dtype and order in memory."""
    result = _ops.empty_like(input, dtype=dtype, device=device, memory_format=memory_format)
    drawn = samplers.normal("randn_like", bits_of("randn_like", generator), result, 0, 1)
    return leaf_if(requires_grad, drawn)


@function.delegated
def randint_like(
    input: Tensor,
    low: int | None = None,
    high: int | None = None,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: Device | None = None,
    memory_format: memory_format | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """`randint`, with the input's shape, dtype and order in memory."""
    first, stop = (0, high if low is None else low) if None in (low, high) else (low, high)
    if stop is None:
        raise error(Status.WRONG_TYPE, "randint_like: expected (input, high) or (input, low, high)")
    result = _ops.empty_like(input, dtype=dtype, device=device, memory_format=memory_format)
    drawn = samplers.integers(
        "randint_like", bits_of("randint_like", generator), result, first, stop
    )
    return leaf_if(requires_grad, drawn)


@function.delegated
def normal(
    mean: Tensor | float = 0.0,
    std: Tensor | float = 1.0,
    size: Shape | None = None,
    *,
    generator: Generator | None = None,
    dtype: DType | None = None,
    device: Device | None = None,
    out: Tensor | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """Normal numbers, for tensors of means or deviations that broadcast, or of a given size."""
    tensors = [value for value in (mean, std) if isinstance(value, Tensor)]
    if bool(tensors) == (size is not None):
        raise error(Status.WRONG_TYPE, "normal: give a size, or a Tensor as mean or std")
    if size is None:
        size = _ops.broadcast_shapes(*(tensor.shape for tensor in tensors))
        dtype = dtype or _ops.result_type(tensors[0], tensors[-1])
        device = device or max(tensors, key=Tensor.dim).device
    result = _ops.empty(size, dtype=dtype_for(dtype, out), device=device_for(device, out))
    check_inexact("normal", result)
    if isinstance(std, Tensor):
        require((std >= 0).all(), invalid("normal: every std must be 0 or more"))
    bits, room = bits_of("normal", generator), in_working_precision(result)
    drawn = samplers.normal("normal", bits, room, 0, 1 if isinstance(std, Tensor) else std)
    if isinstance(std, Tensor):
        drawn.mul_(std)
    return leaf_if(requires_grad, deliver("normal", drawn.add_(mean).to(result.dtype), out))


@function_and_method.delegated
def bernoulli(
    input: Tensor,
    p: float | None = None,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Ones and zeros, each one with the chance that the input gives, or else with `p`."""
    drawn = coin_flips("bernoulli", input, input if p is None else p, generator)
    return deliver("bernoulli", drawn.to(input.dtype) if out is None else drawn, out)


@function.delegated
def poisson(input: Tensor, generator: Generator | None = None) -> Tensor:
    """Poisson counts at the rates in the input."""
    check_floating("poisson", input)
    if input.is_meta:
        return _ops.empty_like(input)
    count_host_op("poisson", input)
    given = input.cpu()
    if not ((given >= 0) & (given < 2**62)).all():
        raise invalid("poisson: every rate must be from 0 to 2**62")
    words = given.new_empty(2, dtype=dtypes.int64)
    seed = samplers.integers("poisson", bits_of("poisson", generator), words, 0, None).tolist()
    counts = library("poisson", "numpy.random").default_rng(seed).poisson
    drawn: Tensor = delegate(lambda rates: counts(rates, rates.shape), given)
    return drawn.to(input)


@function_and_method.delegated
def multinomial(
    input: Tensor,
    num_samples: int,
    replacement: bool = False,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Indices drawn in proportion to a vector of weights, or to each row of a matrix."""
    op, count = "multinomial", as_int("multinomial", num_samples)
    check_floating(op, input)
    if input.ndim not in (1, 2) or input.shape[-1] == 0 or count < 1:
        raise invalid(f"{op}: cannot draw {count} from weights of shape {tuple(input.shape)}")
    greatest, has_values = input.amax(-1, True), input.numel() and not input.is_meta
    if has_values and not (input.min().item() >= 0 and greatest.max().item() < float("inf")):
        raise invalid(f"{op}: the weights must be finite, and 0 or more")
    needed = 1 if replacement else count
    if has_values and input.count_nonzero(-1).min().item() < needed:
        raise invalid(f"{op}: needs at least {needed} positive weights to draw from")
    weights = input / greatest.double()  # so that their sum cannot overflow
    if replacement or count == 1:
        totals = weights.cumsum(-1)
        shape = (*input.shape[:-1], count)
        places = samplers.fractions(op, bits_of(op, generator), input, shape, True).to(input.device)
        places.mul_(totals[..., -1:])
        return deliver(op, _ops.searchsorted(totals, places, right=True), out)
    # A race in which each index arrives after an exponential wait, at the rate of its weight.
    waits = open_fractions(op, input, generator).log_().to(input.device)
    return deliver(op, weights.div_(waits).topk(count, largest=False).indices, out)

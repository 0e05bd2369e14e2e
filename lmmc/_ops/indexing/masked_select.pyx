"""Reading and writing the elements under a mask, in row-major order."""
from lmmc._core.api cimport *
from lmmc._core.tensor.shape cimport has_shape, numel
from lmmc._tensor.dispatch.calls cimport alias, copy, finish_view, gather, reduce, scatter
from lmmc._tensor.tensor cimport Tensor, live, new_tensor

from lmmc._errors import error, mismatch
from lmmc._ops.shape.broadcasting import broadcast_tensors
from lmmc._ops._framework.value_checks import has_values, require
from lmmc._ops._framework.checks import check_one_device
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import function_and_method, method


cdef tuple with_mask(const char *op, Tensor input, Tensor mask):
    """The two in their broadcast shape."""
    if live(op, mask).dtype != LMMC_BOOL:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    f"{op.decode()}: the mask must be bool, not {mask.dtype}")
    if has_shape(live(op, input), mask.descriptor.ndim, mask.descriptor.dims):
        return input, mask
    return broadcast_tensors(input, mask)


@function_and_method
def masked_select(Tensor input not None, Tensor mask not None, *,
                  Tensor out: Tensor | None = None) -> Tensor:
    """A vector of the elements where the mask holds. The two broadcast."""
    input, mask = with_mask("masked_select", input, mask)
    return deliver("masked_select", gather(alias(input), [alias(mask)]), out)


cdef Tensor fill_without_counting(str op, Tensor target, Tensor mask, Tensor flat):
    """For where no shape may depend on the mask's values."""
    require(mask.count_nonzero() <= len(flat),
            mismatch(f"{op}: the mask has more true places than the source's {len(flat)}"))
    if len(flat) == 0:
        return target
    turns = (mask.reshape(-1).cumsum(0) - 1).clamp(0, len(flat) - 1)
    return target.where_(~mask, flat.gather(0, turns).view(mask.shape))


cdef Tensor fill_in_order(const char *op, Tensor target, Tensor mask, Tensor source):
    if live(op, source).dtype != target.descriptor.dtype:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    f"{op.decode()}: the source must be {target.dtype}, not {source.dtype}")
    check_one_device(op.decode(), (target, mask, source))
    if not has_values(mask):
        return fill_without_counting(op.decode(), target, mask, source.reshape(-1))
    count = reduce(LMMC_OP_COUNT_NONZERO, mask, None, False, LMMC_DTYPE_NONE, None).item()
    cdef Tensor flat = source.reshape(-1), values = new_tensor(None)
    if count > numel(&flat.descriptor):
        raise mismatch(f"{op.decode()}: the mask has {count} true places, "
                       f"but the source {flat.numel()}")
    finish_view(values, flat,
                lmmc_tensor_slice(&flat.descriptor, 0, 0, count, 1, &values.descriptor))
    scatter(op, alias(target), [alias(mask)], values, False)
    return target


@function_and_method
def masked_scatter(Tensor input not None, Tensor mask not None, Tensor source not None) -> Tensor:
    """The input with the source's first elements, in order, wherever the mask holds."""
    input, mask = with_mask("masked_scatter", input, mask)
    return fill_in_order("masked_scatter", copy(input, LMMC_DTYPE_NONE, False), mask, source)


@method
def masked_scatter_(Tensor input not None, Tensor mask not None, Tensor source not None) -> Tensor:
    """`masked_scatter`, in place."""
    widened, mask = with_mask("masked_scatter_", input, mask)
    if widened is not input:
        raise mismatch(f"masked_scatter_: the mask would widen shape {tuple(input.shape)} "
                       f"to {tuple(mask.shape)}")
    return fill_in_order("masked_scatter_", input, mask, source)

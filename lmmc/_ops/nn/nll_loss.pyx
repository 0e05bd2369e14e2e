"""The primitives behind the losses against class indices, and behind their gradients."""
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Absent, Call, set_optional
from lmmc._core.types cimport LMMC_OP_NLL_LOSS, LMMC_OP_NLL_SPREAD, lmmc_op_t
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch.calls cimport dispatch, start
from lmmc._tensor.tensor cimport Tensor


cdef Tensor by_target(lmmc_op_t op, Tensor first, Tensor target, Tensor weight, int64_t ignored,
                      int64_t reduction, int64_t classes):
    cdef Call call
    cdef Absent absent
    start(&call, op)
    call.inputs[0], call.inputs[1] = &first.descriptor, &target.descriptor
    set_optional(&call, 2, NULL if weight is None else &weight.descriptor, &absent)
    call.attrs.nn.ignore_index, call.attrs.nn.reduction = ignored, reduction
    call.attrs.nn.classes = classes
    return dispatch(&call, first, None)


def pick_losses(Tensor input not None, Tensor target not None, Tensor weight: Tensor | None,
                ignore_index: int, reduction: int) -> Tensor:
    """The primitive `nll_loss`. The reduction is 0 for none, 1 for the mean and 2 for the sum."""
    return by_target(LMMC_OP_NLL_LOSS, input, target, weight, parse_int("nll_loss", ignore_index),
                     reduction, 0)


def spread_losses(Tensor loss not None, Tensor target not None, Tensor weight: Tensor | None,
                  ignore_index: int, reduction: int, classes: int) -> Tensor:
    """The adjoint of `pick_losses`."""
    return by_target(LMMC_OP_NLL_SPREAD, loss, target, weight, ignore_index, reduction, classes)

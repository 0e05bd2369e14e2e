"""A call's attributes as Python values, and a call made from them."""
from lmmc._core.ops.call cimport Absent, set_optional
from lmmc._core.ops.facts cimport FAMILY_REDUCTION, OP_COUNT, OPS
from lmmc._core.types cimport *
from lmmc._tensor.dispatch.calls cimport dispatch, dispatch_for_both, start
from lmmc._tensor.tensor cimport Tensor


include "attributes.pxi"


cdef list NAMES = [OPS[op].attributes.decode().split() if op else [] for op in range(OP_COUNT)]
cdef dict IDS = {OPS[op].name.decode(): op for op in range(1, OP_COUNT)}


cdef dict attributes_of(const Call *call):
    cdef dict every = family_attributes(call), values = {}
    cdef int axis
    for name in <list>NAMES[<int>call.op]:
        value = every[name]
        values[name] = tuple(value) if type(value) is list else value
    if OPS[<int>call.op].family == FAMILY_REDUCTION:
        values["axes"] = tuple([axis for axis in range(LMMC_MAX_RANK)
                                if call.attrs.reduction.axes >> axis & 1])
    return values


cdef object dispatch_by_name(name, tuple operands, dict attributes, bint gives_both):
    cdef Call call
    cdef Absent absent
    cdef int i
    start(&call, IDS[name])
    for attribute, value in attributes.items():
        set_attribute(&call, OPS[<int>call.op].family, attribute, value)
    for i in range(OPS[<int>call.op].arity):
        set_optional(&call, i, NULL if operands[i] is None else &(<Tensor?>operands[i]).descriptor,
                     &absent)
    if gives_both:
        return dispatch_for_both(&call, operands[0])
    return dispatch(&call, operands[0], None)


def primitive(name, *operands, **attributes):
    """Dispatches an op of the table by its name. An operand may be None, if the op allows that."""
    return dispatch_by_name(name, operands, attributes, False)


def both_results(name, *operands, **attributes):
    """The same, for an op that has two results."""
    return dispatch_by_name(name, operands, attributes, True)

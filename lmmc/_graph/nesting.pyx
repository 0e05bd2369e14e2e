"""Tensors inside tuples, lists and dicts.

A value's nesting is all of it but its tensors. It can be hashed if the other leaves can, and equals
another only if no function could tell the two apart: 1 is not True, and 0.0 is not -0.0.
"""
from lmmc._core.types cimport LMMC_STATUS_WRONG_TYPE
from lmmc._tensor.numbers cimport is_numpy_scalar
from lmmc._tensor.tensor cimport Tensor

from collections import OrderedDict

from lmmc._errors import error, invalid
from lmmc._ops.results import Result


cdef enum:
    DEPTH_LIMIT = 100

# The first item of a nesting, which for a tensor is None.
cdef enum:
    LEAF, INEXACT, SEQUENCE, FIELDS, MAPPING, SLICE


cdef tuple flatten_each(items, list tensors, int depth):
    if depth == DEPTH_LIMIT:
        raise invalid(f"compile: a list, tuple or dict nests deeper than the limit of {depth}, or "
                      "contains itself")
    return tuple([flatten_at(item, tensors, depth + 1) for item in items])


cdef tuple flatten_keys(mapping, int depth):
    tensors = []
    nestings = flatten_each(mapping, tensors, depth)
    if tensors:
        raise error(LMMC_STATUS_WRONG_TYPE, "compile: a dict's keys cannot be tensors, since a "
                                            "trace has other ones; use names or positions")
    return nestings


cpdef object flatten(value, list tensors):
    """Appends the value's tensors, depth first, and gives its nesting."""
    return flatten_at(value, tensors, 0)


cdef object flatten_at(value, list tensors, int depth):
    if isinstance(value, Tensor):
        tensors.append(value)
        return None
    kind = type(value)
    if kind is tuple or kind is list or isinstance(value, Result):
        return SEQUENCE, kind, flatten_each(value, tensors, depth)
    if kind is dict or kind is OrderedDict:
        return (MAPPING, kind, flatten_each(value.values(), tensors, depth),
                flatten_keys(value, depth))
    if kind is float or kind is complex:
        return INEXACT, kind, repr(value)
    if kind is slice:
        return SLICE, kind, flatten_each((value.start, value.stop, value.step), tensors, depth)
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return FIELDS, kind, flatten_each(value, tensors, depth)
    if kind is not int and is_numpy_scalar(value):
        return LEAF, kind, value, value.tobytes()
    return LEAF, kind, value


cpdef object rebuild(nesting, tensors):
    """The inverse of `flatten`. It takes what it needs from an iterator of tensors."""
    if nesting is None:
        return next(tensors)
    cdef int form = (<tuple>nesting)[0]
    kind, content = (<tuple>nesting)[1], (<tuple>nesting)[2]
    if form == LEAF:
        return content
    if form == INEXACT:
        return kind(content)
    items = [rebuild(item, tensors) for item in <tuple>content]
    if form == MAPPING:
        return kind(zip([rebuild(key, tensors) for key in (<tuple>nesting)[3]], items))
    if form == SLICE:
        return slice(*items)
    return kind(items) if form == SEQUENCE else kind._make(items)


def other_leaves(nesting):
    """The leaves that are neither tensors nor floats."""
    if nesting is not None and nesting[0] == LEAF:
        yield nesting[2]
    elif nesting is not None and nesting[0] != INEXACT:
        for item in nesting[2]:
            yield from other_leaves(item)

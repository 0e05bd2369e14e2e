"""Tensors inside tuples, lists and dicts.

A value's treespec is all of it but its tensors. It hashes if the other leaves do, and equals
another only if no function could tell the two apart: 1 is not True, and 0.0 is not -0.0.
"""
from cpython.object cimport Py_TYPE, PyTypeObject

from lmmc._core.types cimport LMMC_STATUS_WRONG_TYPE
from lmmc._tensor.numbers cimport is_numpy_scalar
from lmmc._tensor.tensor cimport Tensor

from collections import OrderedDict, deque
from functools import partial
from types import CellType, MappingProxyType, MethodType, SimpleNamespace

from lmmc._errors import error, invalid
from lmmc._ops._framework.results import Result
from lmmc._tensor.attributes import Size
from lmmc._tensor.device import device
from lmmc._tensor.dtypes import dtype

CONTAINERS = (list, tuple, dict, set, frozenset, deque, MappingProxyType)
cdef tuple HOLDERS = (*CONTAINERS, CellType, MethodType, SimpleNamespace, partial)
cdef frozenset EXACT = frozenset({type(None), type(...), type(NotImplemented), bool, int, str,
                                  bytes, Size, device, dtype})


cdef enum:
    DEPTH_LIMIT = 100

# The first item of a treespec, which for a tensor is None.
cdef enum:
    LEAF, INEXACT, SEQUENCE, FIELDS, MAPPING, SLICE, OBJECT


cdef tuple flatten_each(items, list tensors, list objects, int depth):
    if depth == DEPTH_LIMIT:
        raise invalid(f"compile: a list, tuple or dict nests deeper than the limit of {depth}, or "
                      "contains itself")
    return tuple([flatten_at(item, tensors, objects, depth + 1) for item in items])


cdef tuple flatten_keys(mapping, list objects, int depth):
    tensors = []
    nestings = flatten_each(mapping, tensors, objects, depth)
    if tensors:
        raise error(LMMC_STATUS_WRONG_TYPE, "compile: a dict's keys cannot be tensors, since a "
                                            "trace has other ones; use names or positions")
    return nestings


cpdef object flatten(value, list tensors):
    """Appends the value's tensors, depth first, and gives its treespec."""
    return flatten_at(value, tensors, None, 0)


cdef object outline(value, list tensors, list objects):
    """As `flatten`, but it sets aside the leaves that are not values, and does not hold them."""
    return flatten_at(value, tensors, objects, 0)


cdef object flatten_at(value, list tensors, list objects, int depth):
    if isinstance(value, Tensor):
        tensors.append(value)
        return None
    kind = type(value)
    if kind is tuple or kind is list or isinstance(value, Result):
        return SEQUENCE, kind, flatten_each(value, tensors, objects, depth)
    if kind is dict or kind is OrderedDict:
        return (MAPPING, kind, flatten_each(value.values(), tensors, objects, depth),
                flatten_keys(value, objects, depth))
    if kind is float or kind is complex:
        return INEXACT, kind, repr(value)
    if kind in EXACT:
        return LEAF, kind, value
    if kind is slice or kind is range:
        return (SLICE, kind,
                flatten_each((value.start, value.stop, value.step), tensors, objects, depth))
    if isinstance(value, tuple) and hasattr(value, "_make") and not hasattr(value, "__dict__"):
        return FIELDS, kind, flatten_each(value, tensors, objects, depth)
    if is_numpy_number(value):
        return LEAF, kind, value, value.tobytes()
    if objects is None:
        return LEAF, kind, value
    objects.append(value)
    return OBJECT, kind, 0 if is_compared_by_value(value) else id(value)


cdef bint is_numpy_number(value) except -1:
    return is_numpy_scalar(value) and native_base(type(value)) is type(value)


cpdef bint is_value(value) except -1:
    """Whether it can never change, and holds nothing that can."""
    kind = type(value)
    if kind is tuple:
        return all(map(is_value, value))
    return (kind in EXACT or kind is float or kind is complex or kind is range
            or is_numpy_number(value))


cpdef bint is_same_value(value, expected) except -1:
    """Whether no function could tell it from `expected`, which is a value."""
    if value is expected or type(value) is not type(expected):
        return value is expected
    if type(value) is not tuple:
        return flatten(value, []) == flatten(expected, [])
    if len(<tuple>value) != len(<tuple>expected):
        return False
    for i in range(len(<tuple>value)):
        if not is_same_value((<tuple>value)[i], (<tuple>expected)[i]):
            return False
    return True


cpdef bint is_compared_by_value(value) except -1:
    """Whether another object of its class will do as well, if all that is read of it agrees.

    That is so for containers, bound methods, and for the likes of frozen dataclasses.
    """
    cdef PyTypeObject *kind = Py_TYPE(value)
    if isinstance(value, HOLDERS):
        return True
    return (kind.tp_richcompare != (<PyTypeObject *>object).tp_richcompare
            and type(value).__hash__ is not None and native_base(type(value)) is object)


class PythonClass:
    """Every class that a `class` statement makes shows its references to the collector alike."""


cpdef object native_base(kind):
    """The nearest class whose instances may have state that no attribute shows."""
    while (<PyTypeObject *>kind).tp_traverse == (<PyTypeObject *>PythonClass).tp_traverse:
        kind = kind.__base__
    return kind


cpdef object rebuild(treespec, tensors):
    """The inverse of `flatten`. It takes what it needs from an iterator of tensors."""
    if treespec is None:
        return next(tensors)
    cdef int form = (<tuple>treespec)[0]
    kind, content = (<tuple>treespec)[1], (<tuple>treespec)[2]
    if form == LEAF:
        return content
    if form == INEXACT:
        return kind(content)
    items = [rebuild(item, tensors) for item in <tuple>content]
    if form == MAPPING:
        return kind(zip([rebuild(key, tensors) for key in (<tuple>treespec)[3]], items))
    if form == SLICE:
        return kind(*items)
    return kind(items) if form == SEQUENCE else kind._make(items)


def other_leaves(treespec):
    """The leaves that are neither tensors nor floats."""
    if treespec is not None and treespec[0] == LEAF:
        yield treespec[2]
    elif treespec is not None and treespec[0] != INEXACT:
        for item in treespec[2]:
            yield from other_leaves(item)

"""`tensor[index]`, to read and to assign.

As in PyTorch, ints, slices, None and the ellipsis make a view first. Any tensors, arrays, lists
and bools then pick from that view.
"""
from cpython.number cimport PyIndex_Check
from cpython.object cimport Py_TYPE, PyObject
from cpython.sequence cimport PySequence_Check
from cpython.slice cimport PySlice_Unpack
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t
from libc.string cimport strncmp

from lmmc._core.api cimport *
from lmmc._core.ops.advanced_index cimport check_mask
from lmmc._core.tensor.dtypes cimport KIND_FLOAT, KIND_INTEGER, kind_of
from lmmc._core.tensor.shape cimport (
    check_writable, element_or_null, is_valid, numel, product, set_header,
)
from lmmc._core.tensor.storage cimport mark_written
from lmmc._cpu.index.bounds cimport check_indices
from lmmc._tensor.arguments cimport (
    Ints, PyLong_AsLongAndOverflow, as_dims, compact_value, is_small_int, read_small_int_or_tuple,
)
from lmmc._tensor.construction cimport as_tensor, as_values_for
from lmmc._tensor.dispatch.calls cimport (
    alias, allocate, assign, copy, fetched, finish_view, gather, on_device, scatter,
)
from lmmc._tensor.dispatch.overriding cimport may_override, overridden, overriders
from lmmc._tensor.dispatch.watching cimport SYMBOLIC, is_watched, marks_of, thread_tracer
from lmmc._tensor.numbers cimport is_number, read_number, write_number
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor

import operator

from lmmc._errors import error, invalid, mismatch


cdef extern from "Python.h":
    ctypedef struct PySliceObject:
        PyObject *start
        PyObject *stop
        PyObject *step


cdef object only_element(const char *op, Tensor tensor):
    if numel(live(op, tensor)) != 1:
        raise invalid(f"{op.decode()}: needs a tensor of one element, "
                      f"not of shape {tuple(tensor.shape)}")
    tensor = fetched(op, tensor)
    return read_number(tensor.descriptor.data, tensor.descriptor.dtype)


cdef inline bint names_one_element(Tensor tensor, index, Ints *position) noexcept:
    """Whether the index is a plain int for every axis. It runs no Python code."""
    return read_small_int_or_tuple(index, position) and position.size == tensor.descriptor.ndim


cdef object bad_index(reason):
    return error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS, f"index: {reason}")


cdef object ambiguous_bytes():
    return bad_index("a uint8 index that has the shape of a mask could be a mask or positions; "
                     "write index.bool() for a mask, or index.long() for positions")


cdef inline bint is_basic(item) noexcept:
    return type(item) is int or type(item) is slice or item is None or item is Ellipsis


cdef inline bint is_numpy_bool(item) noexcept:
    """Before NumPy 2.3 it has `__index__`."""
    return strncmp(Py_TYPE(item).tp_name, b"numpy.bool", 10) == 0


cdef object resolved(item):
    """An item as an int, as a bool, or as a private tensor. Only a traced mask may have no axis."""
    if isinstance(item, bool):
        return item
    if (not PySequence_Check(item) and PyIndex_Check(item) and not hasattr(item, "__dlpack__")
            and not is_numpy_bool(item)):
        return int(operator.index(item))
    try:
        array = as_tensor(item, LMMC_DTYPE_NONE)
    except (TypeError, OverflowError) as cause:
        raise bad_index(f"cannot index with this {type(item).__name__} ({cause})") from None
    cdef Tensor tensor = alias(array)
    if tensor.descriptor.dtype == LMMC_UINT8 and tensor.descriptor.ndim == 0:
        if not is_number(item):
            raise ambiguous_bytes()
    elif tensor.descriptor.ndim > 1 and isinstance(item, list) and isinstance(item[0], Tensor):
        raise bad_index("a list of tensors is no index; write lmmc.stack(items) to give each an "
                        "axis of the result, or lmmc.cat(items) to join them")
    if kind_of(tensor.descriptor.dtype) == KIND_FLOAT and isinstance(item, (list, tuple, range)):
        if numel(&tensor.descriptor) == 0:  # it has no items to give it a dtype
            return copy(tensor, LMMC_INT64, False)
    if kind_of(tensor.descriptor.dtype) > KIND_INTEGER:
        raise bad_index(f"an index must hold integers or bools, not {tensor.dtype}")
    if tensor.descriptor.ndim or (tensor.descriptor.dtype == LMMC_BOOL
                                  and thread_tracer() is not None):
        return tensor
    return only_element("index", tensor)


cdef Tensor mask_for_new_axis(item):
    return item.unsqueeze(0) if isinstance(item, Tensor) else as_tensor([item], LMMC_BOOL)


cdef inline int axes_taken(item) noexcept:
    if type(item) is slice or type(item) is int:
        return 1
    if item is None or item is Ellipsis or item is True or item is False:
        return 0
    return (<Tensor>item).descriptor.ndim if (<Tensor>item).descriptor.dtype == LMMC_BOOL else 1


cdef inline bint read_bound(PyObject *bound, int64_t open_end, int64_t *out) noexcept:
    if bound != <PyObject *>None and not is_small_int(bound):
        return False
    out[0] = open_end if bound == <PyObject *>None else compact_value(bound)
    return True


cdef inline int apply_slice(lmmc_tensor_t *view, int axis, item) except -1:
    cdef PySliceObject *bounds = <PySliceObject *>item
    cdef int64_t start, stop, step
    if (read_bound(bounds.step, 1, &step)
            and read_bound(bounds.start, 0 if step > 0 else INT64_MAX, &start)
            and read_bound(bounds.stop, INT64_MAX if step > 0 else INT64_MIN, &stop)):
        return check(lmmc_tensor_slice(view, axis, start, stop, step, view))
    return apply_any_slice(view, axis, item)


cdef int apply_any_slice(lmmc_tensor_t *view, int axis, item) except -1:
    cdef Py_ssize_t start, stop, step
    bounds = [bound.squeeze() if isinstance(bound, Tensor) else bound  # one element is an int
              for bound in (item.start, item.stop, item.step)]
    try:
        PySlice_Unpack(slice(bounds[0], bounds[1], bounds[2]), &start, &stop, &step)
    except ValueError:
        raise invalid("slice: the step cannot be zero") from None
    except TypeError:
        raise error(LMMC_STATUS_WRONG_TYPE,
                    f"slice: expected bounds that are ints or None, not {item}") from None
    return check(lmmc_tensor_slice(view, axis, start, stop, step, view))


cdef int apply_int(lmmc_tensor_t *view, int axis, item, Tensor source, int source_axis) except -1:
    cdef int overflow
    cdef int64_t position = PyLong_AsLongAndOverflow(item, &overflow)
    if overflow or lmmc_tensor_select(view, axis, position, view):
        raise bad_index(f"{'an int past 64 bits' if overflow else position} is out of bounds for "
                        f"axis {source_axis} of shape {tuple(source.shape)}")
    return 0


cdef int count_skipped(Tensor tensor, tuple items) except -1:
    """How many axes the ellipsis stands for."""
    cdef Py_ssize_t taken = 0, ellipses = 0
    for item in items:
        ellipses += item is Ellipsis
        taken += axes_taken(item)
    if ellipses > 1:
        raise bad_index("only one ... is allowed")
    if taken > tensor.descriptor.ndim:
        raise bad_index(f"{taken} indices are too many for shape {tuple(tensor.shape)}")
    return tensor.descriptor.ndim - taken


cdef inline bint holds_bytes(item) noexcept:
    return isinstance(item, Tensor) and (<Tensor>item).descriptor.dtype == LMMC_UINT8


cdef bint fits_as_masks(Tensor source, tuple items) except -1:
    """Whether the index would be valid with its uint8 tensors as masks, which PyTorch takes."""
    shape, axis = source.shape, 0
    widths = [item.ndim if holds_bytes(item) else axes_taken(item) for item in items]
    skipped = len(shape) - sum(widths)
    for item, width in zip(items, widths):
        if holds_bytes(item) and item.shape != shape[axis:axis + width]:
            return False
        axis += skipped if item is Ellipsis else width
    return skipped >= 0


cdef int refuse_byte_masks(Tensor source, tuple items) except -1:
    for item in items:
        if holds_bytes(item):
            if fits_as_masks(source, items):
                raise ambiguous_bytes()
            break
    return 0


cdef bint could_be_a_tuple(index, int ndim) except -1:
    """PyTorch takes a list that holds tensors or sequences as an index for each axis."""
    if len(index) > ndim:
        return isinstance(index[0], Tensor)
    return any([PySequence_Check(item) for item in index])


cdef tuple resolved_picks(Tensor source, index, tuple items):
    if isinstance(index, list) and could_be_a_tuple(index, source.descriptor.ndim):
        join = "stack" if isinstance(index[0], Tensor) else "tensor"
        raise bad_index("a list of tensors or of lists could be several indices or one; write "
                        f"t[tuple(items)] to index an axis with each, or t[lmmc.{join}(items)] to "
                        "index the first axis with them all")
    items = tuple([item if is_basic(item) else resolved(item) for item in items])
    refuse_byte_masks(source, items)
    return items


cdef inline tuple resolved_items(Tensor source, index):
    cdef tuple items = <tuple>index if type(index) is tuple else (
        tuple(index) if isinstance(index, tuple) else (index,))
    for item in items:
        if not is_basic(item):
            return resolved_picks(source, index, items)
    return items


cdef object restated(const char *op, fault, Tensor source, tuple items):
    """A pick's fault, told by the axis and shape of the source rather than of its view."""
    cdef Tensor held = alias(source)
    cdef int axis = 0, skipped = count_skipped(held, items)
    cdef const lmmc_tensor_t *pick
    for item in items:
        if isinstance(item, Tensor) and not marks_of(&(<Tensor>item).descriptor) & SYMBOLIC:
            pick = &(<Tensor>item).descriptor
            if (check_mask(op, pick, &held.descriptor, axis) if pick.dtype == LMMC_BOOL
                    else check_indices(op, pick, &held.descriptor, axis, True)):
                return error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS, lmmc_last_error().decode())
        axis += skipped if item is Ellipsis else axes_taken(item)
    return fault


cdef list apply_index(Tensor result, Tensor source, tuple items):
    """Narrows `result`, a private alias of `source`. Gives what to pick from it, or None."""
    cdef lmmc_tensor_t *view = &result.descriptor
    cdef int width, skipped = count_skipped(result, items)
    cdef int axis = 0, source_axis = 0  # new axes are not in the view until the end
    cdef Py_ssize_t added = 0, covered = 0
    cdef list new_axes = None, picks = None
    for item in items:
        if type(item) is int:
            apply_int(view, axis, item, source, source_axis)
            source_axis += 1
            continue
        width = skipped if item is Ellipsis else axes_taken(item)
        if type(item) is slice:
            apply_slice(view, axis, item)
        elif item is not Ellipsis:
            if item is not None:
                picks = (picks or []) + [None] * (axis + added - covered)
                picks.append(item if width else mask_for_new_axis(item))
                covered = axis + added + max(width, 1)
            if width == 0:
                new_axes = new_axes or []
                new_axes.append(axis + added)
                added += 1
        axis, source_axis = axis + width, source_axis + width
    if new_axes is not None:  # last, so that the rank never passes the limit on the way
        for axis in new_axes:
            check(lmmc_tensor_unsqueeze(view, axis, view))
    return picks


cdef inline void *element_at(const lmmc_tensor_t *tensor, const Ints *position) except NULL:
    cdef void *element = element_or_null(tensor, position.data) if is_valid(tensor) else NULL
    if element == NULL:  # for its message
        check(lmmc_tensor_at(tensor, as_dims(position), &element))
    return element


cdef object get_item(Tensor tensor, index):
    cdef lmmc_tensor_t *source = &tensor.descriptor
    cdef Ints position
    cdef void *element
    cdef Tensor view
    cdef bint is_element = names_one_element(tensor, index, &position)
    if type(tensor) is not Tensor or (not is_element and may_override(<PyObject *>index)):
        if (found := overriders((tensor, index))) is not None:
            return overridden(Tensor.__getitem__, found, (tensor, index), {})
    if is_element:
        view, element = new_tensor(tensor), element_at(source, &position)
        set_header(&view.descriptor, element, source.storage, source.dtype, 0,
                   source.flags & ~LMMC_OWNS_DATA)
        return finish_view(view, tensor, LMMC_STATUS_OK)
    view = alias(tensor)
    if type(index) is slice and source.ndim:
        apply_slice(&view.descriptor, 0, index)
        return view
    items = resolved_items(tensor, index)
    picks = apply_index(view, tensor, items)
    if picks is None:
        return view
    try:
        return gather(view, picks)
    except IndexError as fault:
        raise restated("index", fault, tensor, items) from None


cdef Tensor parse_fill(const char *op, value, lmmc_dtype_t dtype):
    if isinstance(value, Tensor):
        if live(op, value).ndim:
            raise mismatch(f"{op.decode()}: the value must be 0-d, "
                           f"not of shape {tuple(value.shape)}")
        return value if (<Tensor>value).descriptor.dtype == dtype else copy(value, dtype, False)
    cdef Tensor number = allocate(op, dtype, lmmc_dims(NULL, 0), False)
    write_number(op, number.descriptor.data, dtype, value)
    return number


cdef Tensor parse_value(value, lmmc_dtype_t dtype):
    """A private tensor. Python's numbers are read straight into the target's dtype."""
    if is_number(value):
        return parse_fill("assign", value, dtype)
    return alias(as_values_for(value, dtype))


cdef void drop_extra_axes(lmmc_tensor_t *value, int ndim) noexcept:
    """Those in front that the target does not have, if they all have size 1."""
    if value.ndim > ndim and product(value.ndim - ndim, value.dims) == 1:
        while value.ndim > ndim:
            lmmc_tensor_select(value, 0, 0, value)


cdef int set_item(Tensor tensor, index, value) except -1:
    cdef lmmc_tensor_t *descriptor = &tensor.descriptor
    cdef Ints position
    cdef void *element
    if ((type(value) is float or type(value) is int) and not is_watched(tensor)
            and type(tensor) is Tensor and descriptor.device == LMMC_DEVICE_CPU
            and names_one_element(tensor, index, &position)):
        element = element_at(descriptor, &position)
        check(check_writable("assign", descriptor))
        write_number("assign", element, descriptor.dtype, value)
        mark_written(descriptor)
        return 0
    return set_items(tensor, index, value)


cdef int set_items(Tensor tensor, index, value) except -1:
    if (type(tensor) is not Tensor or may_override(<PyObject *>index)
            or may_override(<PyObject *>value)):
        if (found := overriders((tensor, index, value))) is not None:
            overridden(Tensor.__setitem__, found, (tensor, index, value), {})
            return 0
    cdef Tensor target = alias(tensor)
    items = resolved_items(tensor, index)
    picks = apply_index(target, tensor, items)
    cdef Tensor values = parse_value(value, target.descriptor.dtype)
    if picks is not None:
        if values.descriptor.ndim or values.descriptor.device:
            values = on_device(values, target.descriptor.device)
        try:
            return scatter("assign", target, picks, values, False)
        except IndexError as fault:
            raise restated("assign", fault, tensor, items) from None
    drop_extra_axes(&values.descriptor, target.descriptor.ndim)
    assign(target, values)
    return 0

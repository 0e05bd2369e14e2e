"""`tensor[index]`, to read and to assign: ints, slices, None and the ellipsis."""
from cpython.number cimport PyIndex_Check
from cpython.object cimport PyObject
from cpython.slice cimport PySlice_Unpack
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t

from lmmc._core.api cimport *
from lmmc._core.shape cimport check_writable, numel, set_header
from lmmc._core.storage cimport mark_written
from lmmc._tensor.arguments cimport *
from lmmc._tensor.construction cimport as_tensor
from lmmc._tensor.dispatch cimport alias, assign, finish_view
from lmmc._tensor.numbers cimport is_number, read_number, write_number
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor

import operator

from lmmc._errors import error, invalid, wrong_type


cdef extern from "Python.h":
    ctypedef struct PySliceObject:
        PyObject *start
        PyObject *stop
        PyObject *step


cdef object only_element(const char *op, Tensor tensor):
    if numel(live(op, tensor)) != 1:
        raise invalid(f"{op.decode()}: needs a tensor of one element, "
                      f"not of shape {tuple(tensor.shape)}")
    return read_number(tensor.descriptor.data, tensor.descriptor.dtype)


cdef inline bint names_one_element(Tensor tensor, index, Ints *position) noexcept:
    """Whether the index is a plain int for every axis. It runs no Python code."""
    return read_small_int_or_tuple(index, position) and position.size == tensor.descriptor.ndim


cdef int64_t parse_position(item) except? -1:
    cdef int overflow
    if type(item) is not int:
        if isinstance(item, bool) or not PyIndex_Check(item) or getattr(item, "ndim", 0):
            raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                        f"index: expected an int, a slice, None or ..., not {type(item).__name__}")
        item = operator.index(item)
    cdef int64_t position = PyLong_AsLongAndOverflow(item, &overflow)
    if overflow:
        raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS, "index: an int does not fit in 64 bits")
    return position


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
    try:
        PySlice_Unpack(item, &start, &stop, &step)
    except ValueError:
        raise invalid("slice: the step cannot be zero") from None
    except TypeError:
        raise wrong_type("slice", "bounds that are ints or None", item) from None
    return check(lmmc_tensor_slice(view, axis, start, stop, step, view))


cdef Tensor basic_view(Tensor tensor, tuple items):
    # An alias of our own, which an item's __index__ cannot change under us.
    cdef Tensor result = alias(tensor)
    cdef lmmc_tensor_t *view = &result.descriptor
    cdef int64_t position
    cdef Py_ssize_t named = 0, ellipses = 0
    for item in items:
        ellipses += item is Ellipsis
        named += item is not Ellipsis and item is not None
    if named > view.ndim or ellipses > 1:
        raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                    "index: only one ... is allowed" if ellipses > 1
                    else f"index: {named} indices are too many for shape {tuple(result.shape)}")

    cdef int axis = 0, source_axis = 0, skipped = view.ndim - named
    cdef list new_axes = None
    for item in items:
        if item is None:
            new_axes = new_axes or []
            new_axes.append(axis + len(new_axes))
        elif item is Ellipsis:
            axis, source_axis = axis + skipped, source_axis + skipped
        elif type(item) is slice:
            apply_slice(view, axis, item)
            axis, source_axis = axis + 1, source_axis + 1
        else:
            position = parse_position(item)
            if lmmc_tensor_select(view, axis, position, view):
                raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                            f"index: {position} is out of bounds for axis {source_axis} "
                            f"of shape {tuple(tensor.shape)}")
            source_axis += 1
    if new_axes is not None:  # last, so that the rank never passes the limit on the way
        for axis in new_axes:
            check(lmmc_tensor_unsqueeze(view, axis, view))
    return result


cdef Tensor get_item(Tensor tensor, index):
    cdef lmmc_tensor_t *source = &tensor.descriptor
    cdef Ints position
    cdef void *element
    cdef Tensor view
    if type(index) is slice and source.ndim:
        view = alias(tensor)
        apply_slice(&view.descriptor, 0, index)
        return view
    if not names_one_element(tensor, index, &position):
        return basic_view(tensor, tuple(index) if isinstance(index, tuple) else (index,))
    view = new_tensor(tensor)
    check(lmmc_tensor_at(source, as_dims(&position), &element))
    set_header(&view.descriptor, element, source.storage, source.dtype, 0,
               source.flags & ~LMMC_OWNS_DATA)
    return finish_view(view, tensor, LMMC_STATUS_OK)


cdef Tensor without_extra_axes(Tensor value, int ndim):
    """Drops leading axes of size 1 that the target does not have."""
    if value.descriptor.ndim > ndim:
        value = alias(value)
        while value.descriptor.ndim > ndim and value.descriptor.dims[0] == 1:
            lmmc_tensor_select(&value.descriptor, 0, 0, &value.descriptor)
    return value


cdef int set_item(Tensor tensor, index, value) except -1:
    cdef lmmc_tensor_t *descriptor = &tensor.descriptor
    cdef Ints position
    cdef void *element
    if (type(value) is float or type(value) is int) and names_one_element(tensor, index, &position):
        check(lmmc_tensor_at(descriptor, as_dims(&position), &element)
              or check_writable("assign", descriptor))
        write_number("assign", element, descriptor.dtype, value)
        mark_written(descriptor)
        return 0
    cdef Tensor target = get_item(tensor, index)
    if not isinstance(value, Tensor) and not is_number(value):
        value = as_tensor(value, target.descriptor.dtype if isinstance(value, (list, tuple))
                          else LMMC_DTYPE_NONE)
    if isinstance(value, Tensor):
        value = without_extra_axes(value, target.descriptor.ndim)
    assign(target, value)
    return 0

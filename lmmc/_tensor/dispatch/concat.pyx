"""The dispatch point of the ops that no Call describes, for their many inputs or unknown shape."""
from cpython.mem cimport PyMem_Free, PyMem_Malloc

from lmmc._core.api cimport *
from lmmc._core.execution.concat cimport execute_join, execute_join_into
from lmmc._core.ops.concat cimport Join, infer_join, start_join
from lmmc._core.tensor.shape cimport has_shape, numel
from lmmc._tensor.dispatch.calls cimport GIL_FREE_WORK, alias, allocate_for, allocate_like
from lmmc._tensor.dispatch.overriding cimport more_derived
from lmmc._tensor.dispatch.watching cimport (
    Watcher, check_readable, is_watched, marks_of, tracing_threads, watcher_for,
)
from lmmc._tensor.layouts cimport ROW_MAJOR, describe_layout
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor, take_over

from lmmc._errors import error, wrong_type


cdef enum:
    # Fewer elements than this are copied sooner than their tensor could be held against threads.
    SMALL_INPUT = 1024


cdef const lmmc_tensor_t **room_to_list(const char *op, tuple tensors) except NULL:
    cdef void *room = PyMem_Malloc(len(tensors) * sizeof(void *))
    if room == NULL:
        raise error(LMMC_STATUS_ALLOCATION_FAILED, f"{op.decode()}: no memory to list the tensors")
    return <const lmmc_tensor_t **>room


cdef int describe_join(Join *call, const char *op, tuple tensors, const lmmc_tensor_t **inputs,
                       int64_t axis, bint stacks) except -1:
    cdef Py_ssize_t i
    for i in range(len(tensors)):
        inputs[i] = &(<Tensor>tensors[i]).descriptor
    start_join(call, op, inputs, len(tensors), axis, stacks)
    return check(infer_join(call))


cdef Tensor join_tuple(const char *op, tuple tensors, const lmmc_tensor_t **inputs, int64_t axis,
                       bint stacks, Tensor result, bint is_new):
    cdef Join call
    cdef lmmc_status_t status
    cdef Tensor target
    describe_join(&call, op, tensors, inputs, axis, stacks)
    if not is_new and numel(live(op, result)) == 0 and not has_shape(&result.descriptor, call.ndim,
                                                                     call.dims):
        target = allocate_for(op, result, lmmc_dims(call.dims, call.ndim))
        take_over(result, join_tuple(op, tensors, inputs, axis, stacks, target, False))
    elif call.work < max(GIL_FREE_WORK, SMALL_INPUT * call.count) and not call.device:
        check(execute_join(&call, &result.descriptor) if is_new
              else execute_join_into(&call, &result.descriptor))
    else:  # private aliases, since other threads may now destroy a tensor
        target = result if is_new else alias(result)
        tensors = tuple([alias(tensor) for tensor in tensors])
        describe_join(&call, op, tensors, inputs, axis, stacks)
        with nogil:
            status = (execute_join(&call, &target.descriptor) if is_new
                      else execute_join_into(&call, &target.descriptor))
        check(status)
    return result


cdef Tensor join(const char *op, tensors, int64_t axis, bint stacks, Tensor out):
    if not isinstance(tensors, (list, tuple)):
        raise wrong_type(op.decode(), "a list or tuple of tensors", tensors)
    cdef tuple items = tuple(tensors)
    cdef int marks = 0 if out is None else marks_of(&out.descriptor)
    like = None
    for item in items:
        if type(item) is not Tensor:
            if not isinstance(item, Tensor):
                raise wrong_type(op.decode(), "only tensors to join", item)
            like = more_derived(like, item)
        marks |= marks_of(&(<Tensor>item).descriptor)
    cdef Watcher watcher = watcher_for(op, marks) if marks | tracing_threads else None
    if watcher is None:
        return perform_join(op, items, axis, stacks, like, out)
    return watcher.join(op, items, axis, stacks, like, out)


cdef Tensor perform_join(const char *op, tuple tensors, int64_t axis, bint stacks, like,
                         Tensor out):
    cdef const lmmc_tensor_t **inputs = room_to_list(op, tensors)
    try:
        return join_tuple(op, tensors, inputs, axis, stacks,
                          new_tensor(like) if out is None else out, out is None)
    finally:
        PyMem_Free(inputs)


cdef int describe_joined(const char *op, tuple tensors, int64_t axis, bint stacks,
                         lmmc_tensor_t *layout) except -1:
    cdef Join call
    cdef const lmmc_tensor_t **inputs = room_to_list(op, tensors)
    try:
        describe_join(&call, op, tensors, inputs, axis, stacks)
    finally:
        PyMem_Free(inputs)
    return describe_layout(op, layout, call.dtype, lmmc_dims(call.dims, call.ndim), ROW_MAJOR)


cdef Tensor find_nonzero(Tensor x):
    cdef Tensor held, result = new_tensor(x)
    cdef lmmc_status_t status
    if is_watched(x):
        check_readable("nonzero", x, False)
    if numel(live("nonzero", x)) < GIL_FREE_WORK and not x.descriptor.device:
        status = lmmc_nonzero(&x.descriptor, &result.descriptor)
    else:
        held = alias(x)
        with nogil:
            status = lmmc_nonzero(&held.descriptor, &result.descriptor)
    check(status)
    if tracing_threads:  # a trace must see its constants allocated, or it takes them as captured
        held, result = result, allocate_like(result, x.descriptor.device, LMMC_DTYPE_NONE, True)
        check(lmmc_tensor_copy(&held.descriptor, &result.descriptor))
    return result

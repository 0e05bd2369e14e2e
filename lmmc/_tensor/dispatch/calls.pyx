"""The dispatch point: every op passes `dispatch`, every pick `select`, every view `finish_view`."""
from cpython.object cimport PyObject

from lmmc._core.api cimport *
from lmmc._core.execution.advanced_index cimport execute_gather, execute_scatter
from lmmc._core.execution.calls cimport allocate_result, execute, execute_into
from lmmc._core.ops.advanced_index cimport infer_selection
from lmmc._core.ops.call cimport MAX_INPUTS, MAX_RESULTS, Call, Number
from lmmc._core.ops.facts cimport (
    FAMILY_ELEMENTWISE, FAMILY_REDUCTION, FAMILY_SCAN, OPS, RULE_FLOAT, RULE_INDEX, RULE_SELECT,
)
from lmmc._core.ops.infer cimport infer
from lmmc._core.ops.selection cimport Selection
from lmmc._core.tensor.dtypes cimport KIND_FLOAT, kind_of, size_of
from lmmc._core.tensor.lifetime cimport allocate_on as allocate_descriptor
from lmmc._core.tensor.shape cimport axes_to_mask, has_shape, move_descriptor, numel, set_header
from lmmc._core.tensor.storage cimport Storage
from lmmc._runtime.builtins cimport counter_add
from lmmc._tensor.arguments cimport Ints, as_dims, is_small_int, parse_ints
from lmmc._tensor.construction cimport as_tensor
from lmmc._tensor.dispatch.modes cimport chosen_float, default_complex
from lmmc._tensor.dispatch.overriding cimport more_derived
from lmmc._tensor.dispatch.watching cimport (
    DIFFERENTIATED, Watcher, check_readable, differentiator, is_watched, marks_of, watcher_for,
)
from lmmc._tensor.numbers cimport is_ndarray, is_number, parse_number
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor, take_over

import sys

from lmmc._errors import error, own_arithmetic, wrong_type


cdef lmmc_status_t execute_on_copies(Call *call, lmmc_tensor_t *out, bint is_new) noexcept:
    """Of the descriptors, since other threads may destroy a tensor meanwhile.

    The CPU gives up the GIL. A GPU only queues the work, but runs Python to do so.
    """
    cdef lmmc_tensor_t held[MAX_INPUTS + 1]
    cdef lmmc_status_t status
    cdef int i, arity = OPS[<int>call.op].arity, count = arity + (not is_new)
    for i in range(count):
        lmmc_tensor_alias(call.inputs[i] if i < arity else out, &held[i])
        if held[i].storage != NULL:
            lmmc_tensor_retain(&held[i])
    for i in range(arity):
        call.inputs[i] = &held[i]
    if call.device or not is_new and out.device:
        status = execute(call, out) if is_new else execute_into(call, &held[arity])
    else:
        with nogil:
            status = execute(call, out) if is_new else execute_into(call, &held[arity])
    for i in range(count):
        lmmc_tensor_destroy(&held[i])
    return status


cdef int apply_default_dtype(Call *call) except -1:
    """The engine gives float32 where no tensor has a float dtype to pass on."""
    cdef int i
    if (call.requested or call.result_dtype not in (LMMC_FLOAT32, LMMC_COMPLEX64)
            or OPS[<int>call.op].family not in (FAMILY_ELEMENTWISE, FAMILY_REDUCTION, FAMILY_SCAN)):
        return 0
    for i in range(OPS[<int>call.op].arity):
        if not call.numbers >> i & 1 and kind_of(call.inputs[i].dtype) >= KIND_FLOAT:
            return 0
    call.requested = chosen_float if call.result_dtype == LMMC_FLOAT32 else default_complex()
    return check(infer(call))


cdef inline object route(Call *call, like, Tensor out):
    cdef int i, marks = 0
    cdef Watcher watcher
    check(infer(call))
    if out is not None:
        marks = marks_of(live(OPS[<int>call.op].name, out))
        if numel(&out.descriptor) == 0 and is_placeholder(call, &out.descriptor):
            return resize_and_dispatch(call, out)
    for i in range(OPS[<int>call.op].arity):
        marks |= marks_of(call.inputs[i])
    if marks | tracing_threads | <int>chosen_float:
        if chosen_float:
            apply_default_dtype(call)
        watcher = watcher_for(OPS[<int>call.op].name, marks)
        if watcher is not None:
            return watcher.call(call, like, out)
    return perform(call, like, out)


cdef Tensor dispatch(Call *call, like, Tensor out):
    return <Tensor>route(call, like, out)


cdef tuple dispatch_for_both(Call *call, like):
    call.result_count = 2
    return route(call, like, None)


cdef inline int execute_anew(Call *call, lmmc_tensor_t *out) except -1:
    return check(execute_on_copies(call, out, True) if call.work >= GIL_FREE_WORK or call.device
                 else execute(call, out))


cdef tuple perform_for_both(Call *call, like):
    cdef Tensor first = new_tensor(like), second = new_tensor(like)
    cdef lmmc_tensor_t results[MAX_RESULTS]
    execute_anew(call, results)
    move_descriptor(&first.descriptor, &results[0])
    move_descriptor(&second.descriptor, &results[1])
    return first, second


cdef object perform(Call *call, like, Tensor out):
    if call.result_count > 1:
        return perform_for_both(call, like)
    if out is None:
        out = new_tensor(like)
        execute_anew(call, &out.descriptor)
    elif (max(call.work, numel(&out.descriptor)) >= GIL_FREE_WORK
          or call.device | out.descriptor.device):
        check(execute_on_copies(call, &out.descriptor, False))
    else:
        check(execute_into(call, &out.descriptor))
    return out


cdef bint is_placeholder(const Call *call, const lmmc_tensor_t *out) noexcept:
    """As in PyTorch, an empty `out=` takes the result's shape. An in-place target never does."""
    return (call.op != LMMC_OP_COPY and out != call.inputs[0] and out != call.inputs[1]
            and not has_shape(out, call.ndim, call.dims))


cdef Tensor resize_and_dispatch(Call *call, Tensor out):
    cdef Tensor resized = allocate_for(OPS[<int>call.op].name, out, lmmc_dims(call.dims, call.ndim))
    take_over(out, dispatch(call, None, resized))
    return out


cdef int bind_number(Call *call, int position, value, Number *number,
                     lmmc_dtype_t target) except -1:
    cdef lmmc_dtype_t dtype = parse_number(OPS[<int>call.op].name, value, &number.value, target)
    set_header(&number.descriptor, &number.value, NULL, dtype, 0, LMMC_READONLY)
    call.inputs[position] = &number.descriptor
    call.numbers |= 1u << position
    return 0


cdef int widen_as_numpy(list operands, int first, int end, bint gives_floats) except -1:
    """Converts the integers that will become floats to the floats that NumPy would take."""
    cdef lmmc_dtype_t dtype
    cdef list places = [i for i in range(first, end) if isinstance(operands[i], Tensor)]
    cdef list integers = [i for i in places
                          if kind_of((<Tensor>operands[i]).descriptor.dtype) < KIND_FLOAT]
    cdef bint has_floats = len(integers) < len(places)
    for i in integers:
        dtype = (<Tensor>operands[i]).descriptor.dtype
        if has_floats and size_of(dtype) == 2:
            operands[i] = copy(operands[i], LMMC_FLOAT32, True)
        elif size_of(dtype) > 2 if has_floats else gives_floats:
            operands[i] = copy(operands[i], LMMC_FLOAT64, True)
    return 0


cdef int take_arrays(lmmc_op_t op, list operands) except -1:
    """Puts a Tensor in place of each ndarray. Their values promote as they would in NumPy."""
    ndarray = sys.modules["numpy"].ndarray
    cdef int i, first = OPS[<int>op].rule == RULE_SELECT
    cdef int end = len(operands) - OPS[<int>op].parameters
    cdef bint promotes = False
    for i in range(len(operands)):
        operand = operands[i]
        if isinstance(operand, ndarray):
            if type(operand).__array_ufunc__ is not ndarray.__array_ufunc__:
                raise own_arithmetic(OPS[<int>op].name.decode(), operand)
            operands[i] = as_tensor(operand, LMMC_DTYPE_NONE)
            promotes |= first <= i < end
    if promotes and op != LMMC_OP_LDEXP:  # whose exponent has no say in the dtype
        widen_as_numpy(operands, first, end, OPS[<int>op].rule == RULE_FLOAT)
    return 0


cdef Tensor dispatch_mixed(lmmc_op_t op, list operands, Tensor out):
    """For operands that are not all plain Tensors."""
    cdef Call call
    start(&call, op)
    return dispatch_with(&call, operands, out)


cdef Tensor dispatch_with(Call *call, list operands, Tensor out):
    cdef lmmc_op_t op = call.op
    cdef Number numbers[MAX_INPUTS]
    cdef lmmc_dtype_t target = LMMC_FLOAT64 if OPS[<int>op].rule == RULE_FLOAT else LMMC_INT64
    cdef int i
    like = None
    for i in range(len(operands)):
        operand = operands[i]
        if not isinstance(operand, Tensor):
            if is_number(operand):
                continue
            if not is_ndarray(operand):
                raise wrong_type(OPS[<int>op].name.decode(), "a Tensor or a number", operand)
            take_arrays(op, operands)
            return dispatch_with(call, operands, out)
        call.inputs[i] = &(<Tensor>operand).descriptor
        if kind_of(call.inputs[i].dtype) >= KIND_FLOAT:
            target = LMMC_FLOAT64
        like = more_derived(like, operand)
    for i in range(len(operands)):
        if not isinstance(operands[i], Tensor):
            bind_number(call, i, operands[i], &numbers[i], target)
    return dispatch(call, like, out)


cdef Tensor unary(lmmc_op_t op, x, Tensor out):
    cdef Call call
    if type(x) is not Tensor:
        return dispatch_mixed(op, [x], out)
    start(&call, op)
    call.inputs[0] = &(<Tensor>x).descriptor
    return dispatch(&call, x, out)


cdef Tensor binary(lmmc_op_t op, a, b, Tensor out):
    cdef Call call
    cdef Number number
    cdef bint position
    start(&call, op)
    if type(a) is not Tensor or type(b) is not Tensor:
        position = type(a) is Tensor  # of the number, in the commonest mixtures, which need no list
        tensor, value = a if position else b, b if position else a
        if type(tensor) is not Tensor or not (type(value) is float
                                              or is_small_int(<PyObject *>value)):
            return dispatch_mixed(op, [a, b], out)
        call.inputs[not position] = &(<Tensor>tensor).descriptor
        bind_number(&call, position, value, &number, LMMC_FLOAT64)
        return dispatch(&call, tensor, out)
    call.inputs[0], call.inputs[1] = &(<Tensor>a).descriptor, &(<Tensor>b).descriptor
    return dispatch(&call, a, out)


cdef Tensor ternary(lmmc_op_t op, a, b, c, Tensor out):
    return dispatch_mixed(op, [a, b, c], out)


cdef Tensor reduce_with(lmmc_op_t op, Tensor x, double parameter, axes, bint keepdim,
                        lmmc_dtype_t dtype, Tensor out):
    cdef const char *name = OPS[<int>op].name
    cdef Call call
    cdef Ints listed
    listed.size = 0
    if axes is not None:
        parse_ints(name, axes, &listed)
    start(&call, op)
    call.inputs[0], call.requested, call.attrs.reduction.keepdim = live(name, x), dtype, keepdim
    call.attrs.reduction.correction = call.attrs.reduction.order = parameter  # the op takes one
    if out is not None and OPS[<int>op].rule == RULE_INDEX and live(name, out).dtype != LMMC_INT64:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,  # a narrower one would wrap the index
                    f"{name.decode()}: an output must be lmmc.int64, not {out.dtype}")
    check(axes_to_mask(name, as_dims(&listed), x.descriptor.ndim, &call.attrs.reduction.axes))
    return dispatch(&call, x, out)


cdef inline void start_copy(Call *call, Tensor x, lmmc_dtype_t dtype, bint keeps_order) noexcept:
    start(call, LMMC_OP_COPY)
    call.inputs[0], call.requested, call.keeps_order = &x.descriptor, dtype, keeps_order


cdef Tensor copy(Tensor x, lmmc_dtype_t dtype, bint keeps_order):
    cdef Call call
    start_copy(&call, x, dtype, keeps_order)
    return dispatch(&call, x, None)


cdef Tensor assign(Tensor target, value):
    """Writes a Tensor or a number into `target`, broadcast and converted."""
    cdef Call call
    cdef Number number
    start(&call, LMMC_OP_COPY)
    if isinstance(value, Tensor):
        call.inputs[0] = &(<Tensor>value).descriptor
    else:
        call.requested = live("fill", target).dtype
        bind_number(&call, 0, value, &number, call.requested)
    return dispatch(&call, None, target)


cdef int select(const char *op, Tensor x, list picks, Selection *selection) except -1:
    cdef const lmmc_tensor_t *indices[LMMC_MAX_RANK]
    cdef int i
    for i in range(len(picks)):
        indices[i] = NULL if picks[i] is None else &(<Tensor>picks[i]).descriptor
    return check(infer_selection(op, &x.descriptor, indices, len(picks), selection))


cdef Watcher watcher_of_picks(const char *op, int marks, list picks):
    for pick in picks:
        if pick is not None:
            marks |= marks_of(&(<Tensor>pick).descriptor)
    return watcher_for(op, marks) if marks | tracing_threads else None


cdef Tensor gather(Tensor x, list picks):
    cdef Watcher watcher = watcher_of_picks("index", marks_of(&x.descriptor), picks)
    return perform_gather(x, picks) if watcher is None else watcher.gather(x, picks)


cdef Tensor perform_gather(Tensor x, list picks):
    cdef Tensor result = new_tensor(x)
    cdef Selection selection
    cdef lmmc_status_t status
    select("index", x, picks, &selection)
    if selection.work < GIL_FREE_WORK:
        status = execute_gather(&selection, &result.descriptor)
    else:
        with nogil:
            status = execute_gather(&selection, &result.descriptor)
    check(status)
    return result


cdef int scatter(const char *op, Tensor target, list picks, Tensor values,
                 bint accumulates) except -1:
    cdef Watcher watcher = watcher_of_picks(
        op, marks_of(&target.descriptor) | marks_of(&values.descriptor), picks)
    if watcher is None:
        return perform_scatter(op, target, picks, values, accumulates)
    return watcher.scatter(op, target, picks, values, accumulates)


cdef int perform_scatter(const char *op, Tensor target, list picks, Tensor values,
                         bint accumulates) except -1:
    cdef Selection selection
    cdef lmmc_status_t status
    select(op, target, picks, &selection)
    selection.accumulates = accumulates
    if selection.work < GIL_FREE_WORK:
        status = execute_scatter(&selection, &values.descriptor)
    else:
        with nogil:
            status = execute_scatter(&selection, &values.descriptor)
    return check(status)


cdef Tensor allocate_on(const char *op, lmmc_device_t device, lmmc_dtype_t dtype, lmmc_dims_t dims,
                        bint zeroed):
    cdef Tensor result = new_tensor(None)
    check(allocate_descriptor(op, device, dtype, dims, zeroed, &result.descriptor))
    return finish_allocating(result)


cdef Tensor allocate_for(const char *op, Tensor out, lmmc_dims_t dims):
    if marks_of(&out.descriptor) & DIFFERENTIATED and out.requires_grad:
        raise error(LMMC_STATUS_INVALID_ARGUMENT,
                    f"{op.decode()}: an output that requires grad cannot be resized")
    return allocate_on(op, out.descriptor.device, out.descriptor.dtype, dims, False)


cdef Tensor allocate_like(Tensor x, lmmc_device_t device, lmmc_dtype_t dtype, bint keeps_order):
    cdef Tensor result = new_tensor(x)
    cdef Call call
    start_copy(&call, x, dtype, keeps_order)
    check(infer(&call))
    call.device = device
    check(allocate_result(&call, &result.descriptor))
    return finish_allocating(result)


cdef Tensor on_device(Tensor x, lmmc_device_t device):
    if x.descriptor.device == device:
        return x
    return assign(allocate_like(x, device, LMMC_DTYPE_NONE, True), x)


cdef Tensor fetch(const char *op, Tensor x):
    cdef Tensor held = new_tensor(None), result = new_tensor(None)
    if is_watched(x):
        check_readable(op, x, False)
    check(lmmc_tensor_alias(&x.descriptor, &held.descriptor) or lmmc_tensor_retain(&held.descriptor)
          or allocate_descriptor(op, LMMC_DEVICE_CPU, held.descriptor.dtype,
                                 lmmc_tensor_shape(&held.descriptor), False, &result.descriptor)
          or lmmc_tensor_copy(&held.descriptor, &result.descriptor))
    return result


cdef Tensor finish_view(Tensor view, Tensor source, lmmc_status_t status):
    check(status)
    if view.descriptor.storage == NULL or view.descriptor.flags & LMMC_OWNS_DATA:
        check(lmmc_tensor_retain(&view.descriptor))
    else:  # the same, without a call
        counter_add(&(<Storage *>view.descriptor.storage).count, 1)
        view.descriptor.flags |= LMMC_OWNS_DATA
    view._base = source if source._base is None else source._base
    view.root = source if source.root is None else source.root
    view.borrows = True
    if marks_of(&view.descriptor) & DIFFERENTIATED:
        differentiator.viewed(view, source)
    if tracing_threads and thread_tracer() is not None:
        thread_tracer().viewed(view, source)
    return view


cdef Tensor alias(Tensor source):
    cdef Tensor view = new_tensor(source)
    move_descriptor(&view.descriptor, live("alias", source))
    view.descriptor.flags &= ~LMMC_OWNS_DATA
    return finish_view(view, source, LMMC_STATUS_OK)


cdef Tensor view_with(ListView function, Tensor source, lmmc_dims_t items):
    cdef Tensor view = new_tensor(source)
    return finish_view(view, source, function(&source.descriptor, items, &view.descriptor))

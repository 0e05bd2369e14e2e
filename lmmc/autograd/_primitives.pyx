"""Recording a primitive, and saving what its rule names."""
cimport cython

from lmmc._core.ops.call cimport MAX_OPTIONS
from lmmc._cpu.kernels cimport OP_COUNT, OPS
from lmmc._core.types cimport LMMC_MAX_RANK, LMMC_OP_COPY, LMMC_OP_DIV, LMMC_OP_MUL
from lmmc._tensor.arguments cimport to_tuple
from lmmc._tensor.dispatch.calls cimport perform
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.numbers cimport read_number
from lmmc._tensor.tensor cimport tensor_with
from lmmc._tensor.dispatch.watching cimport changes_to_inputs, check_unchanged, differentiator
from lmmc.autograd._history cimport check_write, node_of, record_write, set_history
from lmmc.autograd._nodes cimport Flow, Node, Sweep, describe, is_differentiable, started
from lmmc.autograd._operations cimport LETTERS, Recipe, Ruled, recipe_for

from lmmc._ops._framework.outputs import write_back
from lmmc._tensor.attributes import Size


cdef enum:
    OPERAND, SHAPE, DTYPE, AXIS, COUNT, PARAMETER, KEEPDIM, AXES, OPTIONS, RESULT


cdef list NAMES = [OPS[op].name.decode() if OPS[op].name != NULL else "" for op in range(OP_COUNT)]
# For each parameter that a partial may have: what it is, and of which operand.
cdef dict SOURCES = {
    "axis": (AXIS, 0), "count": (COUNT, 0), "parameter": (PARAMETER, 0), "keepdim": (KEEPDIM, 0),
    "axes": (AXES, 0), "options": (OPTIONS, 0), "result": (RESULT, 0),
} | {letter + suffix: (kind, "abcd".index(letter)) for letter in "abcd"
     for suffix, kind in (("", OPERAND), ("_shape", SHAPE), ("_dtype", DTYPE))}


@cython.final
@cython.auto_pickle(False)
cdef class Copy(Node):
    """The sweep undoes the broadcast and the conversion, as it does for every op."""

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        return sweep.give(self.inputs[0], flow.total) if sweep.wants(self.inputs[0]) else 0


cdef object read_call(const Call *call, int kind, int operand):
    if kind == OPERAND:
        return read_number(call.inputs[operand].data, call.inputs[operand].dtype)
    if kind == SHAPE:
        return Size(to_tuple(call.inputs[operand].dims, call.inputs[operand].ndim))
    if kind == DTYPE:
        return dtype_object(call.inputs[operand].dtype)
    if kind == AXIS:
        return call.axis
    if kind == COUNT:
        return call.count
    if kind == PARAMETER:
        return call.parameter
    if kind == KEEPDIM:
        return call.keepdim
    if kind == AXES:
        return tuple([axis for axis in range(LMMC_MAX_RANK) if call.axes >> axis & 1])
    return to_tuple(call.options, MAX_OPTIONS) if kind == OPTIONS else None


cdef Ruled ruled_node(const Call *call, Recipe recipe, tuple inputs, Tensor out):
    """With everything saved but the result, for which `saved` may hold a place."""
    cdef Ruled node = started(Ruled.__new__(Ruled), recipe.op, inputs)
    cdef int i, kind, operand
    cdef tuple source
    node.recipe, node.operands, node.saved = recipe, LETTERS, {}
    for i in range(len(inputs)):
        for name in () if inputs[i] is None else recipe.parameters_for(LETTERS[i]):
            if name in node.saved or (source := SOURCES.get(name)) is None:
                continue
            kind, operand = source
            if operand >= len(inputs):
                raise KeyError(f"{recipe.op} has no operand {name}")
            if kind == OPERAND and not call.numbers >> operand & 1:
                node.saved[name] = node.save(tensor_with(call.inputs[operand]), inputs[operand],
                                             () if out is None else (out,))
            else:
                node.saved[name] = read_call(call, kind, operand)
    # PyTorch saves a factor as a tensor even if it is a number, and so refuses a second backward.
    node.holds_tensors |= call.op == LMMC_OP_MUL or call.op == LMMC_OP_DIV
    return node


cdef tuple nodes_of_inputs(const Call *call):
    """None if no input needs a gradient."""
    cdef int i
    cdef list nodes = None
    cdef Node node
    for i in range(OPS[<int>call.op].arity):
        node = None if call.numbers >> i & 1 else node_of(tensor_with(call.inputs[i]))
        if node is not None:
            nodes = nodes or [None] * OPS[<int>call.op].arity
            nodes[i] = node
    return None if nodes is None else tuple(nodes)


cdef Tensor record_unchanged(Call *call, unsigned int changes, like, Tensor out):
    cdef str op = NAMES[<int>call.op]
    cdef tuple inputs = nodes_of_inputs(call) if is_differentiable(call.result_dtype) else None
    cdef Recipe recipe = None
    cdef Node node = None
    if inputs is not None and call.op != LMMC_OP_COPY:
        recipe = recipe_for(op)
        inputs = None if recipe.is_constant else inputs
    if not (inputs is not None if out is None else check_write(op, out, inputs is not None)):
        check_unchanged(call, changes)
        return perform(call, like, out)
    if inputs is not None and recipe is None:
        node = started(Copy.__new__(Copy), op, inputs)
    elif inputs is not None:
        if out is not None and out.descriptor.dtype != call.result_dtype:
            return write_back(op, out, record_unchanged(call, changes, like, None))
        node = ruled_node(call, recipe, inputs, out)
    cdef bint is_update = (out is not None and inputs is not None and inputs[0] is not None
                           and inputs[0] is node_of(out))
    check_unchanged(call, changes)
    cdef Tensor result = perform(call, like, out)
    if node is not None:
        describe(node, &result.descriptor)
    if type(node) is Ruled and "result" in (<Ruled>node).saved:
        (<Ruled>node).saved["result"] = (<Ruled>node).save_result(result, 0)
    if out is None:
        set_history(result, node)
    else:
        record_write(out, node, is_update)
    return result


cdef Tensor record_call(Call *call, like, Tensor out):
    cdef unsigned int changes = changes_to_inputs(call)
    with cython.critical_section(differentiator):
        return record_unchanged(call, changes, like, out)

"""Recording a primitive, and saving what its rule names."""
cimport cython

from lmmc._core.ops.facts cimport OP_COUNT, OPS
from lmmc._core.types cimport LMMC_OP_COPY, LMMC_OP_DIV, LMMC_OP_MUL, lmmc_tensor_t
from lmmc._tensor.arguments cimport to_tuple
from lmmc._tensor.dispatch.attributes cimport attributes_of
from lmmc._tensor.dispatch.engine cimport below_gradients
from lmmc._tensor.dispatch.watching cimport changes_to_inputs, check_unchanged, differentiator
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.numbers cimport read_number
from lmmc._tensor.tensor cimport tensor_with
from lmmc.autograd._history cimport check_write, node_of, record_write, set_history
from lmmc.autograd._nodes cimport Flow, Node, Sweep, describe, is_differentiable, started
from lmmc.autograd._operations cimport LETTERS, Recipe, Ruled, recipe_for

from lmmc._ops._framework.outputs import write_back
from lmmc._tensor.attributes import Size


cdef enum:
    OPERAND, SHAPE, DTYPE


cdef list NAMES = [OPS[op].name.decode() if op else "" for op in range(OP_COUNT)]
cdef list RESULTS = [dict.fromkeys(OPS[op].results.decode().split() if op else ())
                     for op in range(OP_COUNT)]
# For each parameter that is about an operand: what it is, and of which.
cdef dict SOURCES = {letter + suffix: (kind, "abcd".index(letter)) for letter in "abcd"
                     for suffix, kind in (("", OPERAND), ("_shape", SHAPE), ("_dtype", DTYPE))}


@cython.final
@cython.auto_pickle(False)
cdef class Copy(Node):
    """The sweep undoes the broadcast and the conversion, as it does for every op."""

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        return sweep.give(self.inputs[0], flow.total) if sweep.wants(self.inputs[0]) else 0


cdef object read_operand(const lmmc_tensor_t *operand, int kind):
    if kind == SHAPE:
        return Size(to_tuple(operand.dims, operand.ndim))
    return dtype_object(operand.dtype) if kind == DTYPE else read_number(operand.data,
                                                                         operand.dtype)


cdef Ruled ruled_node(const Call *call, Recipe recipe, tuple inputs, Tensor out):
    """With everything saved but the results, for which `saved` may hold places."""
    cdef Ruled node = started(Ruled.__new__(Ruled), recipe.op, inputs)
    cdef int i, kind, operand
    cdef tuple source
    cdef str name
    cdef dict attributes = None
    node.recipe, node.operands, node.saved = recipe, LETTERS, {}
    for i in range(len(inputs)):
        for name in () if inputs[i] is None else recipe.parameters_for(LETTERS[i]):
            if name == "grad" or name == "needs" or name in node.saved:
                continue
            if (source := SOURCES.get(name)) is not None:
                kind, operand = source
                if operand >= len(inputs):
                    raise KeyError(f"{recipe.op} has no operand {name}")
                if kind == OPERAND and not call.numbers >> operand & 1:
                    node.saved[name] = node.save(tensor_with(call.inputs[operand]), inputs[operand],
                                                 () if out is None else (out,))
                else:
                    node.saved[name] = read_operand(call.inputs[operand], kind)
            elif name in <dict>RESULTS[<int>call.op]:
                node.saved[name] = None
            else:
                attributes = attributes or attributes_of(call)
                node.saved[name] = attributes if name == "attributes" else attributes[name]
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


cdef object record_both(Call *call, Ruled node, like):
    """Only one of an op's results has a gradient. The other is its indices, or is for its rule."""
    cdef bint wants_both = call.result_count > 1
    cdef int i, differentiable = not is_differentiable(call.result_dtype)
    call.result_count = 2
    cdef tuple results = below_gradients().call(call, like, None)
    for i, name in enumerate(RESULTS[<int>call.op]):
        if name in node.saved:
            node.saved[name] = node.save_result(results[i], 0 if i == differentiable else -1)
    describe(node, &(<Tensor>results[differentiable]).descriptor)
    set_history(results[differentiable], node)
    return results if wants_both else results[0]


cdef object record_unchanged(Call *call, unsigned int changes, like, Tensor out):
    cdef str op = NAMES[<int>call.op]
    cdef bint has_gradient = is_differentiable(call.result_dtype) or call.result_count > 1
    cdef tuple inputs = nodes_of_inputs(call) if has_gradient else None
    cdef Recipe recipe = None
    cdef Node node = None
    if inputs is not None and call.op != LMMC_OP_COPY:
        recipe = recipe_for(op)
        inputs = None if recipe.is_constant else inputs
    if not (inputs is not None if out is None else check_write(op, out, inputs is not None)):
        check_unchanged(call, changes)
        return below_gradients().call(call, like, out)
    cdef bint has_extra = len(<dict>RESULTS[<int>call.op]) > 1
    if inputs is not None and recipe is None:
        node = started(Copy.__new__(Copy), op, inputs)
    elif inputs is not None:
        if out is not None and (has_extra or out.descriptor.dtype != call.result_dtype):
            return write_back(op, out, record_unchanged(call, changes, like, None))
        node = ruled_node(call, recipe, inputs, out)
    cdef bint is_update = (out is not None and inputs is not None and inputs[0] is not None
                           and inputs[0] is node_of(out))
    check_unchanged(call, changes)
    if has_extra and node is not None:
        return record_both(call, node, like)
    cdef Tensor result = below_gradients().call(call, like, out)
    if node is not None:
        describe(node, &result.descriptor)
    if type(node) is Ruled and "result" in (<Ruled>node).saved:
        (<Ruled>node).saved["result"] = (<Ruled>node).save_result(result, 0)
    if out is None:
        set_history(result, node)
    else:
        record_write(out, node, is_update)
    return result


cdef object record_call(Call *call, like, Tensor out):
    cdef unsigned int changes = changes_to_inputs(call)
    with cython.critical_section(differentiator):
        return record_unchanged(call, changes, like, out)

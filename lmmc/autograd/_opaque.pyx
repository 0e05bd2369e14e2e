"""Recording the ops that run as one step, with gradients off: ours, and a user's Function."""
cimport cython

from lmmc._core.types cimport LMMC_DTYPE_NONE
from lmmc._ops.gradients cimport detached
from lmmc._tensor.dispatch.calls cimport assign, copy
from lmmc._tensor.dispatch.engine cimport below_gradients
from lmmc._tensor.dispatch.modes cimport NO_GRAD, is_recording, set_thread_mode
from lmmc._tensor.dispatch.watching cimport DIFFERENTIATED, differentiator, marks_of, thread_tracer
from lmmc._tensor.layouts cimport is_nested
from lmmc._tensor.tensor cimport Tensor, new_tensor_of, take_over_privately
from lmmc.autograd._history cimport check_write, node_of, record_write, set_history, uproot
from lmmc.autograd._nodes cimport Flow, Node, Sweep, is_differentiable, started
from lmmc.autograd._operations cimport Operation, Recipe, Ruled, recipe_for

from functools import cache
from inspect import signature
from weakref import ref

from lmmc._ops._framework.outputs import deliver, deliver_all


cdef list tensors_in(values):
    cdef list found = []
    for value in values:
        if isinstance(value, Tensor):
            found.append(value)
        elif isinstance(value, (tuple, list)):
            found += [item for item in value if isinstance(item, Tensor)]
    return found


cdef Tensor independent(Tensor result, list others, bint keeps_identity):
    """A result with no history, that is a view of none of the others and repeats no element."""
    cdef Tensor other, alone = detached(result)
    for other in others:
        if other.descriptor.storage == result.descriptor.storage:
            return copy(alone, LMMC_DTYPE_NONE, True)
    if not is_nested(&result.descriptor):
        return copy(alone, LMMC_DTYPE_NONE, True)
    if keeps_identity and node_of(result) is None and result.history is None:
        uproot(result)
        return result
    alone.borrows = result.borrows
    return alone


cdef list attach(Operation node, results, list operands, constants):
    """The results, with the node as the history of those that can have one."""
    cdef list attached = list(results)
    cdef Py_ssize_t i
    for i, result in enumerate(results):
        if (isinstance(result, Tensor) and is_differentiable((<Tensor>result).descriptor.dtype)
                and i not in constants):
            # A Function may have kept its result on the context, to use in `backward`.
            attached[i] = independent(result, operands + tensors_in(attached[:i]),
                                      type(node) is Custom)
            set_history(attached[i], node.output_node(i, attached[i]))
    return attached


cdef object saved_result(Operation node, result, Py_ssize_t position):
    if not isinstance(result, Tensor):
        return result
    return node.save_result(result, -1 if (<Tensor>result).history is None else position)


@cache
def signature_of(entry):
    return signature(entry.__wrapped__)


cdef Ruled ruled_node(Recipe recipe, entry, tuple arguments, dict options, tuple targets):
    """With everything saved but the result, for which `saved` may hold a place."""
    bound = signature_of(entry).bind(*arguments, **options)
    bound.apply_defaults()
    cdef dict given = bound.arguments
    operands = [(name, node) for name, value in given.items() if name != "out"
                for tensor in tensors_in([value]) if (node := node_of(tensor)) is not None]
    if recipe.is_constant or not operands:
        return None
    names, inputs = zip(*operands)
    cdef Ruled ruled = started(Ruled.__new__(Ruled), recipe.op, inputs)
    ruled.recipe, ruled.operands, ruled.saved = recipe, names, {}
    for name in {name for operand in names for name in recipe.parameters_for(operand)}:
        owner, _, attribute = name.rpartition("_")
        if name in given:
            value = given[name]
            if isinstance(value, Tensor):
                value = ruled.save(value, node_of(value), targets)
            ruled.saved[name] = value.copy() if type(value) is list else value
        elif owner in given and attribute in ("shape", "dtype"):
            ruled.saved[name] = getattr(given[owner], attribute, None)
        elif name == "result":
            ruled.saved[name] = None
    return ruled


cdef object with_history(Ruled node, outcome, list operands):
    cdef bint is_single = not isinstance(outcome, tuple)
    if not is_single:
        node.outputs = [None] * len(outcome)
    cdef list results = attach(node, (outcome,) if is_single else outcome, operands,
                               node.recipe.rule.constant_results)
    if "result" in node.saved:
        saved = [saved_result(node, result, i) for i, result in enumerate(results)]
        node.saved["result"] = saved[0] if is_single else type(outcome)(saved)
    return results[0] if is_single else type(outcome)(results)


cdef object stand_in(target):
    """A copy for the op to write, so that the write to the target itself can be recorded."""
    if isinstance(target, (tuple, list)):
        return tuple([stand_in(item) for item in target])
    return copy(detached(target), LMMC_DTYPE_NONE, True) if isinstance(target, Tensor) else target


cdef object record_opaque(entry, tuple arguments, dict options):
    cdef list tensors = tensors_in([*arguments, *options.values()])
    cdef Tensor tensor
    if not any([marks_of(&tensor.descriptor) & DIFFERENTIATED for tensor in tensors]):
        return below_gradients().opaque(entry, arguments, options)
    with cython.critical_section(differentiator):
        return record_marked(entry, arguments, options, tensors)


cdef object record_marked(entry, tuple arguments, dict options, list tensors):
    cdef Tensor tensor
    cdef str name = entry.__name__
    cdef bint in_place = name.endswith("_") and len(arguments) > 0
    out = options.get("out")
    cdef tuple targets = arguments[:1] if in_place else tuple(tensors_in([out]))
    cdef bint overwrites = any([check_write(name, tensor, False) for tensor in targets])
    if not overwrites and not any([node_of(tensor) is not None for tensor in tensors]):
        return below_gradients().opaque(entry, arguments, options)

    cdef int former = set_thread_mode(NO_GRAD)
    try:
        outcome = below_gradients().opaque(
            entry, (stand_in(arguments[0]), *arguments[1:]) if in_place else arguments,
            options if out is None else options | {"out": stand_in(out)})
    finally:
        set_thread_mode(former)
    cdef Recipe recipe = recipe_for(f"{entry.__module__}.{name}".removeprefix("lmmc."))
    cdef Ruled node = ruled_node(recipe, entry, arguments, options, targets)
    if node is not None:
        outcome = with_history(node, outcome, tensors)
    if in_place:
        return assign(arguments[0], outcome)
    return (deliver_all if isinstance(outcome, tuple) else deliver)(name, outcome, out)


cdef Tensor as_original(Tensor restored, kept, unsigned int changes):
    """The very tensor that was saved; or, if that has changed since, one of its class."""
    cdef Tensor original = kept() if type(kept) is ref else kept
    if original is None:
        return restored
    if original.changes == changes and node_of(original) is node_of(restored):
        return original
    cdef Tensor twin = new_tensor_of(type(original))
    take_over_privately(twin, restored)
    vars(twin).update(vars(original))
    return twin


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class Custom(Operation):
    """The node of a Function. It is made before `forward` runs, which may write to an argument."""
    cdef object context

    def __init__(self, str op, tuple arguments, context):
        with cython.critical_section(differentiator):
            started(self, op, tuple([node_of(argument) if is_recording()
                                     and isinstance(argument, Tensor) else None
                                     for argument in arguments]))
        self.context = context

    cdef Node twin(self):
        cdef Custom node = Node.twin(self)
        node.context, node.outputs = self.context._copy_for(node), [None] * len(self.outputs)
        return node

    def __getattr__(self, name):
        """Programs read a Function's `ctx` through `grad_fn`, since in PyTorch they are one."""
        if name.startswith("_"):
            raise AttributeError(f"the grad_fn of a Function has no attribute {name!r}")
        return getattr(self.context, name)

    @property
    def _needs(self):
        return tuple([node is not None for node in self.inputs])

    def _finish(self, tuple arguments, tuple results, tuple to_save, tuple dirty, tuple constants):
        """Gives the results, with their history."""
        with cython.critical_section(differentiator):
            return self.record(arguments, results, to_save, dirty, constants)

    cdef tuple record(self, tuple arguments, tuple results, tuple to_save, tuple dirty,
                      tuple constants):
        cdef list positions = [[i for i, result in enumerate(results) if result is tensor]
                               for tensor in (*dirty, *constants)]
        cdef Py_ssize_t i
        self.outputs = [None] * len(results)
        cdef list attached = attach(self, results, tensors_in(arguments), sum(positions, []))
        for i, result in enumerate(results):
            is_constant = any([result is tensor for tensor in constants])
            if not any([result is tensor for tensor in dirty]):
                attached[i] = detached(result) if is_constant else attached[i]
            elif check_write(self.op, result, not is_constant):
                record_write(result, None if is_constant else self.output_node(i, result), True)
        saved, originals = [], []
        for tensor in to_save:
            for i, result in enumerate(results):
                if result is tensor and self.outputs[i] is not None and (
                        attached[i] is tensor or not any([tensor is item for item in arguments])):
                    saved.append(self.save_result(attached[i], i))
                    tensor = None  # holding a result would make a cycle
                    break
            else:
                saved.append(None if tensor is None else self.save(tensor, node_of(tensor), ()))
            changes = 0 if tensor is None else (<Tensor>tensor).changes
            if tensor is not None and thread_tracer() is not None and not vars(tensor):
                tensor = ref(tensor)  # a graph's tape holds no tensor
            originals.append((tensor, changes))
        self.saved = {"tensors": tuple(saved), "originals": tuple(originals)}
        return tuple(attached)

    def _take_arguments(self, dict arguments):
        """Of a run of a graph, each by the id of the weak reference to its stand-in."""
        if self.saved is not None:
            self.saved["originals"] = [(arguments.get(id(original), original), changes)
                                       for original, changes in self.saved["originals"]]

    def _saved_tensors(self):
        """With their history in any mode, since a `backward` may ask for it or go through it."""
        cdef int former = set_thread_mode(0)
        try:
            with cython.critical_section(differentiator):
                saved = self.what_was_saved()
                return tuple([as_original(tensor, original, changes) for tensor, (original, changes)
                              in zip(self.restored(saved["tensors"]), saved["originals"])])
        finally:
            set_thread_mode(former)

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        cdef Node node
        for node, gradient in zip(self.inputs, self.context._differentiate(tuple(flow.parts))):
            if gradient is not None and sweep.wants(node):
                sweep.give(node, gradient)
        return 0

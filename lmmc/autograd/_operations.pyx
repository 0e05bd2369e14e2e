"""The nodes of ops that save values for their gradient."""
cimport cython

from lmmc._core.api cimport *
from lmmc._core.tensor.device cimport is_gpu
from lmmc._core.tensor.storage cimport Storage
from lmmc._runtime.builtins cimport counter_read
from lmmc._tensor.dispatch.calls cimport copy
from lmmc._tensor.dispatch.modes cimport NO_GRAD, is_recording, set_thread_mode
from lmmc._tensor.dispatch.watching cimport thread_tracer
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport live, new_tensor
from lmmc.autograd._checksums cimport forget, has_changed, track, track_as
from lmmc.autograd._history cimport set_history
from lmmc.autograd._nodes cimport Flow, Sweep, describe, no_change_to, started

from weakref import ref

from lmmc._errors import error, invalid, wrong_type
from lmmc._tensor.device import gpu_module
from lmmc.autograd._rules.table import RULES, Rule, parameters_of


cdef inline int64_t version_of(Tensor tensor) noexcept:
    return counter_read(&(<Storage *>tensor.descriptor.storage).version)


cdef Tensor bare_alias(Tensor tensor):
    cdef Tensor alias = new_tensor(None)
    check(lmmc_tensor_alias(live("backward", tensor), &alias.descriptor)
          or lmmc_tensor_retain(&alias.descriptor))
    alias.borrows = True
    return alias


cdef Tensor unrecorded_copy(Tensor tensor):
    cdef int former = set_thread_mode(NO_GRAD)
    try:
        return copy(tensor, LMMC_DTYPE_NONE, True)
    finally:
        set_thread_mode(former)


@cython.final
@cython.auto_pickle(False)
@cython.no_gc_clear  # the checksum points into the tensor
cdef class Saved:
    """A tensor that a gradient needs, as it was when the op ran."""

    def __dealloc__(self):
        forget(&self.checksum)

    cdef bint is_modified(self) except -1:
        cdef bint was_written = version_of(self.tensor) != self.version
        if was_written and not (self.checksum.decides and self.checksum.version == self.version):
            return True
        if is_gpu(self.tensor.descriptor.device):
            return was_written if self.gpu_checksum is None else self.gpu_checksum.has_changed()
        # Processes that train together write to shared weights on purpose.
        return has_changed(&self.checksum) and (was_written or not self.tensor.is_shared())

    cdef Saved twin(self):
        cdef Saved saved = Saved.__new__(Saved)
        saved.tensor, saved.version = self.tensor, self.version
        saved.gpu_checksum = self.gpu_checksum
        track_as(&saved.checksum, &self.checksum)
        return saved


cdef int check_unmodified(str op, Saved saved) except -1:
    cdef Tensor tensor = saved.tensor
    if not saved.is_modified():
        return 0
    if version_of(tensor) != saved.version:
        how = (f"by an in-place operation: it is at version {version_of(tensor)}, "
               f"not {saved.version}")
    else:
        how = "through an array or buffer that shares its memory; give the op a clone"
    raise invalid(f"backward: the {'result' if saved.output >= 0 else 'operand'} that {op} saved "
                  f"({tensor.dtype} of shape {tuple(tensor.shape)}) has since been modified {how}")


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class Output(Node):
    cdef Node twin(self):
        cdef Output node = Node.twin(self)
        node.position = self.position
        return node

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        cdef Operation operation = self.inputs[0]
        if sweep.wants(operation):
            if type(operation) is not Ruled:
                flow.make_private()
            shared = sweep.flow_to(operation)
            shared.parts = shared.parts or [None] * len(operation.outputs)
            shared.parts[self.position] = flow.total
        return 0

    def _as_edge(self):
        return self.inputs[0], self.position


@cython.auto_pickle(False)
cdef class Operation(Node):
    cdef Saved save(self, Tensor tensor, Node node, tuple targets):
        cdef Saved saved = Saved.__new__(Saved)
        for target in targets:
            if (<Tensor>target).descriptor.storage == tensor.descriptor.storage:
                tensor = unrecorded_copy(tensor)
        saved.tensor, saved.node, saved.output = bare_alias(tensor), node, -1
        saved.version, self.holds_tensors = version_of(tensor), True
        track(&saved.checksum, &saved.tensor.descriptor)
        if is_gpu(tensor.descriptor.device) and not (tensor.is_symbolic or thread_tracer()):
            saved.gpu_checksum = gpu_module("checksums").Checksum(saved.tensor)
        return saved

    cdef Saved save_result(self, Tensor tensor, Py_ssize_t output):
        cdef Saved saved = self.save(tensor, None, ())
        saved.output = output
        return saved

    cdef dict what_was_saved(self):
        while self.saved is not None and None in self.saved:  # a checkpoint has dropped it
            self.saved = self.saved[None]()
        if self.saved is None:
            raise invalid(f"backward: the tensors that {self.op} saved were freed by an earlier "
                          "backward; pass retain_graph=True to that one, to go through the graph a "
                          "second time")
        return self.saved

    cdef object restored(self, value):
        """The tensors in what was saved, with their history if this backward is recorded."""
        if type(value) is not Saved:
            if isinstance(value, tuple) and any([type(item) is Saved for item in value]):
                return type(value)([self.restored(item) for item in value])
            return value
        cdef Saved saved = <Saved>value
        check_unmodified(self.op, saved)
        cdef Tensor tensor = bare_alias(saved.tensor)
        if is_recording():
            node = saved.node if saved.output < 0 else self.output_node(saved.output, tensor)
            if node is not None:
                set_history(tensor, node)
        return tensor

    cdef Node output_node(self, Py_ssize_t output, Tensor tensor):
        cdef Node node
        if self.outputs is None:
            describe(self, &tensor.descriptor)
            return self.front and self.front() or self
        node = None if self.outputs[output] is None else self.outputs[output]()
        if node is None:
            node = started(Output.__new__(Output), self.op, (self,))
            describe(node, &tensor.descriptor)
            (<Output>node).position, self.outputs[output] = output, ref(node)
        return node

    cdef void release(self) noexcept:
        if self.holds_tensors:
            self.saved = None


@cython.final
@cython.auto_pickle(False)
cdef class Recipe:
    def __cinit__(self, str op, rule):
        self.op, self.rule, self.is_constant = op, rule, rule.is_constant
        partials = rule.partials if rule.jointly is None else {None: rule.jointly}
        self.steps = {operand: (partial, parameters_of(partial))
                      for operand, partial in partials.items() if partial is not None}

    cdef tuple parameters_for(self, operand):
        cdef tuple step = self.steps.get(operand) or self.steps.get(None)
        return () if step is None else step[1]


cdef dict RECIPES = {}


cdef Recipe recipe_for(str op):
    cdef Recipe recipe = RECIPES.get(op)
    if recipe is None:
        if op not in RULES:
            return Recipe(op, Rule(reason="none is implemented"))
        recipe = RECIPES[op] = Recipe(op, RULES[op])
    return recipe


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class Ruled(Operation):
    """An op that the table of rules differentiates."""

    cdef Node twin(self):
        cdef Ruled node = Node.twin(self)
        node.recipe, node.operands = self.recipe, self.operands
        node.outputs = None if self.outputs is None else [None] * len(self.outputs)
        return node

    cdef object apply(self, tuple step, dict saved, grad, needs):
        arguments = [grad if name == "grad" else needs if name == "needs"
                     else self.restored(saved[name]) for name in <tuple>step[1]]
        return step[0](*arguments)

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        cdef dict saved = self.what_was_saved()
        cdef tuple step, joint = self.recipe.steps.get(None)
        cdef Py_ssize_t i
        cdef Node node
        grad = flow.total if self.outputs is None else tuple(flow.parts)
        if joint is not None:
            needs = tuple([sweep.wants(node) for node in self.inputs])
            if self.operands is not LETTERS:
                needs = {name for name, is_needed in zip(self.operands, needs) if is_needed}
            answers = self.apply(joint, saved, grad, needs)
        for i in range(len(self.inputs)):
            node, name = self.inputs[i], self.operands[i]
            if not sweep.wants(node):
                continue
            if joint is not None:
                gradient = answers[i] if self.operands is LETTERS else answers.get(name)
            elif (step := self.recipe.steps.get(name)) is not None:
                gradient = self.apply(step, saved, grad, None)
            else:
                raise self._refusal(i)
            if gradient is None:
                gradient = no_change_to(node)
            elif not isinstance(gradient, Tensor):
                raise wrong_type("backward", f"a Tensor as a gradient of {self.op}", gradient)
            sweep.give(node, gradient)
        return 0

    def _refusal(self, position):
        operand = f"operand {position + 1}" if self.operands is LETTERS else self.operands[position]
        reason = self.recipe.rule.reason
        return error(LMMC_STATUS_NOT_IMPLEMENTED, f"backward: {self.op} has no gradient"
                     + (f" for {operand}" if reason is None else f": {reason}"))


def change_detector(Tensor tensor not None):
    """A function that says whether the tensor may no longer hold what it does now."""
    cdef Saved saved = Operation.save(Operation.__new__(Operation), tensor, None, ())
    cdef unsigned int changes = tensor.changes
    return lambda: tensor.changes != changes or saved.is_modified()


LETTERS = ("a", "b", "c", "d")

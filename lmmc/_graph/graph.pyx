"""`lmmc.Graph`: a trace, and once it is compiled, the program made from it."""
cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t
from libc.string cimport memcmp

cimport lmmc._tensor.dispatch.watching as watching
from lmmc._core.tensor.shape cimport broadcast_stride
from lmmc._core.types cimport *
from lmmc._graph.pytree cimport flatten, rebuild
from lmmc._tensor.dispatch.calls cimport finish_view
from lmmc._tensor.dispatch.modes cimport set_thread_mode
from lmmc._tensor.dispatch.watching cimport DIFFERENTIATED, SYMBOLIC, marks_of, thread_tracer
from lmmc._tensor.free_threading cimport pause_other_threads, resume_other_threads
from lmmc._tensor.tensor cimport Tensor

from itertools import repeat
from weakref import ref

from lmmc._errors import error, invalid, wrong_type
from lmmc._graph.fusion import fused
from lmmc._graph.pytree import other_leaves
from lmmc._graph.passes import without_dead_steps, without_repeats
from lmmc._graph.steps import Trace
from lmmc._graph.tracer import Tracer
from lmmc._tensor.attributes import Size
from lmmc._tensor.device import device as device_class
from lmmc._tensor.dtypes import dtype as dtype_class

# Whatever else a function returns could hold symbolic tensors, where no run would replace them.
PLAIN = (type(None), int, str, bytes, Size, device_class, dtype_class)

# Where to find the tensor that an output is, or is a view of. Any other output is new.
cdef enum:
    AMONG_INPUTS, AMONG_OUTPUTS, CAPTURED


cdef enum:
    LAYOUT_START = 16  # in a state, the first byte of the shape


cdef int gradient_state(Tensor tensor) except -1:
    if not marks_of(&tensor.descriptor) & DIFFERENTIATED:
        return 0
    return 2 if watching.differentiator.needs_gradient(tensor) else <bint>tensor.requires_grad


cdef int write_signature(tensor, int64_t *words) except -1:
    """All that a trace assumes of a tensor, but for its address. It gives the number of words."""
    cdef const lmmc_tensor_t *descriptor = &(<Tensor>tensor).descriptor
    cdef int gradient = gradient_state(tensor)
    cdef int axis, ndim = descriptor.ndim
    words[0] = ndim << 16 | <int>descriptor.dtype << 8 | gradient << 4
    words[0] |= <int>descriptor.device << 24 | descriptor.flags & LMMC_READONLY
    words[1] = <Py_ssize_t>(<PyObject *>tensor).ob_type
    for axis in range(ndim):
        words[2 + axis] = descriptor.dims[axis]
        words[2 + ndim + axis] = broadcast_stride(descriptor, axis)
    return 2 + 2 * ndim


cdef Py_ssize_t write_state(tensor, int64_t *words) except -1:
    """The signature and then the address. It gives the number of bytes."""
    cdef int count = write_signature(tensor, words)
    words[count] = <Py_ssize_t>(<Tensor>tensor).descriptor.data
    return (count + 1) * sizeof(int64_t)


cdef bytes state_of(tensor):
    cdef int64_t words[SIGNATURE_WORDS]
    return (<char *>words)[:write_state(tensor, words)]


cdef bint has_state(tensor, bytes state) except -1:
    cdef int64_t words[SIGNATURE_WORDS]
    return write_state(tensor, words) == len(state) and not memcmp(words, <char *>state, len(state))


cdef dict first_positions(list tensors):
    """By id, since `==` on tensors is an op."""
    cdef dict positions = {}
    for position, tensor in enumerate(tensors):
        positions.setdefault(id(tensor), position)
    return positions


cdef object origin_of(Tensor output, position, dict among_inputs, dict among_outputs, set older):
    cdef Tensor root = output if output.root is None else output.root
    if among_outputs[id(output)] < position:
        return AMONG_OUTPUTS, among_outputs[id(output)], False
    if not marks_of(&output.descriptor) & SYMBOLIC:
        root = output if id(output) in older else root
        return CAPTURED, root, root is not output
    if id(root) in among_inputs:
        return AMONG_INPUTS, among_inputs[id(root)], root is not output
    if root is not output and id(root) in among_outputs:
        return AMONG_OUTPUTS, among_outputs[id(root)], True
    return None


cdef list origins_of(list outputs, list inputs, set older):
    among_inputs, among_outputs = first_positions(inputs), first_positions(outputs)
    return [origin_of(output, position, among_inputs, among_outputs, older)
            for position, output in enumerate(outputs)]


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class Graph:
    """Ops recorded on symbolic tensors, to be compiled and run.

        with lmmc.Graph() as graph:
            x = graph.input((32, 64), name="x")
            y = (x @ weight + bias).relu()
        graph.compile(y)
        result = graph(batch)
    """

    def __cinit__(self):
        self.tracer, self.inputs = Tracer(), []

    def __init__(self):
        pass  # or Cython would ignore any arguments

    def __enter__(self):
        check_open(self, "with").start()
        return self

    def __exit__(self, *_failure):
        if self.tracer is not None:
            self.tracer.stop()

    def input(self, shape, dtype=None, name=None, device=None):
        """A symbolic tensor, float32 by default, for the next argument of a run."""
        if name is not None and not isinstance(name, str):
            raise wrong_type("input", "a str as name", name)
        tracer = check_open(self, "input")
        return self._add_input(tracer.declare(shape, dtype, device, str(name or "")))

    def _add_input(self, tensor):
        self.inputs.append((tensor, state_of(tensor), self.tracer.view_of(tensor)))
        return tensor

    def _input_like(self, example, name):
        return self._add_input(self.tracer.declare_like(example, name))

    def compile(self, outputs=None):
        """Ends the recording, and gives the graph. A run returns what is nested like `outputs`."""
        return self.finish(outputs, set())

    cdef Graph finish(self, outputs, set older):
        """`older` has the ids of objects that are known to have been there before the trace."""
        tracer, inputs, tensors = check_open(self, "compile"), self.inputs, []
        treespec = flatten(outputs, tensors)
        for leaf in other_leaves(treespec):
            if not isinstance(leaf, PLAIN):
                raise wrong_type("compile", "outputs that are tensors, numbers or strings, in "
                                 "tuples, lists and dicts", leaf)
        for tensor, state, _ in inputs:
            if state_of(tensor) != state:
                raise invalid("compile: an input's shape or memory was changed in place, which a "
                              "run cannot repeat; use the op without `_`, and return its result")
        tracer.stop()
        arguments = [tensor for tensor, _, _ in inputs]
        gradients = None
        if tracer.allows_gradients and any([tensor.requires_grad for tensor in tensors]):
            from lmmc._graph.gradients import Backward
            captured = [tensor for weak in tracer.memory.captured.values()
                        if (tensor := weak()) is not None]
            gradients = Backward(tensors, arguments, captured, tracer.first_node)
        views = [tracer.write(tensor) for tensor in tensors]
        if gradients is not None:
            views += gradients.extra_outputs(tracer)
        trace = Trace([view for _, _, view in inputs], tracer.memory.steps, views)
        trace = fused(without_repeats(without_dead_steps(trace)))
        cdef Runner runner = Runner(trace, [type(tensor) for tensor in tensors]
                                    + [Tensor] * (len(views) - len(tensors)))
        origins = origins_of(tensors, arguments, older)
        captured = [weak() for weak in tracer.memory.captured.values()]
        captured = [(ref(tensor), state_of(tensor)) for tensor in captured if tensor is not None]
        pause_other_threads()
        if self._runner is None:  # another thread may have finished first, and be running it
            self.trace, self._runner, self.result_treespec = trace, runner, treespec
            self.origins, self.captured, self.gradients = origins, captured, gradients
            self.tracer = self.inputs = None
        resume_other_threads()
        return self

    def __call__(self, *inputs):
        """Runs it on a tensor for each input, of the declared shape and dtype."""
        cdef list tensors = list(inputs)
        if self._runner is None:
            raise invalid("Graph: call compile(outputs) before running it")
        if thread_tracer() is not None:
            raise invalid("Graph: one graph cannot run inside another's trace")
        if len(tensors) != self._runner.graph.program.input_count:
            raise error(LMMC_STATUS_WRONG_TYPE,
                        f"Graph: it takes {self._runner.graph.program.input_count} "
                        f"tensors, not {len(tensors)}")
        for tensor in tensors:
            if not isinstance(tensor, Tensor):
                raise wrong_type("Graph", "a Tensor for each input", tensor)
        captured = [(weak(), state) for weak, state in self.captured]
        captured = [(tensor, state) for tensor, state in captured if tensor is not None]
        for tensor in tensors + [tensor for tensor, _ in captured]:
            if gradient_state(tensor) == 2 and not (self.gradients is not None
                                                    and self.gradients.reaches(tensor, tensors)):
                raise error(LMMC_STATUS_NOT_IMPLEMENTED, "Graph: this graph computes no gradients "
                            "for that tensor; run it under no_grad(), or use lmmc.compile")
        for tensor, state in captured:
            if state_of(tensor)[LAYOUT_START:] != state[LAYOUT_START:]:
                raise invalid("Graph: a captured tensor has moved to other memory or changed its "
                              "shape; build the graph again, or update the tensor with copy_")
        return self.run(tensors)

    cdef object run(self, list tensors):
        cdef list results = self._runner.run(tensors)
        if self.gradients is None or not self.gradients.record(results, tensors):
            return self.finished(results, tensors)
        cdef int former = set_thread_mode(0)  # so that views get their history too
        try:
            return self.finished(results, tensors)
        finally:
            set_thread_mode(former)

    cdef object finished(self, list results, list tensors):
        cdef Py_ssize_t i
        cdef Tensor source, result
        for i, origin in enumerate(self.origins):
            if origin is not None:
                place, known, is_view = <tuple>origin
                source = (known if place == CAPTURED
                          else (results if place == AMONG_OUTPUTS else tensors)[known])
                result = results[i]
                if not is_view:
                    results[i] = source
                elif result.descriptor.storage == source.descriptor.storage:
                    result.descriptor.flags |= source.descriptor.flags & LMMC_READONLY
                    finish_view(result, source, LMMC_STATUS_OK)
        if self.result_treespec is None:
            return results[0]
        return rebuild(self.result_treespec, iter(results))

    def _trace(self):
        if self.trace is not None:
            return self.trace
        return Trace([view for _, _, view in self.inputs], self.tracer.memory.steps, [])

    def _results(self, tensor):
        """What a run returns, with this for each tensor."""
        return rebuild(self.result_treespec, repeat(tensor))

    def __repr__(self):
        from lmmc._graph.listing import as_text
        text, backward = as_text(self._trace()), self.backward
        return text if backward is None else f"{text}\n{as_text(backward._trace(), 'backward')}"

    @property
    def backward(self):
        """The graph that takes what this one saves and its results' gradients, or None."""
        return None if self.gradients is None else self.gradients.usual_graph()

    def to_dot(self):
        """The graph in Graphviz's language, with a box around each group of fused ops."""
        from lmmc._graph.listing import as_dot
        return as_dot(self._trace())


Graph.__module__ = "lmmc"


cdef object check_open(Graph graph, str op):
    if graph.tracer is None:
        raise invalid(f"{op}: this graph is compiled already; make another")
    return graph.tracer

"""The backward pass of a compiled function.

The trace leaves a `Tape` of the nodes that eager code would have recorded. A run records just one
node, and one for each result. Its backward pass is a second graph, traced from a sweep over the
tape. Where that will not do, the run's nodes are made from the tape after all, and the sweep goes
on through them as through any others. That serves higher orders, hooks, and unusual values.
"""
cimport cython
from libc.stdint cimport int64_t

cimport lmmc._tensor.dispatch.watching as watching
from lmmc._graph.graph cimport Graph, first_positions
from lmmc._tensor.dispatch.modes cimport is_recording, thread_mode
from lmmc._tensor.dispatch.watching cimport INPUT, SYMBOLIC, marks_of
from lmmc._tensor.tensor cimport Tensor
from lmmc.autograd._backward cimport sweep_from
from lmmc.autograd._history cimport node_of, set_history
from lmmc.autograd._nodes cimport Flow, Node, Sweep, describe, reserve_sequences, zeros_for
from lmmc.autograd._operations cimport Operation, Saved, bare_alias
from lmmc.autograd._tape cimport Tape, leaf_like, nodes_behind

from weakref import ref

from lmmc._errors import Error, invalid
from lmmc.autograd._opaque import Custom


cdef enum:
    MOST_VARIANTS = 16


cdef bint is_recorded_result(Tensor tensor) except -1:
    """Whether the trace made it, as a view of nothing, and gave it a history."""
    return (marks_of(&tensor.descriptor) & (SYMBOLIC | INPUT) == SYMBOLIC and tensor.root is None
            and node_of(tensor) is not None)


cdef Saved saved_as_it_is(Tensor tensor):
    return Operation.save(Operation.__new__(Operation), tensor, None, ())


cdef tuple layout_of(Tensor gradient):
    return None if gradient is None else gradient.stride()


@cython.final
@cython.auto_pickle(False)
cdef class Backward:
    cdef Tape tape
    cdef list positions  # among a run's results, of the tensor that each of the tape's starts is
    cdef list sources  # for each of its ends, an argument's position, or weakly a captured tensor
    cdef bint has_function
    cdef list stand_ins  # weakly, the trace's arguments, if a Function may have saved one
    cdef Py_ssize_t first_saved  # among a run's results
    cdef int mode  # of the thread, when it traced
    cdef dict variants  # by the layouts of the results' gradients, and which sources want one

    def __cinit__(self, list results, list arguments, list captured, int64_t first_node):
        """It adds to the results those of the trace's tensors that any of them are views of."""
        cdef list views = [tensor for tensor in results if (<Tensor>tensor).root is not None]
        cdef dict ends = {}
        cdef Node node
        for view in views:
            root = (<Tensor>view).root
            if node_of(root) is not None and node_of(view) is None:
                raise invalid("compile: it returns a view that it took with gradients off")
            if is_recorded_result(root) and id(root) not in first_positions(results):
                results.append(root)
        self.positions = [position for position in first_positions(results).values()
                          if is_recorded_result(results[position])]
        self.first_saved, self.variants, self.mode = len(results), {}, thread_mode()
        for source, tensor in [*enumerate(arguments), *[(ref(each), each) for each in captured]]:
            if (node := node_of(tensor)) is not None and node.sequence < first_node:
                ends[node] = source

        starts = [node_of(results[position]) for position in self.positions]
        view_nodes = [node for view in views
                      if (node := node_of(view)) is not None and node not in ends]
        for view in views:  # a run takes each from its root, past any view in between
            if (node := node_of(view)) is not None and node not in ends:
                reached = [source for each in (node, *nodes_behind([node], ends))
                           for source in (<Node>each).inputs if source in ends]
                if not view.is_symbolic and reached != [node_of((<Tensor>view).root)]:
                    raise invalid("compile: it returns a view of a view that needs a gradient")
        if not nodes_behind(starts + view_nodes, ends).isdisjoint(view_nodes):
            raise invalid("compile: it returns a view from which it computes another result")
        self.tape, self.sources = Tape(starts, list(ends)), list(ends.values())
        self.has_function = any([type(node) is Custom for node in self.tape.nodes])
        self.stand_ins = [ref(tensor) for tensor in arguments if self.has_function]

    def extra_outputs(self, tracer):
        """What a run must keep, and then what it writes that lies outside it."""
        # A Function may write what it saved, so each run must have its own constants.
        view_of = tracer.write if self.has_function else tracer.view_of
        saved = [view_of(tensor) for tensor in self.tape.examples]
        written = {view.buffer: view for step in tracer.memory.steps for view in step.outputs
                   if view.buffer.is_external}
        if any([view.buffer in written for view in saved]):
            raise invalid("compile: it writes a tensor that a gradient needs")
        return saved + list(written.values())

    cdef list source_tensors(self, list arguments):
        return [arguments[source] if type(source) is int else source() for source in self.sources]

    def reaches(self, tensor, list arguments):
        return id(tensor) in first_positions(self.source_tensors(arguments))

    def record(self, list results, list arguments):
        """Gives a run's results their history, and says whether they have any."""
        with cython.critical_section(watching.differentiator):
            inputs = tuple([None if tensor is None else node_of(tensor)
                            for tensor in self.source_tensors(arguments)])
            # A function may turn gradients on for itself.
            if thread_mode() not in (0, self.mode) or inputs.count(None) == len(inputs):
                return False
            self.add_nodes(results, inputs, arguments)
            return True

    cdef int add_nodes(self, list results, tuple inputs, list arguments) except -1:
        cdef Tape tape = self.tape
        cdef Run run = Run.__new__(Run)
        cdef Py_ssize_t i, end = self.first_saved + len(tape.examples)
        cdef Saved saved
        cdef Result node
        run.op, run.inputs, run.backward = "compiled", inputs, self
        run.arguments = dict(zip(map(id, self.stand_ins), arguments)) if self.stand_ins else None
        run.sequence = reserve_sequences(2 * len(tape.nodes) + 1)
        run.saved = [saved_as_it_is(tensor) for tensor in results[self.first_saved:end]]
        for written in results[end:]:  # which may turn out to share memory with a saved tensor
            for saved in run.saved:
                saved.version -= (saved.tensor.descriptor.storage
                                  == (<Tensor>written).descriptor.storage)
        nodes = [Result.__new__(Result) for _ in tape.starts]
        for i, node in enumerate(nodes):
            node.op, node.run, node.position = "compiled", run, i
            node.sequence = run.sequence + 2 * <int64_t>tape.starts[i] + 2
            node.inputs = (run, *[nodes[other] for other in tape.inner[i]])
            describe(node, &(<Tensor>results[self.positions[i]]).descriptor)
            set_history(results[self.positions[i]], node)
        run.results = [ref(node) for node in nodes]
        return 0

    cdef tuple traced(self, list gradients, tuple wanted):
        """The graph, and which saved tensors an eager sweep would free."""
        cdef Tape tape = self.tape
        cdef Graph graph = Graph()
        saved = [saved_as_it_is(graph._input_like(tensor, "saved")) for tensor in tape.examples]
        given = [graph._input_like(bare_alias(gradient), "grad")
                 for gradient in gradients if gradient is not None]
        ends, found = [leaf_like(end) for end in tape.ends], {}
        nodes = tape.instantiate(ends, saved, {}, reserve_sequences(2 * len(tape.nodes)))
        starts = [nodes[start] for start, gradient in zip(tape.starts, gradients)
                  if gradient is not None]
        with graph:
            sweep_from("backward", starts, given,
                       [end for end, wants in zip(ends, wanted) if wants], found, False, False)
        graph.compile([found.get(end) for end in ends])
        kept = {slot for node, slots in zip(nodes, tape.needs)
                if slots and (<Operation>node).saved is not None for slot in slots}
        return graph, set(range(len(saved))) - kept

    cdef tuple variant_for(self, list gradients, tuple wanted):
        """None if there is no such graph, as when a gradient's rule reads values."""
        key = tuple([layout_of(gradient) for gradient in gradients]), wanted
        if key not in self.variants and len(self.variants) < MOST_VARIANTS:
            try:
                self.variants[key] = self.traced(gradients, wanted)
            except Error:
                self.variants[key] = None
        return self.variants.get(key)

    def usual_graph(self):
        """The latest that ran; or else that for a dense gradient of each result."""
        cdef Tape tape = self.tape
        if not self.variants and tape.starts:
            with cython.critical_section(watching.differentiator):
                self.variant_for([zeros_for(tape.nodes[start]) for start in tape.starts],
                                 (True,) * len(tape.ends))
        return next(reversed([variant[0] for variant in self.variants.values() if variant]), None)


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class Run(Node):
    """All that one run of a graph did. The gradients of its results are its flow's parts."""

    cdef Backward backward
    cdef list saved  # for each slot of the tape, or None once it is freed
    cdef list results  # a weak reference to the node of each
    cdef dict arguments  # for the Functions among the tape's nodes
    cdef set to_free
    cdef list unfolded  # for each result, its node among those that were made from the tape

    cdef bint is_observed(self, Sweep sweep) except -1:
        """Whether something asks for the gradient of a result from which another is computed."""
        cdef Node node
        for others in self.backward.tape.inner:
            for other in others:
                if (node := self.results[other]()) is not None and (
                        node.hooks or node.retains_grad or node in (sweep.ends or ())):
                    return True
        return False

    cdef int unfold(self, Sweep sweep) except -1:
        cdef Tape tape = self.backward.tape
        cdef Result front
        cdef Node node
        fronts = {start: front for start, weak in zip(tape.starts, self.results)
                  if (front := weak()) is not None}
        nodes = tape.instantiate(list(self.inputs), self.saved, fronts, self.sequence + 1)
        for node in nodes if self.arguments is not None else ():
            if type(node) is Custom:
                (<object>node)._take_arguments(self.arguments)
        self.unfolded = [nodes[start] for start in tape.starts]
        self.saved = self.arguments = None
        for start, front in fronts.items():
            front.run, front.inputs = None, (nodes[start],)
        for node in nodes if sweep.wanted is not None else ():
            if not sweep.wanted.isdisjoint(node.inputs):
                sweep.wanted.add(node)
        return 0

    cdef list run_graph(self, list gradients, Sweep sweep):
        """The gradient of each input, or None if the eager nodes must find them."""
        cdef Saved saved
        if self.unfolded is not None or any([saved is None or saved.is_modified()
                                             for saved in self.saved]):
            return None
        variant = self.backward.variant_for(gradients,
                                            tuple([sweep.wants(node) for node in self.inputs]))
        if variant is None:
            return None
        try:
            found = (<Graph>variant[0]).run([saved.tensor for saved in self.saved] + [
                bare_alias(gradient) for gradient in gradients if gradient is not None])
        except Error as failure:
            if hasattr(failure, "was_queued"):  # by an op that eager code would not repeat
                raise
            return None  # a rule needs its careful form, or eager code will say what is wrong
        self.to_free = variant[1]
        return found

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        cdef list found = self.run_graph(flow.parts, sweep)
        if found is None and self.unfolded is None:
            self.unfold(sweep)
        targets, found = (self.unfolded, flow.parts) if found is None else (self.inputs, found)
        for node in reversed(targets):
            gradient = found.pop()  # so that the flow may have it to itself
            if gradient is not None and sweep.wants(node):
                sweep.give(node, gradient)
        return 0

    cdef void release(self) noexcept:
        """Also what only the results that are gone would need."""
        if self.saved is not None and self.to_free is not None:
            wanted = {slot for slots, weak in zip(self.backward.tape.reach, self.results)
                      if weak() is not None for slot in slots} - self.to_free
            self.saved = [saved if slot in wanted else None
                          for slot, saved in enumerate(self.saved)]


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class Result(Node):
    """Its inputs are its run and the results that it is computed from; or else its eager node."""

    cdef Run run  # None once that is unfolded
    cdef Py_ssize_t position

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        cdef Run run = self.run
        cdef Flow shared
        if run is not None and (is_recording() or run.is_observed(sweep)):
            run.unfold(sweep)
        if not sweep.wants(self.inputs[0]):
            return 0
        if self.run is None:
            return sweep.give(self.inputs[0], flow.total)
        shared = sweep.flow_to(run)
        shared.parts = shared.parts or [None] * len(run.results)
        shared.parts[self.position] = flow.total
        return 0

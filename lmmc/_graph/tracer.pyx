"""Stands at the dispatch point while a thread traces, and records each op as a step."""
cimport cython
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.stdint cimport int64_t

cimport lmmc._tensor.dispatch.watching as watching
from lmmc._core.api cimport *
from lmmc._core.execution.calls cimport check_output, check_output_fits, order_like_inputs
from lmmc._core.ops.call cimport Call, is_elementwise
from lmmc._core.ops.facts cimport OPS
from lmmc._core.ops.infer cimport shape_of_extra
from lmmc._core.ops.selection cimport Selection
from lmmc._core.tensor.device cimport refuse_devices
from lmmc._core.tensor.shape cimport check_writable, has_shape, numel
from lmmc._core.tensor.storage cimport Storage, mark_written
from lmmc._graph.memory cimport Memory
from lmmc._graph.primitive cimport primitive_of
from lmmc._tensor.arguments cimport Ints, as_dims, parse_device, parse_ints
from lmmc._tensor.dispatch.calls cimport perform, perform_gather, perform_scatter, select
from lmmc._tensor.dispatch.concat cimport describe_joined, perform_join
from lmmc._tensor.dispatch.watching cimport (
    DIFFERENTIATED, SYMBOLIC, Watcher, changes_to_inputs, check_unchanged, marks_of,
    set_thread_tracer, thread_tracer,
)
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.layouts cimport ROW_MAJOR, describe_layout, is_nested
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, take_over, tensor_with

import gc

from lmmc._errors import error, invalid
from lmmc._graph.opaque import OpaqueCall
from lmmc._graph.steps import Step
from lmmc._ops._framework.stand_ins import stand_in_for


cdef Watcher interrupted = None  # by the collection that is under way; there is one at a time


def pause_for_collection(phase, _details):
    """The finalisers that the collector runs are no part of a trace."""
    global interrupted
    if phase == "start" and thread_tracer() is not None:
        interrupted = thread_tracer()
        set_thread_tracer(None)
    elif phase == "stop" and interrupted is not None:
        set_thread_tracer(interrupted)
        interrupted = None


gc.callbacks.insert(0, pause_for_collection)


@cython.final
@cython.auto_pickle(False)
cdef class Tracer(Watcher):
    cdef readonly Memory memory
    cdef readonly bint is_active
    cdef readonly int64_t first_node  # any with a lower sequence was there before the trace
    cdef public bint allows_gradients  # the graph will have a backward pass
    cdef readonly bint met_gradient  # even if the function then caught the error

    def __cinit__(self):
        self.memory = Memory()

    @cython.critical_section
    def start(self):
        if thread_tracer() is not None or self.is_active:
            raise invalid("Graph: one graph cannot be built inside another, or in two threads")
        self.is_active = True
        if watching.differentiator is not None:
            self.first_node = (<object>watching.differentiator).next_sequence()
        Py_INCREF(self)  # the thread's, since its graph may be dropped in the middle of a block
        set_thread_tracer(self)

    def stop(self):
        if not self.is_active:
            return
        if thread_tracer() is not self:
            raise invalid("Graph: a recording must end in the thread where it began")
        self.is_active = False
        set_thread_tracer(None)
        Py_DECREF(self)

    def note_altered(self, Tensor tensor not None):
        """Before a tensor is given another shape or other memory, which no run would repeat."""
        if self.memory.outside is not None and tensor in self.memory.outside:
            raise invalid("compile: an argument's or a captured tensor's shape or memory is "
                          "changed in place")

    def note_hashed(self):
        """A set or a dict may be telling a symbolic tensor from another."""
        if self.memory.outside is not None:
            self.memory.outside.compares_tensors = True

    def declare(self, shape, dtype, device, str name):
        cdef lmmc_tensor_t layout
        cdef Ints dims
        parse_ints("input", shape, &dims)
        describe_layout("input", &layout, parse_dtype(dtype, LMMC_FLOAT32),
                        as_dims(&dims), ROW_MAJOR)
        return self.memory.symbolic(None, &layout, parse_device(device, LMMC_DEVICE_CPU), "input",
                                    name)

    def declare_like(self, Tensor example not None, str name):
        tensor = self.memory.symbolic(example, live("compile", example), example.descriptor.device,
                                      "input", name)
        if example.requires_grad:  # so that whatever asks gets the answer that it would eagerly
            if not is_nested(&(<Tensor>tensor).descriptor):
                raise self.gradient_error()
            tensor.requires_grad_()
        return tensor

    def view_of(self, Tensor tensor not None):
        return self.memory.to_read(tensor)

    cdef object read(self, Tensor tensor):
        self.refuse_gradient(tensor)
        return self.memory.to_read(tensor)

    def write(self, Tensor tensor not None):
        """The view that a step gets, to write this. A result is one too: each call's is its own."""
        self.refuse_gradient(tensor)
        return self.memory.to_write(tensor)

    cdef object target(self, Tensor tensor, bint is_overwritten):
        """The view that a step writes, and whether that is of a new buffer."""
        fresh = self.memory.to_overwrite(tensor) if is_overwritten else None
        view = fresh or self.write(tensor)
        if tensor.is_symbolic:  # as a run would, so that a gradient knows if it has lost a value
            mark_written(&tensor.descriptor)
        return view, fresh is not None

    def require(self, Tensor holds not None, failure):
        if not self.memory.is_constant(holds):
            self.memory.steps.append(Step("check", "check", [self.read(holds)], [], False, failure))
        elif not holds:
            raise failure

    cdef int refuse_gradient(self, Tensor tensor) except -1:
        cdef Tensor root = tensor if tensor.root is None else tensor.root
        if marks_of(&tensor.descriptor) & DIFFERENTIATED and not self.allows_gradients:
            for suspect in (root, tensor):
                if watching.differentiator.needs_gradient(suspect):
                    if not suspect.is_symbolic:
                        self.memory.capture(suspect)  # so that a guard sees when it needs none
                    raise self.gradient_error()
        return 0

    cdef object gradient_error(self):
        self.met_gradient = True
        return error(LMMC_STATUS_NOT_IMPLEMENTED,
                     "Graph: a graph that is built by hand computes no gradients; use no_grad() or "
                     "detach(), or else lmmc.compile")

    cdef int refuse_gradients(self) except -1:
        raise self.gradient_error()

    cdef int before_recording_write(self, Tensor target) except -1:
        """It would change the history of a tensor that outlasts the trace."""
        if not self.memory.is_constant(target) and self.read(target).buffer.is_external:
            raise self.gradient_error()
        return 0

    cdef bint are_constant(self, tensors) except -1:
        for tensor in tensors:
            if tensor is not None and not self.memory.is_constant(tensor):
                return False
        return True

    cdef list read_all(self, tensors):
        return [None if tensor is None else self.read(tensor) for tensor in tensors]

    cdef object folded(self, outcome, Tensor out):
        if out is None:
            for result in outcome if type(outcome) is tuple else (outcome,):
                self.memory.claim(result)
        return outcome

    cdef Tensor temporary(self, like, const lmmc_tensor_t *layout, lmmc_device_t device):
        return self.memory.symbolic(like, layout, device, "temporary", "")

    cdef Tensor define(self, kind, const char *op, list inputs, detail, like,
                       const lmmc_tensor_t *layout, lmmc_device_t device):
        cdef Tensor result = self.temporary(like, layout, device)
        self.memory.steps.append(Step(kind, op.decode(), inputs, [self.read(result)], True, detail))
        return result

    cdef tuple define_both(self, const Call *call, list inputs, like, lmmc_tensor_t *layout):
        cdef const char *op = OPS[<int>call.op].name
        cdef int64_t dims[LMMC_MAX_RANK]
        cdef lmmc_dtype_t dtype = shape_of_extra(call, dims)
        first = self.define("call", op, inputs, primitive_of(call), like, layout, call.device)
        describe_layout(op, layout, dtype, lmmc_dims(dims, call.ndim), ROW_MAJOR)
        second = self.temporary(like, layout, call.device)
        self.memory.steps[-1].outputs.append(self.read(second))
        return first, second

    cdef object call(self, Call *call, like, Tensor out):
        cdef const char *op = OPS[<int>call.op].name
        cdef lmmc_tensor_t layout
        cdef int i
        cdef unsigned int changes = changes_to_inputs(call)
        tensors = [None if call.numbers >> i & 1 else tensor_with(call.inputs[i])
                   for i in range(OPS[<int>call.op].arity)]
        if self.are_constant([out, *tensors]):
            check_unchanged(call, changes)
            return self.folded(perform(call, like, out), out)
        inputs = self.read_all(tensors)
        check_unchanged(call, changes)
        if out is None:
            describe_layout(op, &layout, call.result_dtype,
                            lmmc_dims(call.dims, call.ndim), ROW_MAJOR)
            order_like_inputs(call, &layout)
            if call.result_count > 1:
                return self.define_both(call, inputs, like, &layout)
            return self.define("call", op, inputs, primitive_of(call), like, &layout, call.device)
        check(check_output(call, &out.descriptor))
        view, is_fresh = self.target(out, is_elementwise(call.op))
        self.memory.steps.append(Step("call", op.decode(), inputs, [view], is_fresh,
                                      primitive_of(call)))
        return out

    cdef Tensor unknown_mask(self, list picks):
        for pick in picks:
            if pick is not None and (<Tensor>pick).descriptor.dtype == LMMC_BOOL:
                if not self.memory.is_constant(pick):
                    return pick
        return None

    cdef Tensor gather(self, Tensor x, list picks):
        cdef Selection selection
        cdef lmmc_tensor_t layout
        if self.are_constant([x, *picks]):
            return self.folded(perform_gather(x, picks), None)
        if self.unknown_mask(picks) is not None:
            raise invalid("index: the shape of x[mask] depends on the mask's values, which a trace "
                          "does not have; use lmmc.where or masked_fill, or index outside the "
                          "compiled function")
        select("index", x, picks, &selection)
        describe_layout("index", &layout, x.descriptor.dtype,
                        lmmc_dims(selection.dims, selection.ndim), ROW_MAJOR)
        return self.define("gather", "index", self.read_all([x, *picks]), None, x, &layout,
                           x.descriptor.device)

    cdef int scatter(self, const char *op, Tensor target, list picks, Tensor values,
                     bint accumulates) except -1:
        cdef Selection selection
        if self.are_constant([target, values, *picks]):
            return perform_scatter(op, target, picks, values, accumulates)
        if self.unknown_mask(picks) is None:  # otherwise each run makes this check
            select(op, target, picks, &selection)
        check(check_writable(op, &target.descriptor))
        inputs = self.read_all([values, *picks])
        view, _ = self.target(target, False)
        self.memory.steps.append(Step("scatter", op.decode(), inputs, [view], False, accumulates))
        return 0

    cdef Tensor join(self, const char *op, tuple tensors, int64_t axis, bint stacks, like,
                     Tensor out):
        cdef lmmc_tensor_t layout
        if self.are_constant([out, *tensors]):
            return self.folded(perform_join(op, tensors, axis, stacks, like, out), out)
        describe_joined(op, tensors, axis, stacks, &layout)
        inputs = self.read_all(tensors)
        cdef lmmc_device_t device = (<Tensor>tensors[0]).descriptor.device
        if out is None:
            return self.define("join", op, inputs, (axis, stacks), like, &layout, device)
        if out.descriptor.device != device:
            check(refuse_devices(op, device, out.descriptor.device))
        if numel(live(op, out)) == 0 and not has_shape(&out.descriptor, layout.ndim, layout.dims):
            layout.dtype = out.descriptor.dtype
            take_over(out, self.define("join", op, inputs, (axis, stacks), None, &layout, device))
            return out
        check(check_output_fits(op, layout.dtype, lmmc_tensor_shape(&layout), &out.descriptor))
        view, _ = self.target(out, False)
        self.memory.steps.append(Step("join", op.decode(), inputs, [view], False, (axis, stacks)))
        return out

    def record_opaque(self, entry, tuple arguments not None):
        return self.opaque(entry, arguments, {})

    cdef object opaque(self, entry, tuple arguments, dict options):
        cdef Tensor tensor, result
        call, tensors = OpaqueCall.of(entry, arguments, options)
        inputs = self.read_all(tensors)
        set_thread_tracer(None)
        try:
            stand_ins = [tensor.clone() if self.memory.is_constant(tensor) else stand_in_for(tensor)
                         for tensor in tensors]
            versions = [version_of(stand_in) for stand_in in stand_ins]
            results = call.rehearse(stand_ins)
        finally:
            set_thread_tracer(self)

        outputs = []
        for position, (stand_in, version) in enumerate(zip(stand_ins, versions)):
            tensor = tensors[position]
            if version_of(stand_in) != version:
                if stand_in.shape != tensor.shape:  # an empty `out=`
                    take_over(tensor, self.temporary(None, &(<Tensor>stand_in).descriptor,
                                                     tensor.descriptor.device))
                check(check_writable(entry.__name__.encode(), &tensor.descriptor))
                inputs[position], _ = self.target(tensor, False)
                outputs.append(inputs[position])
        known = {id(stand_in): tensor for stand_in, tensor in zip(stand_ins, tensors)}
        for position, result in enumerate(results):
            if id(result) not in known:
                if result.requires_grad:
                    raise self.gradient_error()
                known[id(result)] = self.symbolic_like(result)
                outputs.append(self.read(known[id(result)]))
                call.new_results.append(position)
        self.memory.steps.append(Step("opaque", call.name, inputs, outputs, False, call))
        return call.result_from([known[id(result)] for result in results])

    cdef Tensor symbolic_like(self, Tensor result):
        """With its strides, unless they leave gaps or run backward."""
        cdef lmmc_device_t device = result.descriptor.device
        cdef Tensor tensor = self.temporary(result, &result.descriptor, device)
        cdef lmmc_tensor_t layout
        if self.read(tensor).is_whole and not tensor.readonly:
            return tensor
        describe_layout("trace", &layout, result.descriptor.dtype,
                        lmmc_tensor_shape(&result.descriptor), ROW_MAJOR)
        return self.temporary(result, &layout, device)

    cdef int viewed(self, Tensor _view, Tensor source) except -1:
        """No step names the source, yet it may have a hook, or be set to other memory."""
        if not source.is_symbolic and not self.memory.is_constant(source):
            self.memory.capture(source)
        return 0

    cdef int allocated(self, Tensor tensor) except -1:
        return self.memory.claim_blank(tensor)

    cdef int before_exporting(self, const char *op, Tensor tensor) except -1:
        self.before_reading(op, tensor)
        return self.memory.share(tensor)

    cdef int before_reading(self, const char *op, Tensor tensor) except -1:
        if self.memory.is_constant(tensor):
            return 0
        self.refuse_gradient(tensor)
        why = ("is symbolic, so it has no values until the graph runs"
               if marks_of(&tensor.descriptor) & SYMBOLIC
               else "is captured, so each run may find other values in it")
        raise invalid(f"{op.decode()}: this tensor {why}, and neither Python nor a shape can "
                      "depend on them; use lmmc.where for a branch and a vector for an index, or "
                      "read it outside the compiled function and pass the number")


cdef tuple version_of(Tensor tensor):
    cdef Storage *storage = <Storage *>tensor.descriptor.storage
    return <size_t>storage, storage.version

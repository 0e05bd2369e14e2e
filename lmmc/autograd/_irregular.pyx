"""The gradients of what no Call describes: indexing by tensors, assignment by them, and joins."""
cimport cython

from lmmc._core.tensor.shape cimport numel
from lmmc._core.types cimport *
from lmmc._tensor.dispatch.calls cimport alias, allocate, allocate_on, gather, scatter
from lmmc._tensor.dispatch.engine cimport below_gradients
from lmmc.autograd._history cimport check_write, node_of, record_write, set_history
from lmmc.autograd._nodes cimport Flow, Node, Sweep, describe, no_change_to, started, zeros_for
from lmmc.autograd._operations cimport Operation

from lmmc import _ops
from lmmc._ops._framework.outputs import deliver


@cython.auto_pickle(False)
cdef class Picking(Operation):
    cdef int save_picks(self, list picks) except -1:
        self.saved = {"picks": tuple([None if pick is None else self.save(pick, None, ())
                                      for pick in picks])}
        return 0

    cdef list picks(self):
        return list(self.restored(self.what_was_saved()["picks"]))


@cython.final
@cython.auto_pickle(False)
cdef class Gather(Picking):
    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        cdef Node source = self.inputs[0]
        if not sweep.wants(source):
            return 0
        cdef Tensor totals = zeros_for(source)
        scatter("backward", alias(totals), self.picks(), alias(flow.total), True)
        return sweep.give(source, totals)


cdef Tensor record_gather(Tensor x, list picks):
    cdef Node source = node_of(x)
    if source is None:
        return below_gradients().gather(x, picks)
    cdef Gather node = started(Gather.__new__(Gather), "index", (source,))
    node.save_picks(picks)
    cdef Tensor result = below_gradients().gather(x, picks)
    describe(node, &result.descriptor)
    set_history(result, node)
    return result


cdef Tensor of_the_last_writes(Tensor picked, Node target, list picks):
    """Where an index repeats, only the value that was written last has a gradient."""
    if all([pick is None or (<Tensor>pick).descriptor.dtype == LMMC_BOOL for pick in picks]):
        return picked
    cdef Tensor turns = _ops.arange(picked.numel(), device=picked.device).view(picked.shape)
    cdef Tensor last = allocate_on("backward", target.device, LMMC_INT64,
                                   lmmc_dims(target.dims, target.ndim), False)
    scatter("backward", last, picks, turns, False)
    return picked.where(gather(last, picks) == turns, 0)


@cython.final
@cython.auto_pickle(False)
cdef class Scatter(Picking):
    cdef bint accumulates

    cdef Node twin(self):
        cdef Scatter node = Node.twin(self)
        node.accumulates = self.accumulates
        return node

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        cdef Node target = self.inputs[0], values = self.inputs[1]
        cdef list picks = self.picks()
        if sweep.wants(values) and flow.total.is_meta:  # where a mask could pick nothing out
            sweep.give(values, zeros_for(values))
        elif sweep.wants(values):
            picked = gather(alias(flow.total), picks)
            sweep.give(values, picked if self.accumulates
                       else of_the_last_writes(picked, self, picks))
        if not sweep.wants(target):
            return 0
        if not self.accumulates:
            flow.make_private()
            zero = allocate("backward", self.dtype, lmmc_dims(NULL, 0), True)
            scatter("backward", alias(flow.total), picks, zero, False)
        return sweep.give(target, flow.total)


cdef int record_scatter(const char *op, Tensor target, list picks, Tensor values,
                        bint accumulates) except -1:
    cdef tuple inputs = (node_of(target), node_of(values))
    if not check_write(op.decode(), target, inputs != (None, None)):
        return below_gradients().scatter(op, target, picks, values, accumulates)
    cdef Scatter node = started(Scatter.__new__(Scatter), "index_put", inputs)
    node.accumulates = accumulates
    node.save_picks(picks)
    describe(node, &target.descriptor)
    below_gradients().scatter(op, target, picks, values, accumulates)
    return record_write(target, node, True)


@cython.final
@cython.auto_pickle(False)
cdef class Join(Node):
    cdef int64_t axis
    cdef list lengths  # of each input along the axis, unless they were stacked

    cdef Node twin(self):
        cdef Join node = Node.twin(self)
        node.axis, node.lengths = self.axis, self.lengths
        return node

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        cdef Py_ssize_t i, start = 0
        cdef Node node
        for i in range(len(self.inputs)):
            node, length = self.inputs[i], 1 if self.lengths is None else self.lengths[i]
            if sweep.wants(node):
                if self.lengths is None:
                    sweep.give(node, flow.total.select(self.axis, i))
                else:
                    sweep.give(node, flow.total.narrow(self.axis, start, length) if length
                               else no_change_to(node))
            start += length
        return 0


cdef Tensor record_join(const char *op, tuple tensors, int64_t axis, bint stacks, like, Tensor out):
    cdef tuple inputs = tuple([node_of(tensor) for tensor in tensors])
    cdef bint is_constant = inputs.count(None) == len(inputs)
    if is_constant and (out is None or not check_write(op.decode(), out, False)):
        return below_gradients().join(op, tensors, axis, stacks, like, out)
    cdef Tensor result = below_gradients().join(op, tensors, axis, stacks, like, None), tensor
    cdef Join node
    if not is_constant:
        node = started(Join.__new__(Join), "stack" if stacks else "cat", inputs)
        describe(node, &result.descriptor)
        node.axis = axis + node.ndim if axis < 0 else axis
        if not stacks:  # an empty vector is left out, whatever the rank of the others
            node.lengths = [tensor.descriptor.dims[node.axis] if numel(&tensor.descriptor) else 0
                            for tensor in tensors]
        set_history(result, node)
    return deliver(op.decode(), result, out)

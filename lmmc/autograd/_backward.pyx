"""Going back through a graph.

Nodes are taken from a heap, youngest first. The sweep's state is apart from them, so threads can
share a graph, and nothing recurses deeply.
"""
cimport cython
from cpython.exc cimport PyErr_CheckSignals

from lmmc._core.tensor.device cimport goes_to, refuse_devices
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, kind_of
from lmmc._core.tensor.shape cimport has_shape, numel
from lmmc._tensor.dispatch.calls cimport assign, on_device
from lmmc._tensor.dispatch.modes cimport (
    AUTOCAST, DEFAULT_DEVICE, NO_GRAD, set_thread_devices, set_thread_mode, suspend,
)
from lmmc._tensor.dispatch.watching cimport differentiator, thread_tracer
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live
from lmmc.autograd._history cimport node_of
from lmmc.autograd._nodes cimport Flow, Leaf, Node, Sweep, zeros_for

from collections.abc import Mapping
from heapq import heappop

from lmmc._errors import invalid, mismatch, wrong_type


def refuse_tracing() -> None:
    """A trace of a function has no place for a backward pass, and its tracer raises to say so."""
    if thread_tracer() is not None:
        thread_tracer().refuse_gradients()


cdef list nodes_of(str op, str role, tensors):
    cdef list nodes = []
    if isinstance(tensors, Tensor):
        tensors = (tensors,)
    elif isinstance(tensors, Mapping):
        tensors = tensors.values()
    elif not hasattr(tensors, "__iter__"):
        raise wrong_type(op, f"a Tensor or a sequence of them as {role}s", tensors)
    for tensor in tensors:
        if not isinstance(tensor, Tensor):
            raise wrong_type(op, f"only tensors as {role}s", tensor)
        live(op.encode(), tensor)
        nodes.append(node_of(tensor))
        if nodes[-1] is None:
            raise invalid(f"{op}: {role} {len(nodes) - 1} does not require grad, and has no "
                          "grad_fn")
    if not nodes:
        raise invalid(f"{op}: the {role}s cannot be empty")
    return nodes


cdef Tensor first_gradient(str op, Node output, given):
    cdef Tensor gradient
    cdef bint is_complex = kind_of(output.dtype) == KIND_COMPLEX
    if given is None:
        gradient = zeros_for(output)
        if numel(&gradient.descriptor) != 1 or is_complex:
            raise invalid(f"{op}: a gradient is implied only for a real scalar output, not for "
                          f"{gradient.dtype} of shape {tuple(gradient.shape)}")
        return assign(gradient, 1)
    if not isinstance(given, Tensor):
        raise wrong_type(op, "a Tensor or None as a gradient", given)
    gradient = given
    if (not has_shape(live(op.encode(), gradient), output.ndim, output.dims)
            or (kind_of(gradient.descriptor.dtype) == KIND_COMPLEX) != is_complex):
        raise mismatch(f"{op}: a gradient of {gradient.dtype} and shape {tuple(gradient.shape)} "
                       f"does not fit an output of {output._describe()}")
    if not goes_to(&gradient.descriptor, output.device):
        check(refuse_devices(op.encode(), output.device, gradient.descriptor.device))
    return on_device(gradient, output.device)


cdef set leading_to(list outputs, set ends):
    """The nodes that lie on a path from an output to one of the ends."""
    cdef Node node, source
    earliest = min([node.sequence for node in ends])
    cdef dict reached = {node.sequence: node for node in outputs}
    cdef list unvisited = list(outputs)
    while unvisited:
        for source in (<Node>unvisited.pop()).inputs:
            if source is not None and earliest <= source.sequence not in reached:
                reached[source.sequence] = source
                unvisited.append(source)
    cdef set found = set(ends)
    for sequence in sorted(reached):
        node = reached[sequence]
        if not found.isdisjoint(node.inputs):
            found.add(node)
    return found


cdef int run_hooks(Flow flow) except -1:
    cdef Node node = flow.node
    for hook in list(node.hooks.values()):
        answer = hook(flow.total)
        if answer is None:
            continue
        if not isinstance(answer, Tensor):
            raise wrong_type("backward", "a Tensor or None from a hook", answer)
        if (not has_shape(live("backward", answer), node.ndim, node.dims)
                or (<Tensor>answer).descriptor.dtype != node.dtype):
            raise mismatch(f"backward: a hook gave {answer.dtype} of shape {tuple(answer.shape)} "
                           f"for a gradient of {node._describe()}")
        if (<Tensor>answer).descriptor.device != node.device:
            check(refuse_devices("backward", node.device, (<Tensor>answer).descriptor.device))
        flow.total = answer
    return 0


cdef int fill_leaf(Leaf leaf, Flow flow) except -1:
    leaf.accumulate(flow)
    if leaf.accumulation_hooks and (owner := leaf.owner()) is not None:
        for hook in list(leaf.accumulation_hooks.values()):
            if hook(owner) is not None:
                raise invalid("backward: a hook that runs after accumulation must return None")
    return 0


cdef int observe(Flow flow, bint is_end, dict found) except -1:
    """Shows a finished gradient to all that asked for it."""
    cdef Node node = flow.node
    if flow.is_incomplete:
        raise invalid(f"backward: the gradient of a tensor that repeats its elements "
                      f"({node._describe()}) cannot be told once it is used through a view; call "
                      "contiguous() on it first")
    if type(node) is Leaf and not (<Leaf>node).requires_grad:
        return 0
    if node.hooks:
        flow.make_private()
        run_hooks(flow)
    if is_end and found is not None:
        if thread_tracer() is None:  # a graph's caller sees to that
            flow.make_private()
        found[node] = flow.total
    if type(node) is Leaf:
        if is_end and found is None:
            fill_leaf(node, flow)
    elif node.retains_grad or (is_end and found is None):
        node.retains_grad = True
        gradient = flow.total  # still on its way, so not for `accumulate` to take
        node.accumulate(flow)
        del gradient
    return 0


cdef int sweep_from(str op, list starts, gradients, list inputs, dict found, bint keeps,
                    bint create_graph) except -1:
    cdef bint is_end
    cdef set ends = None if inputs is None else set(inputs)
    cdef Sweep sweep = Sweep()
    cdef Flow flow
    cdef Node node
    if ends is not None:
        sweep.ends, sweep.wanted = ends, leading_to(starts, ends)
    cdef int devices = suspend(DEFAULT_DEVICE | AUTOCAST)
    cdef int former = set_thread_mode(0 if create_graph else NO_GRAD)
    try:
        for node, given in zip(starts, gradients):
            given = first_gradient(op, node, given)
            if sweep.wants(node):
                sweep.give(node, given)
        # A node is younger than its inputs, so all of its gradient has come when its turn does.
        while sweep.queue:
            PyErr_CheckSignals()
            flow = sweep.flows.pop(heappop(sweep.queue))
            flow.finish()
            node = flow.node
            is_end = type(node) is Leaf if ends is None else node in ends
            if is_end or node.hooks or node.retains_grad:
                observe(flow, is_end, found)
            if ends is None or not sweep.wanted.isdisjoint(node.inputs):
                node.propagate(flow, sweep)
                if not keeps:
                    node.release()
    finally:
        set_thread_mode(former)
        set_thread_devices(devices)
    return 0


cdef int sweep_back(str op, outputs, gradients, list inputs, dict found, retain_graph,
                    bint create_graph) except -1:
    cdef list starts = nodes_of(op, "output", outputs)
    if gradients is None or isinstance(gradients, Tensor):
        gradients = [gradients] * (len(starts) if gradients is None else 1)
    elif not isinstance(gradients, (tuple, list)):
        raise wrong_type(op, "a Tensor or a sequence of them as gradients", gradients)
    if len(gradients) != len(starts):
        raise mismatch(f"{op}: {len(gradients)} gradients do not match {len(starts)} outputs")
    return sweep_from(op, starts, gradients, inputs, found,
                      create_graph if retain_graph is None else retain_graph, create_graph)


def accumulate_gradients(outputs, gradients, retain_graph, bint create_graph, inputs) -> None:
    refuse_tracing()
    with cython.critical_section(differentiator):
        ends = None if inputs is None else nodes_of("backward", "input", inputs)
        sweep_back("backward", outputs, gradients, ends, None, retain_graph, create_graph)


def find_gradients(outputs, gradients, retain_graph, bint create_graph, inputs) -> list:
    refuse_tracing()
    cdef dict found = {}
    with cython.critical_section(differentiator):
        ends = nodes_of("grad", "input", inputs)
        sweep_back("grad", outputs, gradients, ends, found, retain_graph, create_graph)
    return [found.get(node) for node in ends]

"""A part of a recorded graph, kept as a pattern from which to make more like it.

A trace records its nodes once, over symbolic tensors. The same nodes over other saved tensors give
the backward pass of any run of that trace.
"""
cimport cython

from lmmc._tensor.tensor cimport Tensor
from lmmc.autograd._nodes cimport describe_as, started
from lmmc.autograd._operations cimport Operation, Output, Saved
from lmmc.autograd._views cimport View

from weakref import ref

from lmmc._errors import invalid


cdef set nodes_behind(list starts, dict ends):
    """Those that the starts' gradients reach on their way to the ends."""
    cdef set found = set()
    cdef list unvisited = list(starts)
    while unvisited:
        for node in (<Node>unvisited.pop()).inputs:
            if node is not None and node not in ends and node not in found:
                found.add(node)
                unvisited.append(node)
    return found


cdef object with_saved(value, dict twins, replace):
    """What a node saved, with `replace(saved)` for each tensor."""
    cdef Saved saved
    if isinstance(value, Tensor):
        raise invalid("compile: an op's gradient needs a tensor inside a list")
    if isinstance(value, (tuple, list)):
        items = [with_saved(item, twins, replace) for item in value]
        return type(value)(items) if any([a is not b for a, b in zip(items, value)]) else value
    if type(value) is not Saved:
        return value
    saved = replace(value)
    saved.node, saved.output = twins.get((<Saved>value).node), (<Saved>value).output
    if type(saved.node) is View:  # a view of the saved tensor may be placed by this geometry
        move(<View>saved.node, <char *>saved.tensor.descriptor.data)
    return saved


cdef void move(View node, char *address) noexcept:
    node.whole.data = address + (<char *>node.whole.data - <char *>node.part.data)
    node.part.data = address


cdef Node twin_of(Node node, int64_t sequence, dict twins, replace):
    """`twins` has the nodes that stand for its inputs. With no `replace`, it is released."""
    cdef Node twin = node.twin()
    cdef Operation operation
    twin.sequence, twin.inputs = sequence, tuple([twins.get(source) for source in node.inputs])
    if type(twin) is Output:
        (<Operation>twin.inputs[0]).outputs[(<Output>twin).position] = ref(twin)
    elif isinstance(twin, Operation):
        operation = twin
        operation.holds_tensors = (<Operation>node).holds_tensors
        if replace is not None:
            operation.saved = {name: with_saved(value, twins, replace)
                               for name, value in (<Operation>node).saved.items()}
    return twin


cdef int put_in_front(Node front, Node node) except -1:
    """So that a gradient of the op's saved result passes through the front too."""
    if type(node) is Output:
        (<Operation>node.inputs[0]).outputs[(<Output>node).position] = ref(front)
    elif isinstance(node, Operation):
        (<Operation>node).front = ref(front)
    return 0


cdef Leaf leaf_like(Node node):
    cdef Leaf leaf = started(Leaf.__new__(Leaf), "leaf", ())
    describe_as(leaf, node)
    leaf.requires_grad = True
    return leaf


@cython.final
@cython.auto_pickle(False)
cdef class Tape:
    """It holds no node of the graph that it was made from."""

    def __cinit__(self, list starts not None, list ends not None):
        self.ends = [leaf_like(node) for node in ends]
        cdef dict twins = dict(zip(ends, self.ends))
        originals = sorted(nodes_behind(starts, twins) | set(starts),
                           key=lambda node: (<Node>node).sequence)
        if any([type(node) is Leaf for node in originals]):
            raise invalid("compile: a gradient goes to a tensor that the trace did not see")
        behind = [nodes_behind([start], twins) for start in starts]
        self.inner = [[i for i, other in enumerate(starts) if other in nodes] for nodes in behind]
        self.nodes, self.examples, self.slots, self.needs = [], [], {}, []
        places = {}

        def add_slot(Saved original):
            cdef Tensor tensor = original.tensor
            if original.is_modified():
                raise invalid("compile: it writes a tensor that a gradient needs")
            key = (<size_t>tensor.descriptor.data, tensor.dtype, tensor.shape, tensor.stride())
            if places.setdefault(key, len(self.examples)) == len(self.examples):
                self.examples.append(tensor)
            cdef Saved saved = Saved.__new__(Saved)
            saved.tensor, self.slots[saved] = tensor, places[key]
            self.needs[-1].append(places[key])
            return saved

        for node in originals:
            self.needs.append([])
            twins[node] = twin_of(node, 0, twins, add_slot)
            self.nodes.append(twins[node])
        positions = {node: position for position, node in enumerate(originals)}
        self.starts = [positions[node] for node in starts]
        self.reach = [{slot for node in (start, *nodes) for slot in self.needs[positions[node]]}
                      for start, nodes in zip(starts, behind)]

    cdef list instantiate(self, list ends, list saved, dict fronts, int64_t first):
        """New nodes, at every other place in the order from `first` on.

        `saved` has a Saved for each slot, or None if that was freed. `fronts` has, by position,
        nodes through which the gradients of some of the new ones must pass.
        """
        cdef dict twins = dict(zip(self.ends, ends))
        cdef list made = []

        def from_slot(original):
            return (<Saved>saved[self.slots[original]]).twin()

        for position, node in enumerate(self.nodes):
            is_freed = any([saved[slot] is None for slot in self.needs[position]])
            made.append(twin_of(node, first + 2 * position, twins, None if is_freed else from_slot))
            twins[node] = fronts.get(position, made[-1])
            if position in fronts:
                put_in_front(fronts[position], made[-1])
        return made

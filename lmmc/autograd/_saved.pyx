"""Access to what recorded ops have saved, for code that drops it and computes it again."""
from lmmc._tensor.tensor cimport Tensor
from lmmc.autograd._history cimport node_of
from lmmc.autograd._nodes cimport Node, reserve_sequences
from lmmc.autograd._operations cimport Operation, Saved


def next_sequence():
    """The place, in the order of nodes, that the next one will take."""
    return reserve_sequences(0)


def savers_behind(list tensors, first):
    """The nodes that hold tensors, back to the place `first`. Only the graph decides the order."""
    cdef list savers = [], unvisited = [node_of(<Tensor?>tensor) for tensor in tensors]
    cdef set seen = set()
    cdef Node node
    while unvisited:
        node = unvisited.pop()
        if node is None or node.sequence < first or node in seen:
            continue
        seen.add(node)
        unvisited += node.inputs
        if (isinstance(node, Operation) and (<Operation>node).holds_tensors
                and (<Operation>node).saved is not None):
            savers.append(node)
    return savers


def summary_of(Operation node not None):
    """Its op, and the layout and version of each tensor that it saved."""
    saved = [item for value in node.saved.values()
             for item in (value if isinstance(value, tuple) else (value,)) if type(item) is Saved]
    return node.op, [((<Saved>item).tensor.shape, (<Saved>item).tensor.dtype, (<Saved>item).version)
                     for item in saved]


def saved_by(Operation node not None):
    return node.saved


def defer(Operation node not None, recover):
    """Drops what it saved. If it comes to need that, it calls `recover`."""
    node.saved = {None: recover}

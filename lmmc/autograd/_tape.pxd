cimport cython
from libc.stdint cimport int64_t

from lmmc.autograd._nodes cimport Leaf, Node


@cython.final
cdef class Tape:
    cdef list nodes  # oldest first
    cdef list ends  # a stand-in for the node of each source
    cdef list starts  # the position among the nodes of each result's
    cdef list examples  # the tensors that the nodes saved; each Saved of theirs has a slot here
    cdef dict slots
    cdef list needs  # for each node, its slots
    cdef list inner  # for each start, the other starts that its gradient flows through
    cdef list reach  # for each start, the slots that its gradient needs

    cdef list instantiate(self, list ends, list saved, dict fronts, int64_t first)


cdef Leaf leaf_like(Node node)
cdef set nodes_behind(list starts, dict ends)

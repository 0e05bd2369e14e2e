"""The graph that ops record, and the gradients that flow back through it."""
cimport cython
from cpython.object cimport PyObject, PyTypeObject
from libc.stdint cimport uint32_t

from lmmc._core.api cimport *
from lmmc._core.ops.attributes cimport reduction_attributes_t
from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX
from lmmc._core.tensor.shape cimport has_shape, is_contiguous, itemsize, numel
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage
from lmmc._runtime.builtins cimport counter_read
from lmmc._runtime.freeing cimport free_shallowly
from lmmc._tensor.arguments cimport to_tuple
from lmmc._tensor.dispatch.calls cimport (
    allocate_on, binary, copy, dispatch, on_device, start, view_with,
)
from lmmc._tensor.dispatch.modes cimport is_recording
from lmmc._tensor.dispatch.watching cimport INPUT, SYMBOLIC, differentiator, marks_of
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.slots cimport deallocator, replace_dealloc
from lmmc._tensor.tensor cimport live

from _thread import RLock
from heapq import heappush

from lmmc._errors import mismatch


cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject *instance)
    void PyObject_GC_UnTrack(void *instance)


cdef enum:
    FEW_HALF_TERMS = 2
    FEW_TERMS = 8


cdef int64_t nodes_made = 0


@cython.auto_pickle(False)
@cython.binding(False)
cdef class Node:
    """One value in a computation, with the op that made it."""

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        """Passes the gradient of this value on to the inputs."""
        return 0

    cdef void release(self) noexcept:
        """Drops the tensors that were saved for `propagate`."""

    cdef Node twin(self):
        """A node for the same op, which has no inputs yet and has saved nothing."""
        cdef Node node = type(self).__new__(type(self))
        node.op = self.op
        describe_as(node, self)
        return node

    cdef int accumulate(self, Flow flow) except -1:
        if self.lock_era is not differentiator:
            lock = RLock()
            if self.lock_era is not differentiator:  # a collection may have let another thread in
                self.lock, self.lock_era = lock, differentiator
        with self.lock:
            if self.grad is None:
                self.grad = (flow.total if flow.is_private()
                             else copy(flow.total, LMMC_DTYPE_NONE, False))
            elif is_recording():
                self.grad = binary(LMMC_OP_ADD, self.grad, flow.total, None)
            else:
                binary(LMMC_OP_ADD, self.grad, flow.total, self.grad)
        return 0

    def name(self):
        words = self.op.replace(".", "_").split("_")
        return "".join([word[:1].upper() + word[1:] for word in words]) + "Backward"

    @property
    def next_functions(self):
        """For each operand, the node that its gradient goes to, and which output of that it is."""
        return tuple([(None, 0) if node is None else node._as_edge() for node in self.inputs])

    def _as_edge(self):
        return self, 0

    def _describe(self):
        return f"{dtype_object(self.dtype)} and shape {to_tuple(self.dims, self.ndim)}"

    def __repr__(self):
        return f"<{self.name()}>"


cdef void deallocate(PyObject *memory) noexcept:
    PyObject_GC_UnTrack(memory)
    free_shallowly(memory, <void **>(<Node>memory).dims, <void (*)(void *) noexcept>deallocate_now)


cdef deallocator deallocate_now = replace_dealloc(<PyTypeObject *>Node, deallocate)


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class Leaf(Node):
    def name(self):
        return "AccumulateGrad"


cdef Node started(Node node, str op, tuple inputs):
    global nodes_made
    nodes_made += 1
    node.op, node.inputs, node.sequence = op, inputs, nodes_made
    return node


cdef int64_t reserve_sequences(int64_t count) noexcept:
    global nodes_made
    nodes_made += count
    return nodes_made - count + 1


cdef void describe_as(Node node, Node model) noexcept:
    node.device, node.dtype, node.ndim = model.device, model.dtype, model.ndim
    node.dims = model.dims


cdef void describe(Node node, const lmmc_tensor_t *tensor) noexcept:
    cdef int axis
    node.device, node.dtype, node.ndim = tensor.device, tensor.dtype, tensor.ndim
    for axis in range(tensor.ndim):
        node.dims[axis] = tensor.dims[axis]


cdef Tensor zeros_for(Node node):
    return allocate_on("backward", node.device, node.dtype, lmmc_dims(node.dims, node.ndim), True)


cdef Tensor no_change_to(Node node):
    cdef Tensor zero = allocate_on("backward", node.device, node.dtype, lmmc_dims(NULL, 0), True)
    return view_with(lmmc_tensor_expand, zero, lmmc_dims(node.dims, node.ndim))


cdef Tensor in_shape_of(Node node, Tensor gradient):
    """Sums over the axes that the value was broadcast along, and expands any that are short."""
    cdef const lmmc_tensor_t *given = &gradient.descriptor
    cdef int axis, extra = given.ndim - node.ndim
    cdef uint32_t leading = (1u << max(extra, 0)) - 1
    cdef int64_t kept[LMMC_MAX_RANK]
    cdef Call call
    start(&call, LMMC_OP_SUM)
    cdef reduction_attributes_t *attrs = &call.attrs.reduction
    call.inputs[0], attrs.axes = given, leading
    for axis in range(max(extra, 0), given.ndim):
        kept[axis] = given.dims[axis]
        if given.dims[axis] != node.dims[axis - extra] and given.dims[axis] != 1:
            if node.dims[axis - extra] != 1:
                raise mismatch(f"backward: a gradient of shape {tuple(gradient.shape)} does not "
                               f"fit a tensor of shape {to_tuple(node.dims, node.ndim)}")
            attrs.axes, attrs.keepdim, kept[axis] = attrs.axes | 1u << axis, True, 1
    if attrs.axes:
        gradient = dispatch(&call, None, None)
        if attrs.keepdim and leading:
            gradient = view_with(lmmc_tensor_reshape, gradient, lmmc_dims(&kept[extra], node.ndim))
    if has_shape(&gradient.descriptor, node.ndim, node.dims):
        return gradient
    return view_with(lmmc_tensor_expand, gradient, lmmc_dims(node.dims, node.ndim))


@cython.final
@cython.auto_pickle(False)
cdef class Flow:
    """The gradient that has reached a node so far, in one sweep."""

    cdef bint is_private(self) noexcept:
        """Whether the total fills its memory, and nothing else can see that change."""
        if Py_REFCNT(<PyObject *>self.total) != 1 or type(self.total) is not Tensor:
            return False
        cdef const lmmc_tensor_t *total = &self.total.descriptor
        cdef Storage *storage = <Storage *>total.storage
        cdef int marks = marks_of(total), owners = 2 if marks & SYMBOLIC else 1  # a trace is one
        return (storage != NULL and counter_read(&storage.count) == owners
                and storage.deleter == NULL and not marks & INPUT
                and not total.flags & LMMC_READONLY and is_contiguous(total)
                and storage.end - storage.begin < numel(total) * itemsize(total) + ALIGNMENT
                and type(self.total.history) is not Leaf)

    def make_private(self):
        """For whatever may write to the total, as a user's code may."""
        if not self.is_private():
            self.total = copy(self.total, LMMC_DTYPE_NONE, False)

    cdef int expect(self, double terms) except -1:
        """Widens the total, once it has so many terms that their roundings could add up."""
        cdef Node node = self.node
        self.terms += terms
        if self.terms <= (FEW_HALF_TERMS if is_half(node.dtype) else FEW_TERMS):
            return 0
        cdef lmmc_dtype_t wide = wider_than(node.dtype)
        if self.total is None:
            self.total = allocate_on("backward", node.device, wide, lmmc_dims(node.dims, node.ndim),
                                     True)
        elif self.total.descriptor.dtype != wide:
            self.total = copy(self.total, wide, False)
        return 0

    cdef int finish(self) except -1:
        if self.terms > FEW_HALF_TERMS and self.total.descriptor.dtype != self.node.dtype:
            self.total = copy(self.total, self.node.dtype, False)
        return 0

    cdef int add(self, Tensor gradient) except -1:
        cdef bint in_place
        self.expect(1)
        if self.total is None:
            self.total = gradient
        else:
            in_place = self.is_private() and not is_recording()
            self.total = binary(LMMC_OP_ADD, self.total, gradient, self.total if in_place else None)
        return 0


@cython.auto_pickle(False)
cdef class Sweep:
    """One pass back through a graph. It keeps nothing on the nodes, so passes may share them."""

    def __cinit__(self):
        self.flows, self.queue = {}, []

    cdef bint wants(self, Node node) except -1:
        return node is not None and (self.wanted is None or node in self.wanted)

    cdef Flow flow_to(self, Node node):
        cdef object key = -node.sequence
        cdef Flow flow = self.flows.get(key)
        if flow is None:
            flow = self.flows[key] = Flow.__new__(Flow)
            flow.node = node
            heappush(self.queue, key)
        return flow

    cdef int give(self, Node node, Tensor gradient) except -1:
        """Adds to a node's gradient, in that node's shape and dtype, and on its device."""
        if kind_of(live("backward", gradient).dtype) == KIND_COMPLEX != kind_of(node.dtype):
            gradient = gradient.real
        if not has_shape(&gradient.descriptor, node.ndim, node.dims):
            gradient = in_shape_of(node, gradient)
        if gradient.descriptor.dtype != node.dtype:
            gradient = copy(gradient, node.dtype, True)
        return self.flow_to(node).add(on_device(gradient, node.device))

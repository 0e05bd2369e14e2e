"""The watcher that records gradients, and what Tensor's own members ask of it."""
cimport cython
from libc.stdint cimport int64_t

cimport lmmc._tensor.dispatch.watching as watching
from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.device cimport is_gpu, refuse_devices
from lmmc._core.tensor.shape cimport has_shape, numel
from lmmc._core.tensor.storage cimport Storage
from lmmc._core.types cimport *
from lmmc._ops.gradients cimport detached
from lmmc._ops.shape.resizing cimport move_to
from lmmc._tensor.dispatch.calls cimport copy, on_device
from lmmc._tensor.dispatch.engine cimport below_gradients
from lmmc._tensor.dispatch.modes cimport is_recording, set_thread_mode
from lmmc._tensor.dispatch.watching cimport (
    DIFFERENTIATED, Watcher, add_mark, changes_to_inputs, check_unchanged, thread_tracer,
)
from lmmc._tensor.free_threading cimport pause_other_threads, resume_other_threads
from lmmc._tensor.layouts cimport is_nested
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live
from lmmc.autograd._checksums cimport let_checksums_decide, take_checksums
from lmmc.autograd._geometry cimport find_image
from lmmc.autograd._history cimport DATA, check_write, node_of, record_view, set_history, uproot
from lmmc.autograd._irregular cimport record_gather, record_join, record_scatter
from lmmc.autograd._nodes cimport (
    Leaf, Node, describe, is_differentiable, reserve_sequences, started,
)
from lmmc.autograd._opaque cimport record_opaque
from lmmc.autograd._primitives cimport record_call

from os import register_at_fork
from warnings import warn
from weakref import ref

from lmmc import _errors
from lmmc._errors import error, invalid, mismatch, wrong_type
from lmmc._tensor.device import gpu_module
from lmmc.autograd._backward import accumulate_gradients

# These may run unasked, as in `math.exp(x)`, or look as if they kept the gradient.
cdef tuple CONVERSIONS = (b"tensor", b"float", b"complex")


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class RemovableHandle:
    cdef object hooks, key

    def __init__(self, str op, hooks, hook):
        if not callable(hook):
            raise wrong_type(op, "a callable", hook)
        self.hooks, self.key = hooks, object()
        hooks[self.key] = hook

    def remove(self):
        self.hooks.pop(self.key, None)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.remove()

    def __getstate__(self):  # so that a module that keeps its handles can be copied
        return self.hooks, self.key

    def __setstate__(self, state):
        self.hooks, self.key = state


cdef Leaf new_leaf(Tensor tensor):
    cdef Leaf leaf = started(Leaf.__new__(Leaf), "leaf", ())
    describe(leaf, &tensor.descriptor)
    return leaf


cdef Leaf leaf_of(Tensor tensor):
    """For a tensor that no recorded op made. It then counts as a view of nothing."""
    uproot(tensor)
    if tensor.history is None:
        set_history(tensor, new_leaf(tensor))
    return tensor.history


cdef Node required_node(str op, Tensor tensor):
    cdef Node node = node_of(tensor)
    if node is None:
        raise invalid(f"{op}: the tensor does not require grad")
    return node


cdef inline bint fits(Node node, Tensor tensor) noexcept:
    return (tensor.descriptor.dtype == node.dtype and tensor.descriptor.device == node.device
            and has_shape(&tensor.descriptor, node.ndim, node.dims))


cdef Tensor without_repeats(Tensor tensor):
    """Each element of a leaf has a gradient of its own, so it needs an address of its own."""
    return tensor if is_nested(&tensor.descriptor) else copy(detached(tensor), LMMC_DTYPE_NONE, 0)


cdef bint strands_views(Tensor root, Tensor shape) noexcept:
    """Whether other views may hold elements that the root is about to lose."""
    cdef lmmc_tensor_t unused
    cdef Storage *storage = <Storage *>root.descriptor.storage
    return (storage != NULL and storage.count > 2 and numel(&root.descriptor)
            and not find_image(&root.descriptor, &shape.descriptor, &shape.descriptor, &unused))


def refuse_former_leaf(_gradient):
    raise invalid("backward: a leaf has changed its shape, dtype or device since this graph was "
                  "recorded")


cdef int hand_over(str op, Tensor tensor, Tensor successor) except -1:
    """Gives a tensor's history to the private one whose memory and shape it is about to take."""
    uproot(tensor)
    cdef Node node = <Node>tensor.history
    cdef Leaf leaf, former
    successor.root = successor.history = None
    if node is not None and not fits(node, successor):
        if type(node) is not Leaf:
            raise mismatch(f"{op}: the result of a recorded op must stay {node._describe()}")
        former, leaf = node, new_leaf(successor)
        if former.requires_grad and not is_differentiable(leaf.dtype):
            raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                        f"{op}: a tensor that requires grad cannot become {successor.dtype}")
        leaf.requires_grad, leaf.hooks = former.requires_grad, former.hooks
        leaf.owner, leaf.accumulation_hooks = former.owner, former.accumulation_hooks
        if (former.grad is not None and (successor.is_meta or not tensor.is_meta)
                and has_shape(&successor.descriptor, node.ndim, node.dims)):
            leaf.grad = on_device(copy(detached(former.grad), leaf.dtype, False), leaf.device)
        former.hooks, node = {None: refuse_former_leaf}, leaf
    if node is not None:
        set_history(successor, node)
    return 0


cdef int set_data(Tensor tensor, Tensor data) except -1:
    if node_of(tensor) is not None:
        data = without_repeats(data)
    hand_over("data", tensor, data)
    move_to(tensor, data)
    return 0


cdef int check_may_require_grad(Tensor tensor) except -1:
    if not is_differentiable(live("requires_grad_", tensor).dtype):
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE, "requires_grad_: only floating-point and "
                    f"complex tensors can require gradients, not {tensor.dtype}")
    return 0


cdef int check_may_be_gradient(Tensor grad, Tensor tensor) except -1:
    if grad is tensor:
        raise invalid("grad: a tensor cannot be its own gradient")
    if grad.descriptor.device != tensor.descriptor.device:
        check(refuse_devices("grad", tensor.descriptor.device, grad.descriptor.device))
    if grad.dtype is not tensor.dtype or grad.shape != tensor.shape:
        raise mismatch(f"grad: {grad.dtype} of shape {tuple(grad.shape)} cannot be the "
                       f"gradient of {tensor.dtype} of shape {tuple(tensor.shape)}")
    return 0


cdef inline bint is_data(value) noexcept:
    """Whether it came from `.data`, or is a view of what did."""
    return isinstance(value, Tensor) and (
        <Tensor>value if (<Tensor>value).root is None else (<Tensor>value).root).history is DATA


cdef int before_write(Tensor target) except -1:
    """One through `.data` fails a later `backward` only if it changes a value that was saved."""
    if is_data(target) and thread_tracer() is None:
        if is_gpu(target.descriptor.device):
            gpu_module("checksums").take_checksums(target)
        if target.descriptor.storage != NULL:
            let_checksums_decide(target.descriptor.storage)
    return 0


cdef tuple edge_to(Node node):
    """The `grad_fn` and `output_nr` of a tensor with this node."""
    return (None, 0) if node is None or type(node) is Leaf else node._as_edge()


@cython.final
@cython.auto_pickle(False)
cdef class Differentiator(Watcher):
    """Without a GIL, whatever touches a history or a node is in a critical section on this.

    As with the GIL, that lapses while the thread waits, or runs a large op.
    """

    cdef Watcher former  # from before a fork, which may have come in the middle of a section

    cdef object call(self, Call *call, like, Tensor out):
        cdef unsigned int changes
        if out is not None and is_data(out):
            changes = changes_to_inputs(call)
            before_write(out)
            check_unchanged(call, changes)
        if is_recording():
            return record_call(call, like, out)
        return below_gradients().call(call, like, out)

    @cython.critical_section
    cdef Tensor gather(self, Tensor x, list picks):
        return record_gather(x, picks) if is_recording() else below_gradients().gather(x, picks)

    @cython.critical_section
    cdef int scatter(self, const char *op, Tensor target, list picks, Tensor values,
                     bint accumulates) except -1:
        before_write(target)
        if is_recording():
            return record_scatter(op, target, picks, values, accumulates)
        return below_gradients().scatter(op, target, picks, values, accumulates)

    @cython.critical_section
    cdef Tensor join(self, const char *op, tuple tensors, int64_t axis, bint stacks, like,
                     Tensor out):
        before_write(out)
        if is_recording():
            return record_join(op, tensors, axis, stacks, like, out)
        return below_gradients().join(op, tensors, axis, stacks, like, out)

    cdef object opaque(self, entry, tuple arguments, dict options):
        if arguments and is_data(arguments[0]) and entry.__name__.endswith("_"):
            before_write(arguments[0])
        if is_recording():
            return record_opaque(entry, arguments, options)
        return below_gradients().opaque(entry, arguments, options)

    @cython.critical_section
    cdef int viewed(self, Tensor view, Tensor source) except -1:
        return record_view(view, source)

    cdef int before_reading(self, const char *op, Tensor tensor) except -1:
        below_gradients().before_reading(op, tensor)
        if <bytes>op in CONVERSIONS and self.needs_gradient(tensor):
            warn(f"{op.decode()}: only the values of a tensor that requires grad are taken; call "
                 "detach() to say so, or use ops such as clone and stack to keep the gradient")
        return 0

    cdef int before_exporting(self, const char *op, Tensor tensor) except -1:
        if self.needs_gradient(tensor):
            raise error(LMMC_STATUS_INVALID_ARGUMENT,
                        f"{op.decode()}: a tensor that requires grad cannot share its memory; use "
                        "tensor.detach(), as in tensor.detach().numpy()", _errors.BufferError)
        return below_gradients().before_exporting(op, tensor)

    @cython.critical_section
    cdef bint needs_gradient(self, Tensor tensor) except -1:
        return is_recording() and node_of(tensor) is not None

    def next_sequence(self):
        return reserve_sequences(0)

    def exported(self, Tensor tensor):
        take_checksums(tensor.descriptor.storage)

    def as_data(self, Tensor alias):
        alias.history = DATA
        add_mark(alias, DIFFERENTIATED)  # so that its writes come here
        return alias

    @cython.critical_section
    def requires_grad(self, Tensor tensor):
        return node_of(tensor) is not None

    @cython.critical_section
    def set_requires_grad(self, Tensor tensor, bint requires_grad):
        cdef Node node = node_of(tensor)
        if node is not None and type(node) is not Leaf:
            if requires_grad:
                return
            raise invalid("requires_grad_: only a leaf can be changed; use detach() for the result "
                          "of a recorded op")
        check_may_require_grad(tensor)
        if not is_nested(&tensor.descriptor):
            set_data(tensor, without_repeats(tensor))
        leaf_of(tensor).requires_grad = requires_grad

    @cython.critical_section
    def check_write(self, str op, Tensor target):
        if is_recording():
            check_write(op, target, False)

    @cython.critical_section
    def cut_off(self, Tensor tensor):
        uproot(tensor)
        if type(tensor.history) is Leaf:
            (<Leaf>tensor.history).requires_grad = False
        else:
            tensor.history = None

    @cython.critical_section
    def set_data(self, Tensor tensor, Tensor data):
        set_data(tensor, data)

    @cython.critical_section
    def moving(self, str op, Tensor tensor, Tensor successor):
        hand_over(op, tensor, successor)

    @cython.critical_section
    def rearranging(self, str op, Tensor tensor, Tensor view):
        """The tensor is about to take the shape of this private view of it."""
        cdef Node node = node_of(tensor)
        cdef int former
        if node is None or type(node) is Leaf:
            if node is not None and (is_recording() or not is_nested(&view.descriptor)):
                raise invalid(f"{op}: a leaf tensor that requires grad cannot be changed in place")
            if tensor.root is None:
                hand_over(op, tensor, view)
            else:
                view.history = tensor.history
            return
        if tensor.root is None and strands_views(tensor, view):
            raise invalid(f"{op}: a tensor that requires grad cannot drop elements in place while "
                          "its memory is used elsewhere")
        view.history, former = None, set_thread_mode(0)  # its history must fit it, in any mode
        try:
            record_view(view, tensor)
        finally:
            set_thread_mode(former)
        node, view.history = node_of(view), tensor.history
        set_history(view, node)

    @cython.critical_section
    def grad_of(self, Tensor tensor):
        cdef Node node = node_of(tensor) or tensor.history
        if node is None:
            return None
        if node.grad is None and type(node) is not Leaf and not node.retains_grad:
            warn("backward fills the grad of a tensor that is no leaf only after retain_grad()")
        return node.grad

    @cython.critical_section
    def set_grad(self, Tensor tensor, Tensor grad):
        cdef Node node = node_of(tensor)
        if grad is None:
            if tensor.history is not None:
                (<Node>tensor.history).grad = None
            return
        check_may_be_gradient(grad, tensor)
        if node is None:
            node = leaf_of(tensor)
        node.grad = grad

    @cython.critical_section
    def grad_fn(self, Tensor tensor):
        return edge_to(node_of(tensor))[0]

    @cython.critical_section
    def output_nr(self, Tensor tensor):
        return edge_to(node_of(tensor))[1]

    @cython.critical_section
    def retains_grad(self, Tensor tensor):
        cdef Node node = node_of(tensor)
        return node is not None and node.retains_grad

    @cython.critical_section
    def retain_grad(self, Tensor tensor):
        cdef Node node = required_node("retain_grad", tensor)
        node.retains_grad = type(node) is not Leaf

    @cython.critical_section
    def register_hook(self, Tensor tensor, hook):
        cdef Node node = required_node("register_hook", tensor)
        node.hooks = {} if node.hooks is None else node.hooks
        return RemovableHandle("register_hook", node.hooks, hook)

    @cython.critical_section
    def register_accumulation_hook(self, Tensor tensor, hook):
        op = "register_post_accumulate_grad_hook"
        if type(required_node(op, tensor)) is not Leaf:
            raise invalid(f"{op}: the tensor is no leaf")
        cdef Leaf leaf = tensor.history
        if leaf.accumulation_hooks is None:
            leaf.owner, leaf.accumulation_hooks = ref(tensor), {}
        return RemovableHandle(op, leaf.accumulation_hooks, hook)

    def backward(self, outputs, gradients, retain_graph, create_graph, inputs):
        accumulate_gradients(outputs, gradients, retain_graph, create_graph, inputs)


def install():
    """A forked child needs a new one, since a thread that it lacks may hold the lock."""
    cdef Differentiator watcher = Differentiator()
    watcher.former = watching.differentiator
    pause_other_threads()
    watching.differentiator = watcher
    resume_other_threads()


register_at_fork(after_in_child=install)

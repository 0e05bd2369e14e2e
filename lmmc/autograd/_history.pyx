"""The node that stands for each tensor, as views are taken and memory is written.

A view's node has its source's for an input. A write through any view gives the root a new node, and
each view is derived from that at its next use.
"""
from lmmc._core.tensor.dtypes cimport real_dtype
from lmmc._core.tensor.shape cimport has_shape, move_descriptor, numel, set_row_major_strides
from lmmc._core.types cimport lmmc_tensor_t
from lmmc._tensor.dispatch.engine cimport below_gradients
from lmmc._tensor.dispatch.modes cimport is_recording
from lmmc._tensor.dispatch.watching cimport DIFFERENTIATED, add_mark
from lmmc._tensor.free_threading cimport pause_other_threads, resume_other_threads
from lmmc._tensor.layouts cimport is_nested
from lmmc.autograd._geometry cimport find_image, same_elements
from lmmc.autograd._nodes cimport Leaf, describe, is_differentiable, started
from lmmc.autograd._views cimport View, Write

from lmmc._errors import invalid

# The history of a view that needs no gradient only because gradients were off when it was taken.
cdef Leaf UNRECORDED = Leaf.__new__(Leaf)
DATA = Leaf.__new__(Leaf)


cdef void set_history(Tensor tensor, Node node) noexcept:
    """What `retain_grad` asked for follows the tensor. Hooks stay with the value that they saw."""
    cdef Node former = <Node>tensor.history
    if former is not None and former.retains_grad:
        node.retains_grad, node.grad = True, former.grad
        former.retains_grad, former.grad = False, None
    tensor.history = node
    add_mark(tensor, DIFFERENTIATED)


cdef inline bint is_constant(Node node) noexcept:
    return node is None or (type(node) is Leaf and not (<Leaf>node).requires_grad)


cdef inline bint sees_numbers_of(Tensor view, Tensor source) noexcept:
    """Not if it takes the bits as another type, or the source has since left for other memory."""
    return (view.descriptor.storage == source.descriptor.storage
            and real_dtype(view.descriptor.dtype) == real_dtype(source.descriptor.dtype))


cdef void keep_geometry(lmmc_tensor_t *out, const lmmc_tensor_t *tensor) noexcept:
    """A node outlives the storage, which a later copy of the descriptor would read."""
    move_descriptor(out, tensor)
    out.storage = NULL


cdef View view_node(Node source, const lmmc_tensor_t *whole):
    cdef View node = View.__new__(View)
    if type(source) is View and not is_nested(whole):
        # Geometry cannot tell which of an element's repeats a view takes, and nor does it matter
        # to the tensor that was repeated.
        started(node, "view", (source.inputs[0], source))
        whole = &(<View>source).whole
    else:
        started(node, "view", (source,))
    keep_geometry(&node.whole, whole)
    return node


cdef void settle(View node, const lmmc_tensor_t *part) noexcept:
    keep_geometry(&node.part, part)
    describe(node, part)
    node.is_settled = True


cdef View reshaped(Node node, const lmmc_tensor_t *tensor):
    """An op may reshape its new result in place, before anything else has seen it."""
    cdef lmmc_tensor_t layout
    cdef int axis
    move_descriptor(&layout, tensor)
    layout.ndim = node.ndim
    for axis in range(node.ndim):
        layout.dims[axis] = node.dims[axis]
    set_row_major_strides(&layout)
    cdef View view = view_node(node, &layout)
    settle(view, tensor)
    return view


cdef Node node_of_root(Tensor root):
    cdef Node node = <Node>root.history
    if is_constant(node):
        return None
    if not has_shape(&root.descriptor, node.ndim, node.dims):
        node = root.history = reshaped(node, &root.descriptor)
    return node


cdef Node node_of(Tensor tensor):
    cdef Tensor root = tensor.root
    if root is None:
        return node_of_root(tensor)
    cdef Node node = <Node>tensor.history, basis = node_of_root(root)
    cdef View view = <View>node if type(node) is View else None
    if (basis is not None and type(basis) is not Leaf and node is not UNRECORDED
            and (view is None or view.basis is not basis) and sees_numbers_of(tensor, root)):
        view = view_node(basis, &root.descriptor)
        view.basis = basis
        set_history(tensor, view)
    if view is not None and not view.is_settled:
        settle(view, &tensor.descriptor)
    return view


cdef int record_view(Tensor view, Tensor source) except -1:
    if source.history is None and view.root.history is None:
        return 0
    cdef Node node = node_of(source)
    if not sees_numbers_of(view, source):
        view.root = None
    elif source.history is UNRECORDED or (node is not None and not is_recording()):
        view.history = UNRECORDED
    elif node is not None:
        view.history = view_node(node, &source.descriptor)
        (<View>view.history).basis = <Node>view.root.history
    return 0


cdef int uproot(Tensor view) except -1:
    node_of(view)
    if view.root is not None:
        pause_other_threads()  # which read `root` without the lock, whenever they take a view
        root, view.root = view.root, None
        resume_other_threads()
        view.is_inferred = (view if root is None else root).is_inferred
    if view.history is UNRECORDED or view.history is DATA:
        view.history = None
    return 0


cdef bint check_write(str op, Tensor target, bint needs_gradient) except -1:
    cdef Tensor root = target if target.root is None else target.root
    cdef const lmmc_tensor_t *part = &target.descriptor
    cdef const lmmc_tensor_t *whole = &root.descriptor
    cdef lmmc_tensor_t unused
    cdef Node node = node_of_root(root)
    if not is_differentiable(part.dtype) or (node is None and not needs_gradient):
        return False
    if type(node) is Leaf and part.storage == whole.storage:
        raise invalid(f"{op}: {'a' if root is target else 'a view of a'} leaf tensor that requires "
                      "grad cannot be written in place, except under no_grad")
    if target.history is UNRECORDED:
        raise invalid(f"{op}: a view that was taken under no_grad cannot be written with gradients "
                      "on; do both on the same side of the block")
    if not sees_numbers_of(target, root):
        if not needs_gradient and node_of(target) is None:
            return False
        raise invalid(f"{op}: a write cannot be differentiated through a view that has another "
                      "dtype than its base, or whose base has moved; clone it first")
    if (needs_gradient and not is_nested(part)) or not (
            numel(part) == 0 or find_image(part, whole, whole, &unused)):
        raise invalid(f"{op}: a write cannot be differentiated where elements share memory, or lie "
                      f"outside the base (shape {tuple(target.shape)}, strides {target.stride()}); "
                      "clone it first")
    below_gradients().before_recording_write(target)
    return True


cdef int record_write(Tensor target, Node value, bint is_update) except -1:
    """`is_update` says that the value has the target's former one among its inputs."""
    cdef Tensor root = target if target.root is None else target.root
    cdef Node former = node_of_root(root)
    cdef Write write
    if (value is not None and (is_update or former is None)
            and same_elements(&target.descriptor, &root.descriptor)):
        set_history(root, value)
        return 0
    write = started(Write.__new__(Write), "copy_slices", (former, value))
    keep_geometry(&write.part, &target.descriptor)
    keep_geometry(&write.whole, &root.descriptor)
    describe(write, &root.descriptor)
    set_history(root, write)
    return 0

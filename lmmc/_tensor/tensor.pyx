"""The Tensor class: its attributes and its slots. The modules in _ops attach its methods.

Slots must be defined here to be called at C speed, so this module and those that implement them
cimport each other.
"""
cimport cython
from cpython.object cimport PyObject, PyTypeObject, traverseproc, visitproc
from cpython.ref cimport Py_CLEAR, Py_DECREF, Py_XDECREF
from cpython.version cimport PY_VERSION_HEX

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, kind_of
from lmmc._core.tensor.shape cimport has_shape, itemsize, move_descriptor, numel
from lmmc._core.tensor.storage cimport Storage
from lmmc._runtime.freeing cimport free_shallowly
from lmmc._runtime.poison cimport UNDER_ASAN
from lmmc._tensor.arguments cimport parse_device, to_tuple
from lmmc._tensor.buffers cimport export_buffer
from lmmc._tensor.construction cimport from_constructor_arguments
from lmmc._tensor.dispatch.calls cimport alias, on_device
from lmmc._tensor.dispatch.modes cimport AUTOCAST, autocaster, default_float, in_force, is_inferring
from lmmc._tensor.dispatch.overriding cimport overridden, overriders, set_default_override, spreads
from lmmc._tensor.dispatch.watching cimport SYMBOLIC, marks_of, thread_tracer
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.free_threading cimport FREE_THREADED, pause_other_threads, resume_other_threads
from lmmc._tensor.indexing cimport get_item, only_element, set_item
from lmmc._tensor.operators cimport operate, operate_on_one
from lmmc._tensor.slots cimport (
    STARTS_WITH_DICT, add_instance_dict, deallocator, is_pristine, new_instance, replace_dealloc,
    replace_free, replace_traverse, retype_tuple,
)

from lmmc._errors import NotANumberError, error
from lmmc._tensor.attributes import Size
from lmmc._tensor.device import DEVICES


cdef extern from "Python.h":
    object PyObject_Init(PyObject *memory, PyTypeObject *cls)
    void PyObject_GC_Del(void *memory)
    bint PyGC_Disable()
    bint PyGC_Enable()
    void PyObject_GC_Track(void *instance)
    void PyObject_GC_UnTrack(void *instance)
    PyObject *PyDict_New() except NULL

cdef extern from *:
    """
    #define RESET(tensor) ((tensor)->_base = Py_NewRef(Py_None), \\
        (tensor)->root = (void *)Py_NewRef(Py_None), (tensor)->history = Py_NewRef(Py_None))
    #define FORGET_ROOT(tensor) ((tensor)->_base = Py_NewRef(Py_None), \\
        (tensor)->root = (void *)Py_NewRef(Py_None))
    #define HAS_WEAK_REFERENCES(tensor) ((tensor)->__weakref__ != NULL)
    """
    bint HAS_WEAK_REFERENCES(Tensor tensor)
    void FORGET_ROOT(Tensor tensor)  # the caller has both references to release
    void RESET(Tensor tensor)  # Cython's assignment would release the nulls that are there


@cython.auto_pickle(False)
@cython.binding(False)
cdef class Tensor:
    """An N-dimensional array of one dtype, with PyTorch's interface.

    `Tensor(3, 4)` gives zeros and `Tensor([1, 2])` those values, in the default dtype.
    `Tensor(x)` gives a view of a tensor. See `lmmc.tensor`.
    """

    def __init__(self, *args: Any, device: Device | None = None) -> None:
        cdef Tensor source
        # One that is in use already may not become a view, since it could be its own root.
        if len(args) == 1 and isinstance(args[0], Tensor) and not self.descriptor.dtype:
            source = alias(args[0])
        else:
            source = from_constructor_arguments("Tensor", args, default_float())
        take_over(self, on_device(source, parse_device(device, source.descriptor.device)))
        self.is_inferred = is_inferring()

    def __dealloc__(self):
        lmmc_tensor_destroy(&self.descriptor)
        if type(self) is not Tensor or not is_pristine(self.attributes):
            Py_CLEAR(self.attributes)

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        """Runs the op, and gives its results this class. An override may call it by `super()`."""
        from lmmc._tensor.dispatch.overrides import by_default
        return by_default(cls, func, types, args, {} if kwargs is None else kwargs)

    @property
    def shape(self) -> Size:
        """The size of each axis."""
        return shape_of(live("shape", self))

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return live("ndim", self).ndim

    @property
    def dtype(self) -> dtype:
        """The element type."""
        return dtype_object(live("dtype", self).dtype)

    @property
    def device(self) -> device:
        """Where its memory is."""
        return DEVICES[<int>self.descriptor.device]

    @property
    def itemsize(self) -> int:
        """Bytes per element."""
        return itemsize(live("itemsize", self))

    @property
    def nbytes(self) -> int:
        """The number of elements times their size."""
        return numel(live("nbytes", self)) * itemsize(&self.descriptor)

    @property
    def readonly(self) -> bool:
        """Whether writes are refused, as they are to a view of read-only memory."""
        return live("readonly", self).flags & LMMC_READONLY != 0

    @property
    def owns_data(self) -> bool:
        """Whether the memory was allocated for this tensor: false for a view."""
        return not self.borrows and self.descriptor.data != NULL

    @property
    def base(self) -> Any:
        """The tensor or array whose memory this is a view of, or None."""
        return self._base

    def __len__(self) -> int:
        if live("len", self).ndim == 0:
            raise error(LMMC_STATUS_WRONG_TYPE, "len: a 0-d tensor has no length")
        return self.descriptor.dims[0]

    def __getitem__(self, index: Any) -> Tensor:
        return get_item(self, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        set_item(self, index, value)

    def __delitem__(self, index: Any) -> None:
        raise error(LMMC_STATUS_WRONG_TYPE, "del: a tensor's elements cannot be deleted")

    def __getbuffer__(self, Py_buffer *buffer, int flags):
        export_buffer(self, buffer, flags)

    def __releasebuffer__(self, Py_buffer *buffer):
        pass  # by this slot, NumPy and Python know that a reader must hold on to the buffer

    def __hash__(self) -> int:
        if marks_of(&self.descriptor) & SYMBOLIC and thread_tracer() is not None:
            (<object>thread_tracer()).note_hashed()
        return <size_t><void *>self >> 4

    def __bool__(self) -> bool:
        if (found := overriders_of(self)) is not None:
            return overridden(Tensor.__bool__, found, (self,), {})
        return only_element("bool", self) != 0

    def __int__(self) -> int:
        if (found := overriders_of(self)) is not None:
            return overridden(Tensor.__int__, found, (self,), {})
        number = only_real("int", self)
        if number - number != 0:
            raise error(LMMC_STATUS_OUT_OF_RANGE, f"int: no int equals {number}",
                        NotANumberError if number != number else None)
        return int(number)

    def __float__(self) -> float:
        if (found := overriders_of(self)) is not None:
            return overridden(Tensor.__float__, found, (self,), {})
        return float(only_real("float", self))

    def __complex__(self) -> complex:
        if (found := overriders_of(self)) is not None:
            return overridden(Tensor.__complex__, found, (self,), {})
        return complex(only_element("complex", self))

    def __index__(self) -> int:
        if (found := overriders_of(self)) is not None:
            return overridden(Tensor.__index__, found, (self,), {})
        # Any more, and NumPy would take an index array or a mask of one element for an int.
        if kind_of(live("index", self).dtype) != KIND_INTEGER or self.descriptor.ndim:
            raise error(LMMC_STATUS_WRONG_TYPE, "index: only a 0-d integer tensor is an int, "
                                                f"not {self.dtype} of shape {tuple(self.shape)}")
        return only_element("index", self)

    def __pos__(self) -> Tensor:
        return self

    def __neg__(self) -> Tensor:
        return operate_on_one(LMMC_OP_NEG, self)

    def __abs__(self) -> Tensor:
        return operate_on_one(LMMC_OP_ABS, self)

    def __invert__(self) -> Tensor:
        return operate_on_one(LMMC_OP_BITWISE_NOT, self)

    def __add__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_ADD, self, other, None)

    def __radd__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_ADD, other, self, None)

    def __iadd__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_ADD, self, other, self)

    def __sub__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_SUB, self, other, None)

    def __rsub__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_SUB, other, self, None)

    def __isub__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_SUB, self, other, self)

    def __mul__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_MUL, self, other, None)

    def __rmul__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_MUL, other, self, None)

    def __imul__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_MUL, self, other, self)

    def __truediv__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_DIV, self, other, None)

    def __rtruediv__(self, other: Operand) -> Tensor:
        return operate_autocast("reciprocal", LMMC_OP_DIV, other, self)

    def __itruediv__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_DIV, self, other, self)

    def __floordiv__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_FLOOR_DIVIDE, self, other, None)

    def __rfloordiv__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_FLOOR_DIVIDE, other, self, None)

    def __ifloordiv__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_FLOOR_DIVIDE, self, other, self)

    def __mod__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_REMAINDER, self, other, None)

    def __rmod__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_REMAINDER, other, self, None)

    def __imod__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_REMAINDER, self, other, self)

    def __pow__(self, other: Operand) -> Tensor:
        return operate_autocast("pow", LMMC_OP_POW, self, other)

    def __rpow__(self, other: Operand) -> Tensor:
        return operate_autocast("pow", LMMC_OP_POW, other, self)

    def __ipow__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_POW, self, other, self)

    def __and__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_AND, self, other, None)

    def __rand__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_AND, other, self, None)

    def __iand__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_AND, self, other, self)

    def __or__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_OR, self, other, None)

    def __ror__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_OR, other, self, None)

    def __ior__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_OR, self, other, self)

    def __xor__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_XOR, self, other, None)

    def __rxor__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_XOR, other, self, None)

    def __ixor__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_XOR, self, other, self)

    def __lshift__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_LEFT_SHIFT, self, other, None)

    def __rlshift__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_LEFT_SHIFT, other, self, None)

    def __ilshift__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_LEFT_SHIFT, self, other, self)

    def __rshift__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_RIGHT_SHIFT, self, other, None)

    def __rrshift__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_RIGHT_SHIFT, other, self, None)

    def __irshift__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_BITWISE_RIGHT_SHIFT, self, other, self)

    def __matmul__(self, other: Operand) -> Tensor:
        return operate_autocast("matmul", LMMC_OP_MATMUL, self, other)

    def __rmatmul__(self, other: Operand) -> Tensor:
        return operate_autocast("matmul", LMMC_OP_MATMUL, other, self)

    def __eq__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_EQ, self, other, None)

    def __ne__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_NE, self, other, None)

    def __lt__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_LT, self, other, None)

    def __le__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_LE, self, other, None)

    def __gt__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_GT, self, other, None)

    def __ge__(self, other: Operand) -> Tensor:
        return operate(LMMC_OP_GE, self, other, None)


Tensor.__module__ = "lmmc"
set_default_override(<PyTypeObject *>Tensor)


# A Size never changes, so the last one made serves again. Programs ask for the same shape in runs.
cdef object last_shape = Size()
cdef lmmc_tensor_t last_shaped


cdef object shape_of(const lmmc_tensor_t *tensor):
    global last_shape
    if not FREE_THREADED and has_shape(&last_shaped, tensor.ndim, tensor.dims):
        return last_shape
    cdef lmmc_tensor_t asked  # a collection, while the tuple is made, could change the tensor
    move_descriptor(&asked, tensor)
    sizes = to_tuple(asked.dims, asked.ndim)
    if not sizes:
        return Size()  # the empty tuple is shared
    retype_tuple(sizes, <PyTypeObject *>Size)
    if not FREE_THREADED:
        last_shape = sizes
        move_descriptor(&last_shaped, &asked)
    return sizes


cdef inline list overriders_of(Tensor tensor):
    return None if type(tensor) is Tensor else overriders((tensor,))


cdef inline object operate_autocast(str name, lmmc_op_t op, a, b):
    if in_force(AUTOCAST) and overriders((a, b)) is None:
        a, b = autocaster("lmmc", name, (a, b), {})[0]
    return operate(op, a, b, None)


cdef object only_real(const char *op, Tensor tensor):
    number = only_element(op, tensor)
    if isinstance(number, complex):
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE, f"{op.decode()}: not defined for {tensor.dtype}")
    return number


cdef enum:
    # Only the GIL guards the spares, and their reuse would hide a use after free.
    SPARE_LIMIT = 64 * (1 - FREE_THREADED) * (1 - UNDER_ASAN)

# Cython's own freelist would clear the whole descriptor, a large part of a small call.
cdef PyObject *spares[SPARE_LIMIT]
cdef int spare_count = 0
cdef int made_in_a_row = 0  # since a tensor was last freed; counted only if STARTS_WITH_DICT


cdef void keep_as_spare(void *memory) noexcept:
    global spare_count
    if (spare_count == SPARE_LIMIT or (<PyObject *>memory).ob_type != <PyTypeObject *>Tensor
            or not is_pristine((<Tensor>memory).attributes)):
        Py_XDECREF((<Tensor>memory).attributes)
        PyObject_GC_Del(memory)
    else:
        RESET(<Tensor>memory)
        spares[spare_count] = <PyObject *>memory
        spare_count += 1


cdef void deallocate_in_full(PyObject *memory) noexcept:
    """A history, a base, an attribute or a weak reference's callback may hold another tensor."""
    if ((<Tensor>memory).history is None and (<Tensor>memory)._base is None
            and (<Tensor>memory).root is None and not HAS_WEAK_REFERENCES(<Tensor>memory)
            and ((<Tensor>memory).attributes == NULL or is_pristine((<Tensor>memory).attributes))):
        deallocate_now(memory)
    else:
        free_shallowly(memory, <void **>(<Tensor>memory).descriptor.dims,
                       <void (*)(void *) noexcept>deallocate_now)


cdef void deallocate(PyObject *memory) noexcept:
    """Most tensors hold at most their root, and have no Python code to run. They skip the rest."""
    global made_in_a_row, spare_count
    cdef lmmc_tensor_t *descriptor = &(<Tensor>memory).descriptor
    cdef PyObject *root = <PyObject *>(<Tensor>memory).root
    PyObject_GC_UnTrack(memory)
    if STARTS_WITH_DICT:
        made_in_a_row = 0
    if (spare_count == SPARE_LIMIT or memory.ob_type != <PyTypeObject *>Tensor
            or <PyObject *>(<Tensor>memory)._base != root or (<Tensor>memory).history is not None
            or HAS_WEAK_REFERENCES(<Tensor>memory) or not is_pristine((<Tensor>memory).attributes)
            or descriptor.device
            or (descriptor.storage != NULL and (<Storage *>descriptor.storage).deleter != NULL)):
        deallocate_in_full(memory)
        return
    lmmc_tensor_destroy(descriptor)
    Py_DECREF(Tensor)
    FORGET_ROOT(<Tensor>memory)
    spares[spare_count] = memory
    spare_count += 1
    Py_XDECREF(root)  # last, since this may free another
    Py_XDECREF(root)


cdef int traverse(PyObject *memory, visitproc visit, void *context) except -1:
    cdef PyObject *attributes = (<Tensor>memory).attributes
    return ((visit(attributes, context) if attributes != NULL else 0)
            or traverse_fields(memory, visit, context))


cdef traverseproc traverse_fields = replace_traverse(<PyTypeObject *>Tensor, traverse)
cdef deallocator deallocate_now = replace_dealloc(<PyTypeObject *>Tensor, deallocate)
replace_free(<PyTypeObject *>Tensor, keep_as_spare)


cdef Tensor allocated(PyTypeObject *cls):
    """No Python code may run here, since it could change the operands of an inferred call.

    Python 3.11 would collect garbage as it allocates.
    """
    global made_in_a_row
    cdef bint was_collecting = PY_VERSION_HEX < 0x030C0000 and PyGC_Disable()
    cdef Tensor tensor
    try:
        tensor = <Tensor>new_instance(<PyTypeObject *>Tensor, cls, ())
        # The dict only speeds method calls, which does not repay it in a long run such as unbind's.
        if STARTS_WITH_DICT and made_in_a_row < SPARE_LIMIT:
            made_in_a_row += 1
            tensor.attributes = PyDict_New()
        return tensor
    finally:
        if was_collecting:
            PyGC_Enable()


cdef Tensor new_tensor(like):
    global spare_count
    cdef Tensor tensor
    if type(like) is not Tensor and like is not None and isinstance(like, Tensor) and spreads(like):
        tensor = allocated((<PyObject *>like).ob_type)
    elif spare_count == 0:
        tensor = allocated(<PyTypeObject *>Tensor)
    else:
        spare_count -= 1
        # A spare's descriptor is destroyed, and its references are None.
        tensor = <Tensor>PyObject_Init(spares[spare_count], <PyTypeObject *>Tensor)
        tensor.borrows = tensor.was_exported = False
        PyObject_GC_Track(<void *>tensor)
    tensor.is_inferred = is_inferring()
    return tensor


cdef Tensor new_tensor_of(type cls):
    cdef Tensor tensor = new_tensor(None) if cls is Tensor else allocated(<PyTypeObject *>cls)
    tensor.is_inferred = is_inferring()
    return tensor


cdef void take_over(Tensor tensor, Tensor source) noexcept:
    pause_other_threads()
    take_over_privately(tensor, source)
    tensor.changes += 1
    resume_other_threads()


cdef void take_over_privately(Tensor tensor, Tensor source) noexcept:
    cdef lmmc_tensor_t previous = tensor.descriptor
    move_descriptor(&tensor.descriptor, &source.descriptor)
    source.descriptor = previous
    tensor.borrows = source.borrows
    tensor._base, source._base = source._base, tensor._base
    tensor.root, source.root = source.root, tensor.root
    tensor.history, source.history = source.history, tensor.history


cdef Tensor example = new_tensor(None)
cdef Py_ssize_t descriptor_offset = <char *>&example.descriptor - <char *><PyObject *>example
add_instance_dict(<PyTypeObject *>Tensor, <char *>&example.attributes - <char *><PyObject *>example)


cdef Tensor tensor_with(const lmmc_tensor_t *descriptor):
    return <Tensor><PyObject *>(<char *>descriptor - descriptor_offset)

"""Walking tensors from Python, in row-major order whatever their strides."""
cimport cython
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.overlap cimport check_distinct_elements
from lmmc._core.tensor.shape cimport check_writable, itemsize
from lmmc._ops.gradients cimport has_gradient
from lmmc._tensor.arguments cimport is_list_of_ints, parse_int, to_tuple
from lmmc._tensor.construction cimport as_tensor
from lmmc._tensor.dispatch.calls cimport alias, allocate_like, assign, fetched, finish_view
from lmmc._tensor.dispatch.modes cimport is_recording
from lmmc._tensor.indexing cimport set_item
from lmmc._tensor.numbers cimport read_number, write_number
from lmmc._tensor.signals cimport heed_signals
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, new_tensor

from lmmc import _ops
from lmmc._errors import error, invalid, wrong_type
from lmmc._ops._framework.registry import attribute, function, method


@cython.final
@cython.auto_pickle(False)
cdef class Rows:
    """The views along a tensor's first axis."""

    cdef Tensor tensor
    cdef int64_t position

    def __cinit__(self, Tensor tensor not None):
        if len(tensor) >= 0:  # refuses a 0-d tensor
            self.tensor = alias(tensor)

    def __iter__(self):
        return self

    @cython.critical_section
    def __next__(self):
        heed_signals(self.position + 1)
        cdef Tensor row = new_tensor(self.tensor)
        if self.position == self.tensor.descriptor.dims[0]:
            raise StopIteration
        self.position += 1
        return finish_view(row, self.tensor, lmmc_tensor_select(
            &self.tensor.descriptor, 0, self.position - 1, &row.descriptor))


@cython.auto_pickle(False)
cdef class Elements:
    """The elements of broadcast tensors, as Python numbers."""

    cdef list tensors  # aliases of our own, which keep the memory alive
    cdef list sources  # the same, or their copies on the host
    cdef lmmc_dtype_t dtypes[LMMC_MAX_OPERANDS]
    cdef int count
    cdef int64_t turns, position  # in all, and in the current run
    cdef lmmc_iter_t walk

    def __cinit__(self, *operands):
        cdef const lmmc_tensor_t *descriptors[LMMC_MAX_OPERANDS]
        cdef int i
        if not 1 <= len(operands) <= LMMC_MAX_OPERANDS:
            raise invalid(f"nditer: takes 1 to {LMMC_MAX_OPERANDS} operands, not {len(operands)}")
        self.tensors = [alias(as_tensor(operand, LMMC_DTYPE_NONE)) for operand in operands]
        self.count = len(operands)
        self.sources = [fetched("nditer", tensor) for tensor in self.tensors]
        for i in range(self.count):
            descriptors[i] = &(<Tensor>self.sources[i]).descriptor
            self.dtypes[i] = descriptors[i].dtype
        check(lmmc_iter_init(descriptors, self.count, LMMC_ORDER_ROW_MAJOR, &self.walk))

    @cython.final
    cdef inline object element(self, int operand, int64_t position):
        return read_number(self.walk.data[operand] + position * self.walk.strides[operand],
                           self.dtypes[operand])

    def __iter__(self):
        return self

    @cython.critical_section
    def __next__(self):
        cdef int i
        self.turns += 1
        heed_signals(self.turns)
        cdef list items = None if self.count == 1 else []  # first, as it may start a collection
        if self.position == self.walk.count:
            self.position = 0
            if not lmmc_iter_next(&self.walk):
                raise StopIteration
        self.position += 1
        if self.count == 1:
            return self.element(0, self.position - 1)
        for i in range(self.count):
            items.append(self.element(i, self.position - 1))
        return tuple(items)


cdef tuple unravel(const lmmc_tensor_t *tensor, int64_t position):
    cdef int64_t index[LMMC_MAX_RANK]
    cdef int axis
    for axis in range(tensor.ndim - 1, -1, -1):
        index[axis] = position % tensor.dims[axis]
        position //= tensor.dims[axis]
    return to_tuple(index, tensor.ndim)


@cython.final
@cython.auto_pickle(False)
cdef class Flat(Elements):
    """One tensor's elements, which can also be read and set by their row-major position."""

    def __len__(self):
        return lmmc_tensor_numel(&(<Tensor>self.tensors[0]).descriptor)

    cdef tuple index_of(self, key):
        cdef int64_t position = parse_int("flat", key), size = len(self)
        if not -size <= position < size:
            raise error(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                        f"flat: index {position} is out of bounds for {size} elements")
        return unravel(&(<Tensor>self.tensors[0]).descriptor,
                       position + size if position < 0 else position)

    cdef tuple indices_of(self, key):
        """An index tensor per axis, for a slice or a list of positions, or a mask over them."""
        if isinstance(key, slice):
            picked = range(len(self))[key]
            step = picked.step if len(picked) > 1 else 1
            positions = _ops.arange(len(picked)) * step + picked.start
        else:
            positions = _ops.arange(len(self))[key]  # which checks them, and wraps them
        indices = []
        for size in reversed(self.tensors[0].shape or (1,)):
            indices.append(positions % max(size, 1))
            positions = positions // max(size, 1)
        return tuple(reversed(indices))

    cdef Tensor with_an_axis(self):
        return self.tensors[0] if self.tensors[0].ndim else self.tensors[0][None]

    def __getitem__(self, key):
        if isinstance(key, slice) or is_list_of_ints(key):
            return self.with_an_axis()[self.indices_of(key)]
        return self.tensors[0].item(self.index_of(key))

    def __setitem__(self, key, value):
        if isinstance(key, slice) or is_list_of_ints(key):
            set_item(self.with_an_axis(), self.indices_of(key), value)
        else:
            set_item(self.tensors[0], self.index_of(key), value)

    def __delitem__(self, key):
        del self.tensors[0][key]


@cython.final
@cython.auto_pickle(False)
cdef class Enumeration:
    """One tensor's elements, each with its index."""

    cdef Elements elements
    cdef int64_t position

    def __cinit__(self, operand):
        self.elements = Elements(operand)

    def __iter__(self):
        return self

    @cython.critical_section
    def __next__(self):
        value = next(self.elements)
        self.position += 1
        return unravel(&(<Tensor>self.elements.tensors[0]).descriptor, self.position - 1), value


@method.named("__iter__")
def iterate(Tensor input not None) -> Iterator[Tensor]:
    """The views along the first axis."""
    return Rows(input)


@method.named("__contains__")
def contains(Tensor input not None, element: Operand) -> bool:
    """Whether any element equals the given one."""
    return bool(input.eq(element).sum())


@attribute
def flat(Tensor input not None) -> Flat:
    """An iterator over the elements as numbers. `flat[...]` reads or sets them by position."""
    return Flat(input)


@function
def ndenumerate(input: Any) -> Iterator[tuple[tuple[int, ...], Any]]:
    """An iterator of `(index, number)` for every element."""
    return Enumeration(input)


@function
def nditer(*operands: Any) -> Iterator[Any]:
    """An iterator over up to 8 broadcast tensors: tuples of numbers, or numbers for one tensor."""
    return Elements(*operands)


cdef Tensor map_in_place(const char *op, Tensor input, callback, tuple others):
    """Collects the answers apart, so the callback may fail, or do anything to the tensors."""
    cdef Tensor target = alias(input)
    cdef lmmc_tensor_t *descriptor = &target.descriptor
    check(check_writable(op, descriptor) or check_distinct_elements(op, descriptor))
    if not callable(callback):
        raise wrong_type(op.decode(), "a callable", callback)
    if is_recording() and any([has_gradient(tensor) for tensor in (input, *others)]):
        raise invalid(f"{op.decode()}: cannot take a tensor that requires grad; use detach()")
    cdef Tensor answers = allocate_like(target, LMMC_DEVICE_CPU, LMMC_DTYPE_NONE, False)
    cdef char *address = <char *>answers.descriptor.data
    for values in Elements(target, *[other.expand_as(target) for other in others]):
        answer = callback(*values) if others else callback(values)
        write_number(op, address, descriptor.dtype,
                     answer.item() if isinstance(answer, Tensor) else answer)
        address += itemsize(descriptor)
    assign(target, answers)
    return input


@method
def apply_(Tensor input not None, callable: Any) -> Tensor:
    """Replaces each element `a` with `callable(a)`, at the speed of Python."""
    return map_in_place("apply_", input, callable, ())


@method
def map_(Tensor input not None, Tensor other not None, callable: Any) -> Tensor:
    """Replaces each element `a` with `callable(a, b)`, where `b` is from the broadcast `other`."""
    return map_in_place("map_", input, callable, (other,))


@method
def map2_(Tensor input not None, Tensor x not None, Tensor y not None, callable: Any) -> Tensor:
    """`map_`, with two other tensors."""
    return map_in_place("map2_", input, callable, (x, y))

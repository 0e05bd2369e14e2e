"""Which buffer each storage stands for, as a trace goes on. A storage is of one of three kinds.

- Symbolic: a node of the graph. Its address is one at which there is never memory.
- Constant: made during the trace, from nothing that a run can change. Ops on these are done at
  once. A step that reads one gets a snapshot, and a step that writes one makes it symbolic.
- Captured: any other. Each run reads it, or writes it, where it lies.
"""
cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcmp, memcpy, memset

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call, start_call
from lmmc._core.ops.infer cimport infer
from lmmc._core.tensor.device cimport DEVICE_META
from lmmc._core.tensor.shape cimport byte_span, itemsize, move_descriptor, numel, set_header
from lmmc._core.tensor.storage cimport ALIGNMENT, Storage, aligned
from lmmc._graph.primitive cimport primitive_of
from lmmc._tensor.arguments cimport to_tuple
from lmmc._tensor.dispatch.watching cimport INPUT, SYMBOLIC, add_mark, marks_of
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.free_threading cimport shared_add
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor, new_tensor_of

from weakref import ref

from lmmc._errors import invalid
from lmmc._graph.steps import Buffer, Step, View


cdef enum:
    SERIAL_SHIFT = 32  # a symbol is its trace's serial number, above a count
    WORD = 4  # the bytes in each unit of a scattered change

cdef char *NO_MEMORY = <char *>(1ULL << 54)  # past what a process is given
cdef long long traces = 0


cdef inline Storage *storage_of(Tensor tensor) except NULL:
    return <Storage *>live("trace", tensor).storage


cdef int refuse_meta(lmmc_device_t device) except -1:
    if device == DEVICE_META:
        raise invalid("trace: graphs run on the cpu or a GPU, not meta")
    return 0


def storage_address(Tensor tensor not None):
    return <size_t>tensor.descriptor.storage


cdef tuple layout_of(const lmmc_tensor_t *tensor):
    """The dtype, shape and strides of a `View`."""
    cdef int64_t strides[LMMC_MAX_RANK]
    cdef int axis
    for axis in range(tensor.ndim):
        strides[axis] = 0 if tensor.dims[axis] == 1 else tensor.strides[axis]
    return (dtype_object(tensor.dtype), to_tuple(tensor.dims, tensor.ndim),
            to_tuple(strides, tensor.ndim))


cdef object view_in(buffer, const char *origin, const lmmc_tensor_t *tensor):
    return View(buffer, <char *>tensor.data - origin if numel(tensor) else 0, *layout_of(tensor))


cdef Tensor all_bytes(Tensor tensor):
    """A vector over its storage, which no watcher hears of."""
    cdef Storage *storage = storage_of(tensor)
    cdef Tensor whole = new_tensor(None)
    set_header(&whole.descriptor, storage.begin, tensor.descriptor.storage, LMMC_UINT8, 1, 0)
    whole.descriptor.dims[0], whole.descriptor.strides[0] = storage.end - storage.begin, 1
    check(lmmc_tensor_retain(&whole.descriptor))
    return whole


cdef bint is_all_zero(const Storage *storage) noexcept:
    return storage.begin == storage.end or (storage.begin[0] == 0 and not memcmp(
        storage.begin, storage.begin + 1, storage.end - storage.begin - 1))


cdef bint merge_bytes(const char *source, char *copy, char *is_read, int64_t count) noexcept:
    cdef int64_t i
    if memcmp(source, copy, count):
        for i in range(count):
            if is_read[i] and source[i] != copy[i]:
                return False
        memcpy(copy, source, count)
    memset(is_read, True, count)
    return True


cdef bint merge(const lmmc_tensor_t *view, int axis, const char *source, char *copy,
                char *is_read) noexcept:
    """Brings a view's elements up to date in a copy, unless a step has read other values there."""
    cdef int64_t i, step, width = itemsize(view)
    if axis == view.ndim:
        return merge_bytes(source, copy, is_read, width)
    if axis == view.ndim - 1 and view.strides[axis] == 1:
        return merge_bytes(source, copy, is_read, width * view.dims[axis])
    for i in range(view.dims[axis] if view.strides[axis] else 1):
        step = i * view.strides[axis] * width
        if not merge(view, axis + 1, source + step, copy + step, is_read + step):
            return False
    return True


cdef object copy_of_bytes(Tensor tensor, int64_t begin, int64_t end):
    """A constant buffer, with that part of the tensor's storage."""
    cdef Tensor part = all_bytes(tensor), copied = new_tensor(None)
    check(lmmc_tensor_slice(&part.descriptor, 0, begin, end, 1, &part.descriptor)
          or lmmc_tensor_clone(&part.descriptor, &copied.descriptor))
    return Buffer("constant", end - begin, copied.descriptor.device, copied)


cdef object copying_step(const lmmc_tensor_t *layout, source, target):
    """From a view with this layout, or with no source from a zero."""
    cdef Call call
    cdef lmmc_tensor_t zero
    cdef char value = 0
    start_call(&call, LMMC_OP_COPY)
    set_header(&zero, &value, NULL, LMMC_BOOL, 0, LMMC_READONLY)
    call.inputs[0], call.numbers = <lmmc_tensor_t *>layout, source is None
    if source is None:
        call.inputs[0] = &zero
    check(infer(&call))
    return Step("call", "copy", [source], [target], True, primitive_of(&call))


cdef object constant_vector(lmmc_dtype_t dtype, int64_t count):
    """A view of all of a new constant buffer, for the caller to fill."""
    cdef Tensor vector = new_tensor(None)
    check(lmmc_tensor_empty(dtype, lmmc_dims(&count, 1), &vector.descriptor))
    buffer = Buffer("constant", count * itemsize(&vector.descriptor), LMMC_DEVICE_CPU, vector)
    return view_in(buffer, <char *>vector.descriptor.data, &vector.descriptor)


cdef object scattering_step(buffer, const char *old, const char *new, int64_t begin, int64_t end):
    """Writes the words that differ in a range of bytes. None if copying the range is smaller."""
    cdef int64_t i, count = 0, first = begin // WORD, last = (end + WORD - 1) // WORD
    if last * WORD > buffer.nbytes:
        return None
    for i in range(first, last):
        count += memcmp(old + i * WORD, new + i * WORD, WORD) != 0
    if count * (WORD + <int64_t>sizeof(int64_t)) >= end - begin:
        return None
    words, places = constant_vector(LMMC_INT32, count), constant_vector(LMMC_INT64, count)
    cdef int32_t *word = <int32_t *>(<Tensor>words.buffer.tensor).descriptor.data
    cdef int64_t *place = <int64_t *>(<Tensor>places.buffer.tensor).descriptor.data
    for i in range(first, last):
        if memcmp(old + i * WORD, new + i * WORD, WORD):
            memcpy(word, new + i * WORD, WORD)
            place[0] = i
            word, place = word + 1, place + 1
    target = View(buffer, 0, words.dtype, (buffer.nbytes // WORD,), (1,))
    return Step("scatter", "assign", [words, places], [target], False, False)


@cython.final
@cython.auto_pickle(False)
cdef class Memory:
    def __cinit__(self):
        self.serial, self.free_address = shared_add(&traces, 1), NO_MEMORY
        # By symbol: the buffer as it now is, the address of its origin, and all of the storage.
        self.bindings = {}
        self.captured_storages = {}  # the same, by the storage's address
        self.snapshots = {}  # by symbol, a whole copy, and which of its bytes steps read
        self.replays = {}  # by symbol, a temporary, and its bytes after the steps so far
        self.blank = set()  # the symbols of constants that were allocated, and not computed
        self.shared = set()  # the symbols of constants whose memory another library can read
        self.outside = None  # under `compile`, the objects that were there before the call
        self.captured = {}  # by id and weakly, each tensor that was captured, or is the root of one
        self.steps = []

    cdef Tensor symbolic(self, like, const lmmc_tensor_t *layout, lmmc_device_t device, kind, name):
        cdef Tensor tensor = (new_tensor_of(type(like)) if kind == "input" and like is not None
                              else new_tensor(like))
        cdef char *address = self.free_address
        check(lmmc_tensor_adopt(layout.dtype, lmmc_dims(layout.dims, layout.ndim), layout.strides,
                                address, layout.flags & LMMC_READONLY, NULL, NULL,
                                &tensor.descriptor))
        cdef Storage *storage = storage_of(tensor)
        storage.device = tensor.descriptor.device = device
        self.claim(tensor)
        add_mark(tensor, SYMBOLIC | INPUT if kind == "input" else SYMBOLIC)
        self.bindings[storage.symbol] = (
            Buffer(kind, storage.end - storage.begin, device, None, name), <size_t>address,
            all_bytes(tensor))
        self.free_address = aligned(storage.end + ALIGNMENT)
        return tensor

    cdef int claim(self, Tensor tensor) except -1:
        """Takes a storage as made during this trace."""
        refuse_meta(tensor.descriptor.device)
        storage_of(tensor).symbol = self.serial << SERIAL_SHIFT | shared_add(&self.symbols, 1)
        return 0

    cdef int claim_blank(self, Tensor tensor) except -1:
        """For new memory, which counts as zeros until it is written. Those need no snapshot."""
        cdef Storage *storage = storage_of(tensor)
        self.claim(tensor)
        if storage.device:
            self.blank.add(storage.symbol)
        else:
            memset(storage.begin, 0, storage.end - storage.begin)
        return 0

    cdef bint is_constant(self, Tensor tensor) except -1:
        cdef Storage *storage = <Storage *>tensor.descriptor.storage
        if storage == NULL or storage.marks & SYMBOLIC:
            return False
        if storage.symbol >> SERIAL_SHIFT == self.serial:
            return True
        if (self.outside is None or storage.deleter == NULL or storage.device
                or <size_t>storage in self.captured_storages or self.outside.owns_memory(tensor)):
            return False
        self.claim(tensor)  # the function made an array, and then this tensor over it
        self.share(tensor)
        return True

    cdef int share(self, Tensor tensor) except -1:
        if tensor.descriptor.device:
            raise invalid("trace: a GPU's memory cannot be shared with another library here")
        self.shared.add(storage_of(tensor).symbol)
        return 0

    cdef int make_symbolic(self, Tensor tensor) except -1:
        if self.outside is not None and storage_of(tensor).symbol in self.shared:
            raise invalid("compile: an op writes memory that an array made in the function shares")
        add_mark(tensor, SYMBOLIC)
        return 0

    cdef object binding_of(self, Tensor tensor):
        if not marks_of(&tensor.descriptor) & SYMBOLIC:
            return self.capture(tensor)
        binding = self.bindings.get(storage_of(tensor).symbol)
        if binding is None:
            raise invalid("trace: this symbolic tensor belongs to another trace; return it from "
                          "there, and pass the result")
        return binding

    cdef object capture(self, Tensor tensor):
        cdef Tensor whole
        key = <size_t>storage_of(tensor)
        refuse_meta(tensor.descriptor.device)
        if key not in self.captured_storages:
            whole = all_bytes(tensor)
            self.captured_storages[key] = (
                Buffer("captured", whole.descriptor.dims[0], whole.descriptor.device, whole),
                <size_t>whole.descriptor.data, whole)
        for held in (tensor, tensor.root):
            if held is not None:
                self.captured[id(held)] = ref(held)
        return self.captured_storages[key]

    cdef object snapshot(self, Tensor tensor):
        """A view of a copy. It compares bytes, since NumPy or a kernel may have written them.

        Reads share a copy while they agree, so a table that is filled in parts is copied once.
        """
        cdef Storage *storage = storage_of(tensor)
        cdef const lmmc_tensor_t *view = &tensor.descriptor
        cdef int64_t low, high, size = storage.end - storage.begin
        cdef int64_t offset = <char *>view.data - storage.begin
        if storage.device:  # where only the engine writes, and reading would wait
            key = storage.symbol, storage.version
            if key not in self.snapshots:
                self.snapshots[key] = copy_of_bytes(tensor, 0, size)
            return view_in(self.snapshots[key], storage.begin, view)
        if storage.symbol not in self.snapshots:
            self.snapshots[storage.symbol] = copy_of_bytes(tensor, 0, size), bytearray(size)
        buffer, is_read = self.snapshots[storage.symbol]
        if numel(view) == 0 or merge(view, 0, <char *>view.data,
                                     <char *>(<Tensor>buffer.tensor).descriptor.data + offset,
                                     <char *>is_read + offset):
            return view_in(buffer, storage.begin, view)
        byte_span(view.ndim, view.dims, view.strides, itemsize(view), &low, &high)
        if 2 * (high - low) > size:
            return view_in(self.replayed(tensor), storage.begin, view)
        low = (offset + low) // ALIGNMENT * ALIGNMENT
        return view_in(copy_of_bytes(tensor, low, offset + high), storage.begin + low, view)

    cdef object replayed(self, Tensor tensor):
        """A temporary that follows a constant, by a step that copies in what has changed."""
        cdef Storage *storage = storage_of(tensor)
        cdef int64_t begin = 0, end = storage.end - storage.begin
        cdef bint is_new = storage.symbol not in self.replays
        if is_new:
            self.replays[storage.symbol] = Buffer("temporary", end, storage.device), bytearray(end)
        buffer, contents = self.replays[storage.symbol]
        cdef char *known = contents
        while not is_new and begin < end and known[begin] == storage.begin[begin]:
            begin += 1
        while not is_new and begin < end and known[end - 1] == storage.begin[end - 1]:
            end -= 1
        if begin == end:
            return buffer
        step = None if is_new else scattering_step(buffer, known, storage.begin, begin, end)
        if step is None:
            part = copy_of_bytes(tensor, begin, end)
            layout = &(<Tensor>part.tensor).descriptor
            source = view_in(part, <char *>layout.data, layout)
            step = copying_step(layout, source, View(buffer, begin, *source[2:]))
            step.defines = is_new
        self.steps.append(step)
        memcpy(known + begin, storage.begin + begin, end - begin)
        return buffer

    cdef int promote(self, Tensor tensor) except -1:
        """Gives a constant a buffer, which each run fills anew."""
        cdef Storage *storage = storage_of(tensor)
        cdef lmmc_tensor_t layout
        cdef Tensor whole = all_bytes(tensor)
        buffer = Buffer("temporary", storage.end - storage.begin, storage.device)
        move_descriptor(&layout, &tensor.descriptor)
        if not view_in(buffer, storage.begin, &layout).is_whole:
            move_descriptor(&layout, &whole.descriptor)
        target = view_in(buffer, storage.begin, &layout)
        is_zero = (storage.symbol in self.blank and storage.version == 0 if storage.device
                   else is_all_zero(storage))
        source = None if is_zero else target.moved_to(self.snapshot(whole).buffer)
        self.make_symbolic(tensor)
        self.steps.append(copying_step(&layout, source, target))
        self.bindings[storage.symbol] = (buffer, <size_t>storage.begin, whole)
        return 0

    cdef object to_read(self, Tensor tensor):
        if self.is_constant(tensor):
            return self.snapshot(tensor)
        buffer, origin, _ = self.binding_of(tensor)
        return view_in(buffer, <char *><size_t>origin, &tensor.descriptor)

    cdef object to_write(self, Tensor tensor):
        if self.is_constant(tensor):
            self.promote(tensor)
        return self.to_read(tensor)

    cdef object to_overwrite(self, Tensor tensor):
        """A new buffer for a temporary that is about to be written whole; otherwise None.

        To the passes, an op in place is then like any other.
        """
        cdef Storage *storage = storage_of(tensor)
        if self.is_constant(tensor):
            origin = <size_t>storage.begin
        else:
            former, origin, _ = self.binding_of(tensor)
            if former.is_external:
                return None
        buffer = Buffer("temporary", storage.end - storage.begin, storage.device)
        view = view_in(buffer, <char *><size_t>origin, &tensor.descriptor)
        if not view.is_whole:
            return None
        self.make_symbolic(tensor)
        self.bindings[storage.symbol] = (buffer, origin, all_bytes(tensor))
        return view

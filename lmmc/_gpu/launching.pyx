"""Packs a kernel's arguments. Sizes, strides and numbers are among them, and not in its source."""
cimport cython

from lmmc._core.tensor.iterator cimport Iter, iter_broadcast, iter_follow_memory, iter_merge
from lmmc._core.tensor.shape cimport itemsize, magnitude, product, set_header
from lmmc._core.types cimport *
from lmmc._gpu.pool cimport Block
from lmmc._gpu.storage cimport block_under
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.tensor cimport Tensor

from lmmc._gpu.gpu import gpu_at


cdef inline bytes word(int64_t value):
    return (<char *>&value)[:sizeof(value)]


@cython.final
@cython.auto_pickle(False)
cdef class Walk:
    """The offsets of several operands at each position of a shape, as threads.cl reads them.

    An operand is a tensor or a list of strides. A tensor broadcasts, and may be larger than the
    shape. The order is row-major, or with `by_memory` that of the first operand's addresses.
    """

    def __init__(self, shape, *operands, bint by_memory=False):
        cdef const lmmc_tensor_t *pointers[LMMC_MAX_OPERANDS]
        cdef lmmc_tensor_t listed[LMMC_MAX_OPERANDS]
        cdef int64_t dims[LMMC_MAX_RANK]
        cdef int i, axis, ndim = len(shape)
        for axis in range(ndim):
            dims[axis] = shape[axis]
        for i, operand in enumerate(operands):
            pointers[i] = &(<Tensor>operand).descriptor if type(operand) is Tensor else &listed[i]
            if type(operand) is not Tensor:
                set_header(&listed[i], &listed[i], NULL, LMMC_UINT8, ndim, 0)
                for axis in range(ndim):
                    listed[i].dims[axis], listed[i].strides[axis] = dims[axis], operand[axis]
        self.cover(ndim, dims, pointers, len(operands), by_memory)

    cdef int cover(self, int ndim, const int64_t *dims, const lmmc_tensor_t *const *operands,
                   int count, bint by_memory) except -1:
        cdef int64_t words[(LMMC_MAX_RANK + 1) * (LMMC_MAX_OPERANDS + 1)]
        cdef int64_t *line = words
        cdef Iter iter
        cdef int axis, i
        iter_broadcast(&iter, ndim, dims, operands, count)
        if by_memory:
            iter_follow_memory(&iter, 0)
        iter_merge(&iter)
        # Ranks are rounded up, so that there are few variants.
        cdef int rank = LMMC_MAX_RANK if iter.ndim > 4 else 1 if iter.dims[1] == 1 else 4
        line[0] = self.size = product(iter.ndim, iter.dims)
        for i in range(count):
            line[1 + i] = (iter.data[i] - <char *>operands[i].data) // itemsize(operands[i])
        for axis in range(rank):
            line += count + 1
            line[0] = iter.dims[axis] if axis < iter.ndim else 1
            for i in range(count):
                line[1 + i] = iter.strides[axis][i] // itemsize(operands[i]) if line[0] > 1 else 0
        self.step, self.variant = magnitude(words[count + 2]), (count, rank)
        self.words = (<char *>words)[:(rank + 1) * (count + 1) * sizeof(int64_t)]
        return 0


@cython.final
@cython.auto_pickle(False)
cdef class Arguments:
    def __cinit__(self):
        self.buffers, self.words, self.variants = [], [], []

    cdef int add_tensor(self, const lmmc_tensor_t *tensor) except -1:
        self.device = self.device or tensor.device
        assert tensor.device == self.device != LMMC_DEVICE_CPU
        cdef Block block = block_under(tensor)
        self.buffers.append(block.buffer)
        self.words.append(word(<int64_t>tensor.data - block.origin))
        self.variants.append(dtype_object(tensor.dtype))
        return 0

    cdef int add(self, argument) except -1:
        cdef double real
        if type(argument) is Tensor:
            return self.add_tensor(&(<Tensor>argument).descriptor)
        if type(argument) is Walk:
            words, variant = (<Walk>argument).words, (<Walk>argument).variant
        elif type(argument) is bytes:  # a number of any dtype, in two words
            words, variant = argument, bytes
        elif isinstance(argument, int):
            words, variant = word(argument), int
        elif type(argument) is float:
            real = argument
            words, variant = (<char *>&real)[:sizeof(real)], float
        elif argument is None:
            words, variant = b"", None
        else:
            words, variant = b"".join([word(item) for item in argument]), len(argument)
        self.words.append(words)
        self.variants.append(variant)
        return 0

    cdef int launch(self, str name, tuple settings, int64_t threads) except -1:
        if threads:
            gpu_at(<int>self.device).run((name, settings, tuple(self.variants)), threads,
                                         self.buffers, b"".join(self.words))
        return 0


def launch(str name, int64_t threads, *arguments, **settings):
    """Queues a kernel on its tensors' device, with at least so many threads."""
    cdef Arguments packed = Arguments()
    for argument in arguments:
        packed.add(argument)
    packed.launch(name, tuple(settings.items()), threads)

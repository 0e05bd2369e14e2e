"""The memory behind a tensor and its views, as an object."""
cimport cython
from libc.stdint cimport int64_t

cimport lmmc._core.tensor.storage as engine
from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport size_of
from lmmc._tensor.dispatch.calls cimport finish_view
from lmmc._tensor.dispatch.watching cimport placed
from lmmc._tensor.tensor cimport Tensor, new_tensor

from lmmc._errors import error
from lmmc._ops._framework.registry import method


@cython.final
@cython.freelist(4)
@cython.auto_pickle(False)
@cython.binding(False)
cdef class Storage:
    """A flat run of elements, or of bytes if it is untyped. It keeps the memory alive."""

    cdef Tensor elements

    def __init__(self):
        raise error(LMMC_STATUS_WRONG_TYPE, "a storage comes from a tensor's storage()")

    @property
    def dtype(self):
        return self.elements.dtype

    @property
    def device(self):
        return self.elements.device

    def untyped(self):
        return self.elements.untyped_storage()

    def to(self, *, device, non_blocking=False):
        return storage_of(self.elements.to(device=device), True)

    def cpu(self):
        return storage_of(self.elements.cpu(), True)

    def cuda(self, device=None, non_blocking=False):
        return storage_of(self.elements.cuda(device), True)

    def data_ptr(self):
        return self.elements.data_ptr()

    def nbytes(self):
        return self.elements.nbytes

    def size(self):
        return len(self.elements)

    def element_size(self):
        return self.elements.itemsize

    def is_shared(self):
        return self.elements.is_shared()

    def tolist(self):
        return self.elements.tolist()

    def fill_(self, value):
        self.elements.fill_(value)
        return self

    def __len__(self):
        return len(self.elements)

    def __iter__(self):
        return self.elements.flat

    def __getitem__(self, index):
        if isinstance(index, slice):
            return self.elements[index].tolist()
        return self.elements.item(index)

    def __setitem__(self, index, value):
        self.elements[index] = value

    def __delitem__(self, index):
        del self.elements[index]

    def __repr__(self):
        return f"<lmmc storage of {len(self)} {self.dtype}>"


cdef Storage storage_of(Tensor tensor, bint is_typed):
    cdef Storage result = Storage.__new__(Storage)
    cdef Tensor elements = new_tensor(None)
    cdef lmmc_tensor_t *view = &elements.descriptor
    lmmc_tensor_alias(placed("storage", tensor), view)
    cdef engine.Storage *block = <engine.Storage *>view.storage
    view.dtype = view.dtype if is_typed else LMMC_UINT8
    # A view as a wider dtype need not start a whole number of elements in.
    cdef int64_t size = size_of(view.dtype)
    cdef int64_t skipped = (<char *>view.data - block.begin) & (size - 1)
    view.data, view.ndim, view.strides[0] = block.begin + skipped, 1, 1
    view.dims[0] = max(block.end - block.begin - skipped, 0) // size
    result.elements = finish_view(elements, tensor, LMMC_STATUS_OK)
    return result


def elements_of(Storage storage not None):
    """A vector over all of it."""
    return storage.elements[:]


@method
def storage(Tensor input not None) -> Storage:
    """All the memory that this tensor is a view of, as elements of its dtype."""
    return storage_of(input, True)


@method
def untyped_storage(Tensor input not None) -> Storage:
    """All the memory that this tensor is a view of, as bytes."""
    return storage_of(input, False)

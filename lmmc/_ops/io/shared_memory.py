"""Shared memory, and how `multiprocessing` passes it. This module is imported on first use.

A segment is an anonymous file, passed by descriptor. It has no name to clean up: the kernel frees
it when the last process lets go, even if that process is killed.
"""

import mmap
import os
import weakref
from multiprocessing import reduction
from typing import Any

from lmmc import _ops
from lmmc._errors import invalid, wrong_type
from lmmc._ops.io.formats.composites import Composite
from lmmc._ops.io.pickling import as_instance
from lmmc._ops.io.sharing import anonymous_file  # type: ignore[import-not-found]
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

SIZE_STEP = 16  # a segment is the next multiple of this, so that none is empty


class Segment(mmap.mmap):
    descriptor: int
    address: int


# By inode. One mapping per segment lets the engine see when two tensors of it overlap.
SEGMENTS: weakref.WeakValueDictionary[int, Segment] = weakref.WeakValueDictionary()


def segment_over(descriptor: int) -> Segment:
    inode = os.fstat(descriptor).st_ino
    segment = SEGMENTS.get(inode)
    if segment is None:
        segment = Segment(descriptor, 0)
        segment.address = _ops.frombuffer(segment, dtype=dtypes.uint8).data_ptr()
        segment.descriptor = os.dup(descriptor)
        weakref.finalize(segment, os.close, segment.descriptor).atexit = False
        SEGMENTS[inode] = segment
    return segment


def segment_of(tensor: Tensor) -> Segment | None:
    address = tensor.data_ptr()
    # A list of references, since another thread may add a segment meanwhile.
    for segment in filter(None, [reference() for reference in SEGMENTS.valuerefs()]):
        if 0 <= address - segment.address < len(segment):
            return segment
    return None


def tensor_in(
    segment: Segment,
    offset: int,
    dtype: dtypes.dtype,
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    readonly: bool,
    cls: type[Tensor],
    requires_grad: bool = False,
) -> Tensor:
    for given, kind in (segment, Segment), (offset, int), (dtype, dtypes.dtype), (readonly, bool):
        if not isinstance(given, kind):
            raise wrong_type("share_memory_", kind.__name__, given)
    if not 0 <= offset <= len(segment):
        raise invalid(
            f"share_memory_: offset {offset} is outside a segment of {len(segment)} bytes"
        )
    memory = memoryview(segment).toreadonly() if readonly else segment
    # A complex element need only be aligned as its parts are.
    first, skipped = divmod(offset, dtype.itemsize)
    count = (len(segment) - skipped) // dtype.itemsize
    elements = _ops.frombuffer(memory, dtype=dtype, count=count, offset=skipped)
    result: Tensor = as_instance(elements.as_strided(shape, strides, first), cls)
    return result.requires_grad_(requires_grad)


def shared_copy(tensor: Tensor) -> Tensor:
    with open(anonymous_file(), "wb") as file:
        # Reserving the pages now makes a shortage an error, not a fault at the first write.
        os.posix_fallocate(file.fileno(), 0, (tensor.nbytes // SIZE_STEP + 1) * SIZE_STEP)
        segment = segment_over(file.fileno())
    layout = (tensor.dtype, tuple(tensor.shape), _ops.empty_like(tensor).stride())
    tensor_in(segment, 0, *layout, False, Tensor).copy_(tensor)
    return tensor_in(segment, 0, *layout, tensor.readonly, type(tensor))


def reduce_tensor(tensor: Tensor, segment: Segment) -> Any:
    layout = (tensor.dtype, tuple(tensor.shape), tensor.stride(), tensor.readonly, type(tensor))
    offset = tensor.data_ptr() - segment.address
    return tensor_in, (segment, offset, *layout, tensor.requires_grad), tensor.__getstate__()


def receive_segment(handle: Any) -> Segment:
    with open(handle.detach(), "rb") as file:
        return segment_over(file.fileno())


def reduce_segment(segment: Segment) -> Any:
    return receive_segment, (reduction.DupFd(segment.descriptor),)


def reducer_override(pickler: reduction.ForkingPickler, obj: Any) -> Any:
    """Pickle's hook for every object. A registered reducer would not serve subclasses."""
    is_dense = issubclass(type(obj), Tensor) and not issubclass(type(obj), Composite)
    if is_dense and (segment := segment_of(obj)) is not None:
        return reduce_tensor(obj, segment)
    return former_override(pickler, obj) if former_override else NotImplemented


former_override = getattr(reduction.ForkingPickler, "reducer_override", None)
reduction.ForkingPickler.reducer_override = reducer_override  # type: ignore[assignment,method-assign]
reduction.register(Segment, reduce_segment)

"""Which bytes a checkpoint stores for its tensors: all of their elements, and no others."""

from collections.abc import Callable, Iterator
from typing import Any

from lmmc import _ops
from lmmc._ops.inspection.storages import elements_of  # type: ignore[import-not-found]
from lmmc._ops.io.formats.pt import names
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor


class View:
    """A tensor to store. `lay_out` gives it a storage, and its place in that."""

    reference: tuple[Any, ...]
    offset: int

    def __init__(self, tensor: Tensor, is_untyped: bool = False) -> None:
        self.tensor, self.stride = tensor, tensor.stride()
        self.is_untyped = is_untyped or tensor.dtype not in names.STORAGE_OF
        pairs = list(zip(tensor.shape, self.stride, strict=True))
        self.axes = sorted((step, size) for size, step in pairs if size > 1 and step)
        # Each element once, if it is only broadcast.
        self.core = tensor[tuple(slice(None if step else 1) for _, step in pairs)]
        self.begin = tensor.data_ptr()
        reach = sum((size - 1) * step for step, size in self.axes) + 1
        self.end = self.begin + reach * tensor.itemsize

    @property
    def is_dense(self) -> bool:
        reach = 1
        for step, size in self.axes:
            if step > reach:
                return False
            reach += (size - 1) * step
        return True

    @property
    def can_share(self) -> bool:
        """PyTorch has no negative strides."""
        return self.tensor.numel() > 0 and all(step > 0 for step, _ in self.axes)

    @property
    def layout(self) -> object:
        return self.begin, self.tensor.dtype, self.tensor.shape, self.stride


def groups_of(views: list[View]) -> Iterator[list[View]]:
    """The views of one storage whose stretches of it touch."""
    by_storage: dict[object, list[View]] = {}
    for view in views:
        storage, key = view.tensor.untyped_storage(), object()
        if view.can_share:
            skew = view.begin % view.tensor.itemsize
            key = (
                storage.device,
                storage.data_ptr(),
                storage.nbytes(),
                skew and (skew, view.tensor.dtype),
            )
        by_storage.setdefault(key, []).append(view)
    for sharers in by_storage.values():
        group: list[View] = []
        end = 0
        for view in sorted(sharers, key=lambda view: view.begin):
            if group and view.begin > end:
                yield group
                group = []
            group.append(view)
            end = max(end, view.end)
        yield group


def pack(group: list[View]) -> tuple[int, Callable[[], Tensor]]:
    """For views that are all alike: a copy without gaps."""
    core, reach, stride = group[0].core, 1, []
    for size, step in zip(core.shape[::-1], group[0].stride[::-1], strict=True):
        stride.append(reach if step else 0)
        reach *= max(size, 1)
    for view in group:
        view.offset, view.stride = 0, tuple(stride[::-1])
    return core.nbytes, lambda: core.contiguous().view(-1).view(dtypes.uint8)


def stretch(group: list[View]) -> tuple[int, Callable[[], Tensor]]:
    """The part of their storage that the views lie in, with zeros where none of them does."""
    begin, end = group[0].begin, max(view.end for view in group)
    widest = max(group, key=lambda view: view.tensor.itemsize)
    padding = (begin - widest.begin) % widest.tensor.itemsize
    covered = begin
    for view in group:
        view.offset = (view.begin - begin + padding) // view.tensor.itemsize
        view.stride = tuple(map(abs, view.stride))  # of axes with one element
        if view.begin <= covered and view.is_dense:
            covered = max(covered, view.end)

    def contents() -> Tensor:
        memory: Tensor = elements_of(widest.tensor.untyped_storage())
        memory = memory[begin - memory.data_ptr() : end - memory.data_ptr()]
        if covered < end:
            kept = _ops.zeros_like(memory)
            for view in group:
                width = view.tensor.itemsize
                sizes = [size for _, size in view.axes[::-1]]
                steps = [step * width for step, _ in view.axes[::-1]]
                kept.as_strided([*sizes, width], [*steps, 1], view.begin - begin).fill_(255)
            memory = kept.bitwise_and_(memory)
        return _ops.cat([memory.new_zeros(padding), memory]) if padding else memory

    return padding + end - begin, contents


def lay_out(views: list[View]) -> list[Callable[[], Tensor]]:
    """What makes the bytes of each storage, so that only one copy need exist at a time."""
    makers: list[Callable[[], Tensor]] = []
    for group in groups_of(views):
        first = group[0]
        has_gaps = first.core.nbytes < first.end - first.begin
        is_alone = all(view.layout == first.layout for view in group)
        size, make = (pack if not first.can_share or (is_alone and has_gaps) else stretch)(group)
        dtype = first.tensor.dtype
        if any(view.is_untyped or view.tensor.dtype is not dtype for view in group):
            kind, count = names.UNTYPED, size
        else:
            kind, count = names.STORAGE_OF[dtype], size // dtype.itemsize
        for view in group:
            view.is_untyped = kind == names.UNTYPED
            view.reference = "storage", kind, str(len(makers)), str(first.tensor.device), count
        makers.append(make)
    return makers

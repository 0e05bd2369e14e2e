"""The format before PyTorch 1.6: five pickles, and then each storage after its count of elements.

The pickles are a magic number, a version, facts about the machine, the object, and the keys of
the storages in their order. Only the object knows their dtypes, and so where each begins. A first
pass over it therefore builds nothing, and only gathers its references.
"""

from lmmc._errors import invalid
from lmmc._ops.io.formats.pt.names import DTYPE_OF
from lmmc._ops.io.formats.pt.rebuilding import parse_reference
from lmmc._ops.io.formats.pt.unpickler import Interpreter
from lmmc._ops.io.formats.safetensors import read_tensor
from lmmc._ops.io.formats.streams import Source
from lmmc._tensor import dtypes
from lmmc._tensor.tensor import Tensor

VERSION = 1001
COUNT_BYTES = 8


class Stream:
    is_big_endian = False  # whatever the machine was

    def __init__(self, source: Source) -> None:
        self.source, file = source, source.file
        _, version, _ = (Interpreter(file, source.end).load() for _ in range(3))
        if version != VERSION:
            raise invalid(f"it is a PyTorch checkpoint, but not of version {VERSION}")
        start, survey = file.tell(), Interpreter(file, source.end)
        survey.load()
        self.extent = start, file.tell() - start
        keys = Interpreter(file, source.end).load()
        sizes: dict[str, tuple[int, int]] = {}  # of each storage, and of its elements
        for reference in survey.references:
            if type(reference) is not tuple or reference[:1] != ("module",):
                key, kind, _, size = parse_reference(reference)
                sizes.setdefault(key, (size, DTYPE_OF[kind].itemsize))
        if type(keys) is not list or not all(type(key) is str and len(key) < 200 for key in keys):
            raise invalid("it has no list of its storages")
        if sorted(keys) != sorted(sizes):
            raise invalid("the storages that it lists are not those that it uses")
        self.end: int = file.tell()
        self.places: dict[str, tuple[int, int]] = {}
        for key in keys:
            size, itemsize = sizes[key]
            if self.end + COUNT_BYTES + size > source.end:
                raise invalid(f"it ends inside the storage {key!r}, of {size:,} bytes")
            file.seek(self.end)
            if int.from_bytes(file.read(COUNT_BYTES), "little") * itemsize != size:
                raise invalid(f"it gives the storage {key!r} two sizes")
            self.places[key] = self.end + COUNT_BYTES, size
            self.end += COUNT_BYTES + size

    def pickle(self, is_trusted: bool) -> bytes:
        self.source.file.seek(self.extent[0])
        return bytes(self.source.file.read(self.extent[1]))

    def size_of(self, key: str) -> int:
        return self.places[key][1]

    def read(self, key: str) -> Tensor:
        start, size = self.places[key]
        return read_tensor(self.source, start, size, dtypes.uint8, [size])

from enum import IntEnum
from typing import Any

MISSING: Any

class Source(IntEnum):
    CONSTANT = 0
    EARLIER = 1
    ITEM = 2
    POSITION = 3
    NAMESPACE = 4
    INHERITED = 5
    FIELD = 6
    RESULT = 7

class Guards:
    def __len__(self) -> int: ...
    def add(self, source: Source, owner: int, key: Any, value: Any, earlier: int) -> int: ...

def fetch(source: Source, owner: Any, key: Any) -> Any: ...
def has_ordinary_attributes(kind: type) -> bool: ...
def inherited(kind: type, name: str) -> Any: ...

"""An interpreter of pickles that runs no code, and does work in proportion to what it reads.

A `find_class` cannot make Python's own unpickler safe. That allocates whatever a length or a memo
index asks for, sets any attribute of what it is given, and hashes keys of any size.
"""

import pickle
import struct
from collections import Counter, OrderedDict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from lmmc._errors import Error, invalid
from lmmc._ops.io.formats.pt import arrays
from lmmc._ops.io.formats.pt.names import ENCODE, Global, in_lmmc, modern
from lmmc._ops.io.formats.pt.refusals import check_attributes, refusal

# The memo lets a few bytes stand for a large object, so each copy or hash of one is charged for.
FREE_STEPS, STEPS_PER_BYTE, BYTES_PER_STEP = 2**14, 16, 16
KEY_DEPTH = 32  # Python hashes a tuple by recursion, with no check of the stack
LONGEST_LINE = 1000

U1, U2, U4, U8, I4, F8 = map(struct.Struct, ("B", "<H", "<I", "<Q", "<i", ">d"))
NUMBERS = {pickle.BININT1: U1, pickle.BININT2: U2, pickle.BININT: I4, pickle.BINFLOAT: F8}
GETS = {pickle.BINGET: U1, pickle.LONG_BINGET: U4}
PUTS = {pickle.BINPUT: U1, pickle.LONG_BINPUT: U4}
HINTS = {pickle.PROTO: U1, pickle.FRAME: U8}
TUPLES = {pickle.EMPTY_TUPLE: 0, pickle.TUPLE1: 1, pickle.TUPLE2: 2, pickle.TUPLE3: 3}
CONSTANTS = {pickle.NONE: None, pickle.NEWTRUE: True, pickle.NEWFALSE: False}
EMPTIES = {pickle.EMPTY_LIST: list, pickle.EMPTY_DICT: dict, pickle.EMPTY_SET: set}
# A length, and then that many bytes. None stands for Python 2's str.
SIZED: dict[bytes, tuple[struct.Struct, type | None]] = {
    pickle.SHORT_BINUNICODE: (U1, str), pickle.BINUNICODE: (U4, str), pickle.BINUNICODE8: (U8, str),
    pickle.SHORT_BINBYTES: (U1, bytes), pickle.BINBYTES: (U4, bytes), pickle.BINBYTES8: (U8, bytes),
    pickle.SHORT_BINSTRING: (U1, None), pickle.BINSTRING: (U4, None),
    pickle.LONG1: (U1, int), pickle.LONG4: (U4, int), pickle.BYTEARRAY8: (U8, bytearray),
}  # fmt: skip
MAPPINGS = (dict, OrderedDict, Counter)
# The arguments with which pickle calls each of these. With others, `bytearray` would allocate.
PLAIN: dict[Any, list[tuple[type, ...]]] = {
    OrderedDict: [(), (list,)], Counter: [(), (dict,)], set: [(), (list,)], frozenset: [(list,)],
    bytes: [()], bytearray: [(), (bytes,)], complex: [(float, float)],
}  # fmt: skip
PLAIN_BY_NAME = {Global(kind.__module__, kind.__name__): kind for kind in PLAIN}


def encode(text: str, codec: str) -> bytes:
    """How protocol 2 holds bytes."""
    if codec not in ("latin1", "latin-1"):
        raise refusal("uses a codec other than latin1")
    return str.encode(text, "latin1")


class Interpreter:
    """Reads one pickle from a file's position. Alone it builds only tuples and lists."""

    def __init__(self, file: Any, end: int, encoding: str = "latin1", errors: str = "strict"):
        self.file, self.encoding, self.errors = file, encoding, errors
        self.size = self.left = end - file.tell()
        self.stack: list[Any] = []
        self.below: list[list[Any]] = []  # the stacks under each mark
        self.memo: list[Any] = []
        self.references: list[Any] = []

    def find_class(self, module: str, name: str) -> Any:
        return Global(module, name)

    def persistent_load(self, reference: Any) -> Any:
        self.references.append(reference)

    def call(self, function: Any, arguments: Any) -> Any: ...

    def create(self, kind: Any, arguments: Any, options: Any) -> Any: ...

    def build(self, target: Any, state: Any) -> None: ...

    def set_items(self, target: Any, pairs: Iterable[Any]) -> None: ...

    def add(self, target: Any, items: list[Any]) -> None: ...

    def extend(self, target: Any, items: list[Any]) -> None:
        if type(target) is list:
            target.extend(items)

    def read(self, count: int) -> bytes:
        self.left -= count
        if self.left < 0 or len(data := self.file.read(count)) < count:
            raise invalid("its pickle ends early")
        return data  # type: ignore[no-any-return]

    def number(self, form: struct.Struct) -> Any:
        return form.unpack(self.read(form.size))[0]

    def line(self) -> str:
        line: bytes = self.file.readline(min(LONGEST_LINE, self.left))
        self.left -= len(line)
        if not line.endswith(b"\n"):
            raise invalid("its pickle ends early, or has a name that does not end")
        return line[:-1].decode()

    def sized(self, length: struct.Struct, kind: type | None) -> Any:
        data = self.read(self.number(length))
        if kind is str:
            return data.decode("utf-8", "surrogatepass")
        if kind is int:
            return int.from_bytes(data, "little", signed=True)
        if kind is None:
            return data if self.encoding == "bytes" else data.decode(self.encoding, self.errors)
        return kind(data)

    def take(self, count: int) -> list[Any]:
        return [self.stack.pop() for _ in range(count)][::-1]

    def take_to_mark(self) -> list[Any]:
        items, self.stack = self.stack, self.below.pop()
        return items

    def remember(self, index: int) -> None:
        if index > self.size - self.left:
            raise invalid(f"its pickle has a memo index of {index:,}, beyond what it could use")
        self.memo += [...] * (index + 1 - len(self.memo))
        self.memo[index] = self.stack[-1]

    def load(self) -> Any:
        try:
            while (code := self.read(1)) != pickle.STOP:
                self.step(code)
            return self.stack.pop()
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as cause:
            if isinstance(cause, Error):
                raise
            reason = f"{type(cause).__name__}: {cause!s:.200}"
            raise invalid(f"its pickle fails at byte {self.size - self.left:,}: {reason}") from None

    def step(self, code: bytes) -> None:
        stack = self.stack
        if code in PUTS:
            self.remember(self.number(PUTS[code]))
        elif code in NUMBERS:
            stack.append(self.number(NUMBERS[code]))
        elif code in GETS:
            stack.append(self.memo[self.number(GETS[code])])
            if stack[-1] is ...:
                raise IndexError("the memo has no such entry")
        elif code in SIZED:
            stack.append(self.sized(*SIZED[code]))
        elif code in TUPLES:
            stack.append(tuple(self.take(TUPLES[code])))
        elif code in CONSTANTS:
            stack.append(CONSTANTS[code])
        elif code in EMPTIES:
            stack.append(EMPTIES[code]())
        elif code in HINTS:
            self.number(HINTS[code])
        else:
            self.combine(code)

    def combine(self, code: bytes) -> None:
        stack = self.stack
        match code:
            case pickle.MARK:
                self.below.append(stack)
                self.stack = []
            case pickle.TUPLE:
                items = self.take_to_mark()
                self.stack.append(tuple(items))
            case pickle.REDUCE:
                stack.append(self.call(*self.take(2)))
            case pickle.BINPERSID:
                stack.append(self.persistent_load(stack.pop()))
            case pickle.GLOBAL:
                stack.append(self.find_class(self.line(), self.line()))
            case pickle.STACK_GLOBAL:
                module, name = self.take(2)
                if not all(
                    type(part) is str and len(part) < LONGEST_LINE for part in (module, name)
                ):
                    raise TypeError("a name is not a short str")
                stack.append(self.find_class(module, name))
            case pickle.MEMOIZE:
                self.remember(len(self.memo))
            case pickle.SETITEM | pickle.SETITEMS:
                items = self.take(2) if code == pickle.SETITEM else self.take_to_mark()
                self.set_items(self.stack[-1], zip(items[::2], items[1::2], strict=True))
            case pickle.APPEND | pickle.APPENDS:
                items = self.take(1) if code == pickle.APPEND else self.take_to_mark()
                self.extend(self.stack[-1], items)
            case pickle.ADDITEMS:
                items = self.take_to_mark()
                self.add(self.stack[-1], items)
            case pickle.FROZENSET:
                items = self.take_to_mark()
                self.stack.append(self.call(frozenset, (items,)))
            case pickle.NEWOBJ | pickle.NEWOBJ_EX:
                options = {} if code == pickle.NEWOBJ else stack.pop()
                kind, arguments = self.take(2)
                stack.append(self.create(kind, arguments, options))
            case pickle.BUILD:
                state = stack.pop()
                self.build(stack[-1], state)
            case pickle.INT:  # Python 2's, past 32 bits
                stack.append(int(self.line()))
            case pickle.POP:
                stack.pop()
            case pickle.POP_MARK:
                self.take_to_mark()
            case _:
                raise refusal(f"has the pickle opcode {code!r}")


class Unpickler(Interpreter):
    """Builds plain data, and what it is told of.

    `functions` check their own arguments. `find_value` gives what may be named but not called, or
    None. What the user has `trusted` may be called, instantiated and given any state.
    """

    def __init__(
        self,
        file: Any,
        end: int,
        functions: Mapping[Global, Callable[..., Any]],
        find_value: Callable[[Global], Any],
        trusted: Mapping[str, Any],
        **decoding: str,
    ) -> None:
        super().__init__(file, end, **decoding)
        self.named = {**PLAIN_BY_NAME, ENCODE: encode, **functions}
        self.find_value, self.trusted = find_value, trusted
        self.function_ids = set(map(id, (*self.named.values(), *arrays.FUNCTIONS.values())))
        self.trusted_ids = set(map(id, trusted.values()))
        self.steps = 0
        self.keys_by_hash: dict[int, set[Any]] = {}

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > FREE_STEPS + STEPS_PER_BYTE * (self.size - self.left):
            raise refusal("takes far more work to load than its size explains")

    def weigh(self, value: Any, depth: int) -> None:
        """Charges for a pass over the value, and over what lies within `depth` containers of it."""
        if isinstance(value, str | bytes | bytearray):
            self.spend(len(value) // BYTES_PER_STEP)
        elif isinstance(value, int):
            self.spend(value.bit_length() // (8 * BYTES_PER_STEP))
        elif isinstance(value, tuple | frozenset | list | dict):
            self.spend(len(value))
            for item in value if depth else ():
                self.weigh(item, depth - 1)

    def as_key(self, key: Any) -> Any:
        """Charges for its hash, and for comparing it with each key that has the same."""
        if type(key) is str or (type(key) is int and key.bit_length() <= 64):
            self.weigh(key, 0)
            return key
        before, level = self.steps, [key]
        for _ in range(KEY_DEPTH):
            for item in level:
                self.weigh(item, 0)
            level = [part for item in level if isinstance(item, tuple | frozenset) for part in item]
            if not level:
                rivals = self.keys_by_hash.setdefault(hash(key), set())
                self.spend(len(rivals) * (self.steps - before + 1))
                rivals.add(key)
                return key
        raise refusal(f"has a key that is nested over {KEY_DEPTH} deep")

    def check_kind(self, target: Any, kinds: Collection[type], action: str) -> None:
        if type(target) not in kinds and id(type(target)) not in self.trusted_ids:
            raise refusal(f"{action} a {type(target).__name__}")

    def find_class(self, module: str, name: str) -> Any:
        wanted = modern(module, name)
        for found in (
            self.named.get(wanted),
            self.find_value(wanted),
            self.trusted.get(f"{in_lmmc(wanted.module)}.{wanted.name}"),
            self.trusted.get(str(wanted)),
            wanted if wanted == arrays.ARRAY else arrays.FUNCTIONS.get(wanted),
        ):
            if found is not None:
                return found
        remedy = ", or admit just that with lmmc.serialization.add_safe_globals"
        raise refusal(f"needs {str(wanted)[:200]!r}", remedy)

    def call(self, function: Any, arguments: Any) -> Any:
        if type(arguments) is not tuple:
            raise TypeError("the arguments of a call are not a tuple")
        if id(function) not in self.function_ids:
            if id(function) not in self.trusted_ids:
                raise refusal(f"calls a {type(function).__name__} that is only data")
            return function(*arguments)
        self.weigh(arguments, 2)
        if function not in PLAIN:
            return function(*arguments)
        if tuple(map(type, arguments)) not in PLAIN[function]:
            raise refusal(f"calls {function.__name__} as no pickle of one does")
        if arguments and function in MAPPINGS:
            result = function()
            pairs = arguments[0].items() if function is Counter else arguments[0]
            if not all(type(pair) in (list, tuple) for pair in pairs):
                raise TypeError("the items of a dict are not pairs")
            self.set_items(result, pairs)
            return result
        if arguments and function in (set, frozenset):
            return function(map(self.as_key, arguments[0]))
        return function(*arguments)

    def create(self, kind: Any, arguments: Any, options: Any) -> Any:
        if id(kind) not in self.trusted_ids or id(kind) in self.function_ids:
            raise refusal("makes an object without calling its class")
        return kind.__new__(kind, *arguments, **options)

    def build(self, target: Any, state: Any) -> None:
        self.weigh(state, 1)
        if arrays.is_numpys(target) and id(type(target)) not in self.trusted_ids:
            arrays.set_state(target, state)
            return
        self.check_kind(target, (OrderedDict,), "sets the state of")
        if type(target) is OrderedDict:
            check_attributes(OrderedDict, state)
        set_state(target, state)

    def set_items(self, target: Any, pairs: Iterable[Any]) -> None:
        self.check_kind(target, MAPPINGS, "sets items of")
        for key, value in pairs:
            target[self.as_key(key)] = value

    def add(self, target: Any, items: list[Any]) -> None:
        self.check_kind(target, (set,), "adds to")
        target.update(map(self.as_key, items))

    def extend(self, target: Any, items: list[Any]) -> None:
        self.check_kind(target, (list,), "appends to")
        target.extend(items)


def set_state(target: Any, state: Any) -> None:
    """As pickle does."""
    if hasattr(type(target), "__setstate__"):
        target.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    if attributes:
        vars(target).update(attributes)
    for name, value in slots.items():
        setattr(target, name, value)

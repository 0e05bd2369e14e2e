"""Sees each instruction of a traced function before it runs.

It guards what the instruction will read from outside the call. If the instruction would change
anything there, or read what no guard can check, it ends the trace instead.
"""

from __future__ import annotations

from collections import defaultdict
from types import CellType, FrameType, FunctionType
from typing import TYPE_CHECKING, Any
from weakref import ref

from lmmc._errors import Error
from lmmc._graph.guarding.bytecode import Instruction, decoded
from lmmc._graph.guarding.guards import MISSING, Source, contents, inherited
from lmmc._graph.guarding.native_calls import Calls
from lmmc._graph.guarding.outside import IMMUTABLE_TYPE, Outside, Unguardable, described
from lmmc._graph.guarding.purity import is_trusted
from lmmc._graph.pytree import CONTAINERS, is_compared_by_value, native_base
from lmmc._tensor.tensor import Tensor

if TYPE_CHECKING:
    from types import CodeType

    from lmmc._graph.steps import Step

CELL_CONTENTS = vars(CellType)["cell_contents"]


class Frame:
    def __init__(self, function: FunctionType, steps: int, is_direct: bool) -> None:
        self.function = function
        # At its latest instruction. A generator may resume inside a `try`.
        self.steps, self.is_protected = steps, True
        self.is_direct = is_direct  # its result goes to watched code, and not to native code
        self.catches = decoded(function.__code__).catches


class Observer:
    def __init__(self, outside: Outside, steps: list[Step]) -> None:
        self.outside, self.calls, self.steps = outside, Calls(outside), steps
        self.frames: list[Frame] = []
        self.expects_python = True  # the latest instruction calls Python code itself, if any
        self.reason = ""  # why the call must run eagerly

    def give_up(self, reason: str) -> None:
        self.reason = self.reason or reason

    def start(
        self,
        function: Any,
        arguments: tuple[Any, ...],
        options: dict[str, Any],
        tensors: list[Tensor],
        stand_ins: list[Tensor],
        objects: list[Any],
    ) -> None:
        self.outside.add_arguments(tensors, stand_ins, objects)
        self.outside.add_copies((*arguments, *options.values()))
        self.outside.add_constant(function)
        self.calls.call(function, list(arguments), options)

    def finish(self, captured: list[Tensor | None]) -> None:
        """Guards the captured tensors that Python never saw, such as the roots of views."""
        for tensor in captured:
            if tensor is not None:
                self.outside.add_weakly(tensor)

    def check_aliases(self) -> None:
        """Two names for one thing, where the trace may have seen two things."""
        if self.outside.captures_argument and self.outside.compares_tensors:
            raise Unguardable("it captures one of its arguments, and compares tensors by identity")
        written = (view.buffer for step in self.steps for view in step.outputs)
        if self.calls.reads_array and any(buffer.is_external for buffer in written):
            raise Unguardable("it reads an ndarray, and writes a tensor that may share its memory")

    def is_notice(self, argument: object) -> bool:
        """Whether it is what a signal handler or a weak reference's callback is given."""
        is_dead = type(argument) is ref and argument() is None
        return (is_dead or type(argument) is FrameType) and argument not in self.outside

    def is_part_of_call(self, function: FunctionType, arguments: list[Any]) -> bool:
        """The call runs only functions that it has read or defined, and methods of what it has.

        Any other is a finaliser, a signal handler or an import, or else it serves trusted code.
        """
        if function.__name__ == "__del__" or any(map(self.is_notice, arguments)):
            return False
        if function in self.outside or function.__code__ in self.calls.made:
            return True
        if not arguments or type(arguments[0]) not in self.outside:
            return False
        if type(arguments[0]).__flags__ & IMMUTABLE_TYPE:  # such as str, which has no such methods
            return False
        self.outside.add_weakly(function)  # native code looked it up, as `dict` does `keys`
        return True

    def enter(self, function: FunctionType, arguments: list[Any]) -> dict[int, Instruction] | None:
        """The instructions to show. None for code that is no part of the call."""
        if is_trusted(function):
            if function.__name__ == "run_unwatched":  # a custom op, which each run calls again
                return None
            if function.__name__ == "__repr__" and function.__module__.endswith("printing"):
                self.give_up("it formats a tensor")
            return {}
        if not self.is_part_of_call(function, arguments):
            return None
        if function.__name__ == "__enter__" and self.frames:
            self.frames[-1].catches = True
        instructions = decoded(function.__code__).instructions
        if instructions:
            self.frames.append(Frame(function, len(self.steps), self.expects_python))
        return instructions

    def leave(self) -> None:
        self.check_handlers(self.frames.pop())
        self.expects_python = False

    def check_handlers(self, frame: Frame) -> None:
        """Of the steps since the frame's latest instruction. A run has no handlers."""
        if frame.catches and frame.is_protected:
            if any(step.can_fail for step in self.steps[frame.steps :]):
                name = frame.function.__name__
                self.give_up(f"{name} may catch an error that depends on tensors' values")

    def step(self, instruction: Instruction, operands: list[Any]) -> None:
        frame = self.frames[-1]
        self.check_handlers(frame)
        frame.steps, frame.is_protected = len(self.steps), instruction.is_protected
        try:
            action = getattr(self, instruction.action)
            self.expects_python = bool(action(*instruction.detail, *operands))
        except (Unguardable, Exception) as cause:
            code = frame.function.__code__
            reason = str(cause) if isinstance(cause, Unguardable) else f"a trace met {cause!r}"
            self.give_up(f"{reason} ({code.co_filename}, line {instruction.line})")
            raise Unguardable(self.reason) from None

    # The actions that `bytecode` names. Each says whether any Python code that its instruction runs
    # gives its result straight back.

    def refuse_instruction(self, name: str) -> None:
        raise Unguardable(f"it has the instruction {name}")

    def repeat(self) -> None:
        if self.reason:  # or a loop that retries after any exception would never end
            raise Unguardable(self.reason)

    def catch(self, failure: BaseException) -> None:
        if isinstance(failure, Error):
            self.give_up(f"its trace raised {type(failure).__name__}: {failure}")

    def give_back(self, result: Any) -> None:
        if not self.frames[-1].is_direct:
            self.calls.expose(result)

    def make_function(self, code: CodeType) -> None:
        self.calls.made.add(code)

    def import_module(self, name: str, level: int, names: tuple[str, ...] | None) -> None:
        """It is imported now, unwatched, so that the instruction finds it."""
        namespace = self.frames[-1].function.__globals__
        self.outside.add_constant(__import__(name, namespace, None, names or (), level))

    def load_global(self, name: str) -> None:
        function: Any = self.frames[-1].function
        for namespace in (function.__globals__, function.__builtins__):
            self.outside.add_constant(namespace)
            if self.outside.read(Source.ITEM, namespace, name) is not MISSING:
                return

    def store_global(self, name: str, value: Any = MISSING) -> None:
        if not self.outside.has_read(
            Source.ITEM, self.frames[-1].function.__globals__, name, value
        ):
            raise Unguardable(f"it sets the global `{name}`")

    def load_cell(self, _name: str, cell: CellType) -> None:
        if cell in self.outside:
            self.outside.read(Source.FIELD, cell, CELL_CONTENTS)

    def store_cell(self, name: str, cell: CellType, value: Any = MISSING) -> None:
        is_unchanged = self.outside.has_read(Source.FIELD, cell, CELL_CONTENTS, value)
        if cell in self.outside and not is_unchanged:
            raise Unguardable(f"it sets the nonlocal `{name}`")

    def load_attribute(self, name: str, owner: Any) -> bool:
        self.calls.attribute(owner, name)
        return True

    def load_inherited(self, name: str, kind: type, instance: Any) -> bool:
        return self.load_attribute(name, super(kind, instance))

    def store_attribute(self, name: str, value: Any, owner: Any) -> None:
        setter = self.outside.class_attribute(type(owner), "__setattr__")
        if type(setter) is not FunctionType or is_trusted(setter):  # or else it is watched
            self.calls.check_attribute_write(owner, name, value)

    def delete_attribute(self, name: str, owner: Any) -> None:
        self.calls.check_attribute_write(owner, name)

    def match_class(self, subject: Any, kind: type, names: tuple[str, ...]) -> None:
        positional = self.outside.class_attribute(kind, "__match_args__")
        for name in (*names, *(() if positional is MISSING else positional)):
            self.calls.attribute(subject, name)

    def use(self, *operands: Any) -> None:
        if any(isinstance(operand, Tensor) for operand in operands):
            self.calls.pass_to_lmmc(*operands)
        else:
            self.calls.expose(*operands)

    def measure(self, value: Any) -> None:
        self.calls.measure(value)

    def repeat_if(self, value: Any) -> None:
        self.measure(value)
        self.repeat()

    def iterate(self, iterable: Any) -> None:
        if isinstance(iterable, CONTAINERS):
            self.outside.items(iterable)
        else:
            self.calls.expose(iterable)

    def update(self, target: Any, operand: Any) -> None:
        """As in `target += operand`."""
        if isinstance(target, CONTAINERS) and not isinstance(target, tuple | frozenset):
            self.calls.check_writable(target)
            self.calls.expose(operand)
        elif isinstance(target, Tensor):
            self.calls.pass_to_lmmc(operand)
        else:
            self.calls.expose(target, operand)

    def load_item(self, container: Any, key: Any) -> bool:
        if isinstance(container, Tensor):
            self.calls.pass_to_lmmc(key)
            return False
        self.calls.expose(key)
        if not isinstance(container, CONTAINERS):
            if native_base(type(container)) is object:
                self.calls.call_getter(inherited(type(container), "__getitem__"), container, key)
            if not isinstance(container, type):
                self.calls.expose(container)
            return native_base(type(container)) is object
        self.outside.item(container, key)
        if isinstance(container, defaultdict) and not dict.__contains__(container, key):
            self.calls.check_writable(container)
        return True

    def load_slice(self, container: Any, start: Any, stop: Any) -> bool:
        return self.load_item(container, slice(start, stop))

    def store_item(self, container: Any, *key: Any) -> None:
        if isinstance(container, Tensor) or native_base(type(container)) is object:
            self.calls.expose(container, *key)
        else:
            self.calls.check_writable(container)
            self.calls.expose(*key)

    def assign_item(self, value: Any, container: Any, *key: Any) -> None:
        if len(key) == 1 and self.outside.has_item(container, key[0], value):
            return
        self.store_item(container, *key)
        if not isinstance(container, dict) and native_base(type(container)) is not object:
            self.calls.expose(value)

    def search(self, item: Any, container: Any) -> None:
        self.calls.expose(item)
        if isinstance(container, dict | set | frozenset):
            self.outside.item(container, item)
        else:
            self.calls.expose(container)

    def compare_identity(self, left: Any, right: Any) -> None:
        """Guards do not tell apart two objects that are compared by value."""
        if isinstance(left, Tensor) and isinstance(right, Tensor):
            self.outside.compares_tensors = True
        if left is not right and left in self.outside and right in self.outside:
            if type(left) is type(right) and is_compared_by_value(left):
                raise Unguardable(f"it asks whether {described(left)} is another")

    def call(self, keywords: tuple[str, ...], callee: Any, *operands: Any) -> bool:
        count = len(operands) - len(keywords)
        options = dict(zip(keywords, operands[count:], strict=True))
        return self.calls.call(callee, list(operands[:count]), options)

    def call_with_names(self, *operands: Any) -> bool:
        return self.call(operands[-1], *operands[:-1])

    def call_unpacking(self, callee: Any, arguments: Any, options: Any = None) -> bool:
        self.iterate(arguments)
        is_listed = isinstance(arguments, tuple | list)
        given = list(contents(arguments)) if is_listed else None
        if given is None:
            self.calls.expose(arguments)
        return self.calls.call(callee, given, options or {})

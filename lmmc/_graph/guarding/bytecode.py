"""What each instruction of CPython 3.11 to 3.14 may do to objects, and where its operands lie."""

from __future__ import annotations

import dis
import sys
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType


class Instruction(NamedTuple):
    action: str  # the name of the `Observer`'s method for it
    slots: Sequence[int]  # of its operands, in the frame
    detail: tuple[Any, ...]  # what that method takes before the operands
    line: int | None
    is_protected: bool  # by a `try` or a `with`


# These move references between variables and the stack, or build objects that only hold them.
HARMLESS = tuple(
    """BUILD_CONST_KEY_MAP BUILD_LIST BUILD_MAP BUILD_SET BUILD_SLICE BUILD_STRING BUILD_TUPLE
    CHECK_EG_MATCH CHECK_EXC_MATCH CLEANUP_THROW COPY DELETE_FAST END_FOR END_SEND EXTENDED_ARG
    FOR_ITER JUMP_FORWARD JUMP_BACKWARD_NO_INTERRUPT KW_NAMES LIST_APPEND LIST_TO_TUPLE
    LOAD_ASSERTION_ERROR LOAD_CLOSURE LOAD_COMMON_CONSTANT LOAD_CONST LOAD_FAST LOAD_SMALL_INT
    MAKE_CELL MAP_ADD NOP NOT_TAKEN POP_EXCEPT POP_ITER POP_TOP PREP_RERAISE_STAR PUSH_NULL
    RAISE_VARARGS RERAISE RESUME RETURN_CONST RETURN_GENERATOR SEND SET_ADD SET_FUNCTION_ATTRIBUTE
    STORE_FAST SWAP WITH_EXCEPT_START""".split()
)
# Each action, with the number of operands that it takes from the stack, and its instructions.
ACTIONS = {
    ("use", 1): """BEFORE_WITH CALL_INTRINSIC_1 CONVERT_VALUE FORMAT_SIMPLE LOAD_SPECIAL
        UNARY_INVERT UNARY_NEGATIVE UNARY_POSITIVE YIELD_VALUE""",
    ("use", 2): "BINARY_OP CALL_INTRINSIC_2 COMPARE_OP FORMAT_WITH_SPEC MATCH_KEYS",
    ("iterate", 1): """DICT_MERGE DICT_UPDATE GET_ITER GET_YIELD_FROM_ITER LIST_EXTEND SET_UPDATE
        UNPACK_EX UNPACK_SEQUENCE""",
    ("measure", 1): "GET_LEN MATCH_MAPPING MATCH_SEQUENCE TO_BOOL UNARY_NOT",
    ("load_item", 2): "BINARY_SUBSCR",
    ("load_slice", 3): "BINARY_SLICE",
    ("store_item", 2): "DELETE_SUBSCR",
    ("assign_item", 3): "STORE_SUBSCR",
    ("assign_item", 4): "STORE_SLICE",
    ("search", 2): "CONTAINS_OP",
    ("compare_identity", 2): "IS_OP",
    ("match_class", 3): "MATCH_CLASS",
    ("make_function", 1): "MAKE_FUNCTION",
    ("give_back", 1): "RETURN_VALUE",
    ("catch", 1): "PUSH_EXC_INFO",
    ("repeat", 0): "JUMP_BACKWARD",
}
# The same, for the actions that also take the name in the instruction.
NAMED_ACTIONS = {
    ("load_global", 0): "LOAD_GLOBAL",
    ("store_global", 0): "DELETE_GLOBAL",
    ("store_global", 1): "STORE_GLOBAL",
    ("load_attribute", 1): "IMPORT_FROM LOAD_ATTR LOAD_METHOD",
    ("delete_attribute", 1): "DELETE_ATTR",
    ("store_attribute", 2): "STORE_ATTR",
    ("load_inherited", 2): "LOAD_SUPER_ATTR",
    ("import_module", 2): "IMPORT_NAME",
}
PLAIN = {name: action for action, names in ACTIONS.items() for name in names.split()}
NAMED = {name: action for action, names in NAMED_ACTIONS.items() for name in names.split()}
ON_CELLS = {"LOAD_DEREF": "load_cell", "STORE_DEREF": "store_cell", "DELETE_DEREF": "store_cell"}
ENDS = {"RAISE_VARARGS", "RERAISE", "RETURN_CONST", "RETURN_VALUE"}
ALWAYS_JUMP = {"JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT", "JUMP_FORWARD"}
JUMPS = set(dis.hasjrel)
CALL = "PRECALL" if sys.version_info < (3, 12) else "CALL"
IN_PLACE, SUBSCRIPT = range(13, 26), 26  # arguments of BINARY_OP


def action_of(op: dis.Instruction, keywords: tuple[str, ...]) -> tuple[str, int, Any] | None:
    """The action, its number of operands, and its detail. None if the instruction is harmless."""
    name, argument = op.opname, op.arg or 0
    if name == "BINARY_OP" and argument in IN_PLACE:
        return "update", 2, ()
    if name == "BINARY_OP" and argument == SUBSCRIPT:
        return "load_item", 2, ()
    if name == CALL:
        return "call", argument + 2, (keywords,)
    if name == "CALL_KW":
        return "call_with_names", argument + 3, ()
    if name == "CALL_FUNCTION_EX":
        return "call_unpacking", 3 + (argument & 1 or sys.version_info >= (3, 14)), ()
    if name == "FORMAT_VALUE":
        return "use", 2 if argument & 4 else 1, ()
    if name in PLAIN:
        return *PLAIN[name], ()
    if name in NAMED:
        return *NAMED[name], (op.argval,)
    if name.startswith("POP_JUMP_BACKWARD"):
        return ("repeat", 0, ()) if name.endswith("_NONE") else ("repeat_if", 1, ())
    if "_IF_TRUE" in name or "_IF_FALSE" in name:
        return "measure", 1, ()
    if name == "CALL" or name.endswith("_NONE") or name.startswith(HARMLESS):
        return None
    return "refuse_instruction", 0, (name,)


def stack_depths(ops: list[dis.Instruction], handlers: list[Any]) -> dict[int, int]:
    """Before each instruction that can be reached. A running frame does not record its own."""
    positions = {op.offset: position for position, op in enumerate(ops)}
    waiting = [(0, 0), *((entry.target, entry.depth + entry.lasti + 1) for entry in handlers)]
    depths: dict[int, int] = {}
    while waiting:
        offset, depth = waiting.pop()
        for position in range(positions[offset], len(ops)):
            op = ops[position]
            if op.offset in depths:
                break
            depths[op.offset] = depth
            if op.opcode in JUMPS:
                waiting.append((op.argval, depth + dis.stack_effect(op.opcode, op.arg, jump=True)))
            if op.opname in ENDS or op.opname in ALWAYS_JUMP:
                break
            is_start = op.opname == "RETURN_GENERATOR"  # the first `send` pushes a value
            depth += 1 if is_start else dis.stack_effect(op.opcode, op.arg, jump=False)
    return depths


class Decoded(NamedTuple):
    instructions: dict[int, Instruction]  # by offset, those that are not harmless
    catches: bool  # it has an `except` clause


def decode(code: CodeType) -> Decoded:
    bytecode: Any = dis.Bytecode(code)
    ops = list(bytecode)
    depths = stack_depths(ops, bytecode.exception_entries)
    variables = len({*code.co_varnames, *code.co_cellvars}) + len(code.co_freevars)
    instructions, keywords, start, catches = {}, (), 0, False
    for op, previous in zip(ops, [ops[0], *ops], strict=False):
        if previous.opname != "EXTENDED_ARG":
            start = op.offset
        if op.offset not in depths:
            continue
        is_bare_except = previous.opname == "PUSH_EXC_INFO" and op.opname == "POP_TOP"
        catches |= is_bare_except or op.opname in ("CHECK_EXC_MATCH", "CHECK_EG_MATCH")
        line, top = op.positions.lineno, variables + depths[op.offset]
        place = line, any(each.start <= op.offset < each.end for each in bytecode.exception_entries)
        if op.opname in ON_CELLS:
            slots = (op.arg, top - 1) if op.opname == "STORE_DEREF" else (op.arg,)
            instructions[start] = Instruction(ON_CELLS[op.opname], slots, (op.argval,), *place)
        elif found := action_of(op, keywords):
            action, count, detail = found
            instructions[start] = Instruction(action, range(top - count, top), detail, *place)
        if op.opname in ("KW_NAMES", CALL):
            keywords = () if op.opname == CALL else code.co_consts[op.arg]
    return Decoded(instructions, catches)


known_code: WeakKeyDictionary[CodeType, Decoded] = WeakKeyDictionary()


def decoded(code: CodeType) -> Decoded:
    return known_code.get(code) or known_code.setdefault(code, decode(code))

"""From the annotated definitions in the source: the reference."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from .definitions import IN_PLACE_FUNCTIONS, Definition, registered, tensor_members

INTRODUCTION = """\
# Python reference

[The Python door](python.md) has the rules that these share. An op is of one of three kinds:

| Kind | Meaning |
|---|---|
| native | a kernel or a view in the engine |
| composite | a few lines over other ops |
| delegated | NumPy, SciPy or a whole routine of the engine, which a graph cannot look into |

Where the last column says "In place", there is also a method with `_` after each name."""


def signature(member: Definition, drops_first: bool) -> str:
    if member.decorator in ("property", "attribute"):
        return member.name
    annotation = r": (?:[^,=\[]|\[(?:[^\[\]]|\[[^\]]*\])*\])+(= )?"
    parameters = re.sub(annotation, lambda match: "=" * bool(match[1]), member.parameters)
    if drops_first:
        parameters = parameters.partition(", ")[2].removeprefix("/, ")
    return f"{member.name}({parameters})"


def table(members: list[Definition], in_place: set[str], drops_first: bool) -> Iterator[str]:
    yield "| Name | Kind | What it gives |\n|---|---|---|"
    for member in sorted(members, key=lambda member: member.name.lower()):
        notes = [member.doc.replace("|", "\\|")]
        notes += ["Also " + ", ".join(f"`{a}`" for a in member.aliases) + "."] * bool(
            member.aliases
        )
        notes += ["Also in `lmmc`."] * (member.decorator == "nn_and_top_function")
        notes += ["In place."] * (member.name in in_place)
        yield f"| `{signature(member, drops_first)}` | {member.kind} | {' '.join(notes)} |"


def reference(root: Path) -> Iterator[str]:
    members = [member for member in tensor_members(root) if not member.name.startswith("_")]
    in_place = {m.name[:-1] for m in members if m.doc == f"`{m.name[:-1]}`, in place."}
    both = registered(root, "function_and_method")
    folded = {f"{name}_" for name in in_place}
    only_members = [m for m in members if m not in both and m.name not in folded]
    yield INTRODUCTION
    yield "\n## Functions\n"
    yield from table(registered(root, "function"), set(), False)
    yield "\n## Functions that are also methods\n\n`lmmc.f(t, ...)` and `t.f(...)` are the same.\n"
    yield from table(both, in_place, False)
    yield "\nThese in-place methods are functions too:"
    yield textwrap.fill(", ".join(f"`{name}`" for name in IN_PLACE_FUNCTIONS) + ".", 100)
    yield "\n## Methods and attributes\n"
    yield from table(only_members, in_place, True)
    for module in ("linalg", "fft"):
        yield f"\n## lmmc.{module}\n"
        yield from table(registered(root, f"{module}_function"), set(), False)
    yield "\n## lmmc.nn.functional\n"
    yield from table(registered(root, "nn_function", "nn_and_top_function"), set(), False)

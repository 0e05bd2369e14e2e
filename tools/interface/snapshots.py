"""Snapshots, with a line of `name: description` for each fact, and how they may change."""

import ast
import re
from pathlib import Path
from typing import NamedTuple

Facts = dict[str, str]

NOTICE = "# Written by tools/record-interface. Do not edit: see docs/compatibility.md."
ABI_VERSION = "LMMC_ABI_VERSION"


class Changes(NamedTuple):
    breaks: list[str]
    additions: list[str]
    mistakes: list[str]  # which no upgrade step can make up for


class Parameters(NamedTuple):
    positional: list[str]
    by_keyword: set[str]
    defaults: dict[str, str]
    takes_more: bool
    takes_more_keywords: bool

    @classmethod
    def parse(cls, signature: str) -> "Parameters":
        function = ast.parse(f"{signature.replace('def', 'def f', 1)}: ...").body[0]
        assert isinstance(function, ast.FunctionDef)
        given = function.args
        positional = given.posonlyargs + given.args
        defaults = [
            *zip(reversed(positional), reversed(given.defaults), strict=False),
            *zip(given.kwonlyargs, given.kw_defaults, strict=True),
        ]
        return cls(
            [parameter.arg for parameter in positional],
            {parameter.arg for parameter in given.args + given.kwonlyargs},
            {parameter.arg: ast.unparse(value) for parameter, value in defaults if value},
            given.vararg is not None,
            given.kwarg is not None,
        )

    def required(self) -> set[str]:
        return {*self.positional, *self.by_keyword} - self.defaults.keys()

    def extends(self, old: "Parameters") -> bool:
        """Whether every call that fitted the old signature fits this, and means the same."""
        kept = self.positional if old.takes_more else self.positional[: len(old.positional)]
        return (
            kept == old.positional
            and self.by_keyword >= old.by_keyword
            and self.defaults.items() >= old.defaults.items()
            and self.required() <= old.required()
            and self.takes_more >= old.takes_more
            and self.takes_more_keywords >= old.takes_more_keywords
        )


def is_extension(name: str, old: str, new: str) -> bool:
    if name == ABI_VERSION:
        return int(new) > int(old)
    if old.startswith("def(") and new.startswith("def("):
        return Parameters.parse(new).extends(Parameters.parse(old))
    return False


def is_misplaced(description: str, recorded: Facts, current: Facts) -> bool:
    """A new or changed C function needs a new symbol version, or the loader would not notice."""
    node = re.search(r"@LMMC_(\d+)$", description)
    if node is None or ABI_VERSION not in recorded:
        return False
    return not int(recorded[ABI_VERSION]) < int(node[1]) == int(current[ABI_VERSION])


def compare(recorded: Facts, current: Facts) -> Changes:
    changes = Changes([f"{name} is gone" for name in recorded if name not in current], [], [])
    for name, new in current.items():
        old = recorded.get(name)
        if old != new and is_misplaced(new, recorded, current):
            changes.mistakes.append(
                f"{name} is new or changed: raise {ABI_VERSION}, and list it in that node of "
                "exports.map"
            )
        if old is None:
            changes.additions.append(f"{name} is new")
        elif old != new:
            kind = changes.additions if is_extension(name, old, new) else changes.breaks
            kind.append(f"{name} was {old} and is now {new}")
    return changes


def upgrade_steps(changelog: str) -> str:
    """The section "Upgrading" of the newest release."""
    newest = changelog.partition("\n## ")[2].partition("\n## ")[0]
    return newest.partition("\n### Upgrading\n")[2].partition("\n### ")[0]


def unexplained(breaks: list[str], steps: str) -> list[str]:
    """A step names a break in backticks. One that names a broken class covers its members."""
    broken = {line.split()[0] for line in breaks}
    mentions = re.findall(r"`([\w.]+)(\(\))?", steps)  # a constructor's name ends in ()
    named = broken & {name + end for name, call in mentions for end in ("", call)}
    return [
        f"{line}: give its upgrade step in CHANGELOG.md"
        for line in breaks
        if not any(f"{line.split()[0]}.".startswith(f"{name}.") for name in named)
    ]


def objections(part: str, changes: Changes, steps: str) -> list[str]:
    if part == "stored":
        return [f"{line}: what users stored must load for ever" for line in changes.breaks]
    return changes.mistakes + unexplained(changes.breaks, steps)


def load(path: Path) -> Facts:
    lines = path.read_text().splitlines()[1:] if path.exists() else []
    return {name: description for name, _, description in (line.partition(": ") for line in lines)}


def record(directory: Path, parts: dict[str, Facts], changelog: str) -> str | None:
    """Writes every part's snapshot, or writes none and gives the reasons."""
    paths, steps = {part: directory / f"{part}.txt" for part in parts}, upgrade_steps(changelog)
    reasons = [
        reason
        for part, facts in parts.items()
        for reason in objections(part, compare(load(paths[part]), facts), steps)
    ]
    if reasons:
        return "\n  ".join(["Nothing was recorded:", *reasons])
    directory.mkdir(exist_ok=True)
    for part, facts in parts.items():
        lines = [f"{name}: {text}" if text else name for name, text in facts.items()]
        paths[part].write_text("\n".join([NOTICE, *lines]) + "\n")
    return None

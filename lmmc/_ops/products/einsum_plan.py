"""From an einsum equation and its operands' shapes to a list of steps."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from string import ascii_lowercase, ascii_uppercase
from typing import Any, NamedTuple

from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_int
from lmmc._ops.products.product_order import greedy_pairs

LETTERS = ascii_uppercase + ascii_lowercase
ELLIPSIS = "..."
Axes = tuple[int, ...]


class Preparation(NamedTuple):
    """Leaves an operand one axis for each label that is needed elsewhere, in this order."""

    diagonals: tuple[tuple[int, int], ...]
    squeezed: Axes
    summed: Axes


class Step(NamedTuple):
    """Multiplies two operands, permuted as `contract_groups` takes them, into the first."""

    first: int
    second: int
    first_order: Axes
    second_order: Axes
    batch_axes: int
    depth_axes: int


class Plan(NamedTuple):
    preparations: tuple[Preparation, ...]
    steps: tuple[Step, ...]
    order: Axes  # of the last product's axes
    sums_alone: bool  # some label is summed in one operand, which widens integers as `sum` does
    roundings: int  # sums and products, in all


def spell(sublist: Any) -> str:
    """The subscripts that a list of ints stands for."""
    if not isinstance(sublist, (list, tuple)):
        raise wrong_type("einsum", "a list of subscripts", sublist)
    text = ""
    for item in sublist:
        if item is not ... and not 0 <= as_int("einsum", item) < len(LETTERS):
            raise invalid(f"einsum: subscript {item} is outside 0 to {len(LETTERS) - 1}")
        text += ELLIPSIS if item is ... else LETTERS[item]
    return text


def parse_term(term: str) -> list[str]:
    labels = re.findall(r"\.\.\.|[^ ]", term)
    for label in labels:
        if label != ELLIPSIS and label not in LETTERS:
            raise invalid(f"einsum: {label!r} in {term!r} is neither a letter nor part of '...'")
    if labels.count(ELLIPSIS) > 1:
        raise invalid(f"einsum: {term!r} has more than one '...'")
    return labels


@lru_cache(256)
def parse(equation: str) -> tuple[list[list[str]], list[str]]:
    """The labels of each operand, and of the result."""
    left, arrow, right = equation.partition("->")
    terms = [parse_term(term) for term in left.split(",")]
    uses = Counter(chain(*terms))
    if not arrow:
        return terms, [ELLIPSIS, *(label for label in LETTERS if uses[label] == 1)]
    output = parse_term(right)
    for label in output:
        if output.count(label) > 1:
            raise invalid(f"einsum: the output of {equation!r} repeats {label!r}")
        if label != ELLIPSIS and not uses[label]:
            raise invalid(f"einsum: the output of {equation!r} has {label!r}, but no operand does")
    return terms, output


def expand(term: list[str], width: int) -> list[str]:
    """Labels the axes under an ellipsis from the right, which is how they broadcast."""
    axes = [f"...[{position}]" for position in range(-width, 0)]
    return [label for item in term for label in (axes if item == ELLIPSIS else [item])]


def label_axes(equation: str, shapes: Sequence[Axes]) -> tuple[list[list[str]], list[str]]:
    terms, output = parse(equation)
    if len(terms) != len(shapes):
        raise invalid(f"einsum: {equation!r} takes {len(terms)} operands, not {len(shapes)}")
    labelled, widest = [], 0
    for position, (term, shape) in enumerate(zip(terms, shapes, strict=True)):
        width = len(shape) - len(term) + 1 if ELLIPSIS in term else 0
        labelled.append(expand(term, width))
        widest = max(widest, width)
        if len(labelled[-1]) != len(shape):
            raise mismatch(
                f"einsum: subscripts {''.join(term)!r} do not fit "
                f"operand {position}, of shape {tuple(shape)}"
            )
    return labelled, expand(output, widest)


def measure(terms: list[list[str]], shapes: Sequence[Axes]) -> dict[str, int]:
    """Each label's size. One broadcasts between operands, but not within one."""
    sizes: dict[str, int] = {}
    for position, (term, shape) in enumerate(zip(terms, shapes, strict=True)):
        for label, size in zip(term, shape, strict=True):
            known = shape[term.index(label)]
            if size == known:
                if sizes.get(label, 1) == 1:
                    sizes[label] = size
                known = sizes[label] if size != 1 else 1
            if size != known:
                raise mismatch(
                    f"einsum: subscript {label} has size {size} in operand {position}, "
                    f"of shape {tuple(shape)}, but size {known} before"
                )
    return sizes


def take_diagonals(labels: list[str]) -> tuple[tuple[int, int], ...]:
    """Edits `labels` as `diagonal` moves the axes, until none repeats."""
    pairs = []
    for label in dict.fromkeys(labels):
        while labels.count(label) > 1:
            first = labels.index(label)
            second = labels.index(label, first + 1)
            pairs.append((first, second))
            del labels[second], labels[first]
            labels.append(label)
    return tuple(pairs)


def take_axes(labels: list[str], unwanted: set[str]) -> Axes:
    """Removes labels, and gives the axes that they had."""
    axes = tuple(axis for axis, label in enumerate(labels) if label in unwanted)
    labels[:] = [label for label in labels if label not in unwanted]
    return axes


def used_once(terms: list[list[str]], output: list[str]) -> set[str]:
    uses = Counter(chain(*terms))
    return {label for label in uses if uses[label] == 1 and label not in output}


def positions(labels: list[str], wanted: list[str]) -> Axes:
    return tuple(map(labels.index, wanted))


def pair_up(terms: list[list[str]], output: list[str], sizes: Mapping[str, int]) -> list[Step]:
    """Edits `terms` as the steps do the operands, until one is left."""
    steps = []
    for first, second, kept in greedy_pairs(terms, output, sizes):
        a, b = terms[first], terms.pop(second)
        batch = [label for label in a if label in b and label in kept]
        depth = [label for label in a if label not in kept]
        rows = [label for label in a if label not in b]
        columns = [label for label in b if label not in a]
        if len(terms) == 1:  # the result is then row-major, if its groups do not interleave
            for group in batch, rows, columns:
                group.sort(key=output.index)
        orders = positions(a, batch + rows + depth), positions(b, batch + depth + columns)
        steps.append(Step(first, second, *orders, len(batch), len(depth)))
        terms[first] = batch + rows + columns
    return steps


@lru_cache(1024)
def plan_einsum(equation: str, *shapes: Axes) -> Plan:
    terms, output = label_axes(equation, shapes)
    sizes = measure(terms, shapes)
    stretched = [
        {label for label, size in zip(term, shape, strict=True) if size != sizes[label]}
        for term, shape in zip(terms, shapes, strict=True)
    ]
    diagonals = [take_diagonals(term) for term in terms]
    sums_alone = bool(used_once(terms, output))
    squeezed = list(map(take_axes, terms, stretched))
    alone = used_once(terms, output)
    summed = [take_axes(term, alone) for term in terms]
    steps = pair_up(terms, output, sizes)
    return Plan(
        tuple(map(Preparation, diagonals, squeezed, summed)),
        tuple(steps),
        positions(terms[0], output),
        sums_alone,
        len(steps) + sum(map(bool, summed)),
    )

"""In which order to multiply several tensors, from their shapes alone."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import chain, count, islice, pairwise
from math import prod

from lmmc._errors import invalid, mismatch

PARTNERS = 8  # that a tensor tries for each label, so that many tensors take linear time


def check_chain(shapes: Sequence[Sequence[int]]) -> None:
    if len(shapes) < 2:
        raise invalid(f"multi_dot: needs at least 2 tensors, not {len(shapes)}")
    for position, shape in enumerate(shapes):
        if len(shape) != 2 and (len(shape) != 1 or 0 < position < len(shapes) - 1):
            raise mismatch(
                f"multi_dot: tensor {position} has shape {tuple(shape)}, "
                "but must be a matrix, or a vector at either end"
            )
    for left, right in pairwise(shapes):
        if left[-1] != right[0]:
            raise mismatch(
                f"multi_dot: cannot multiply shapes {tuple(left)} and {tuple(right)}: "
                "their inner sizes differ"
            )


@lru_cache(256)
def chain_order(*shapes: Sequence[int]) -> tuple[int, ...]:
    """The cheapest steps. Each joins the matrix at a position of the shrinking list to the next."""
    check_chain(shapes)
    sizes = [prod(shapes[0][:-1]), *(shape[0] for shape in shapes[1:]), prod(shapes[-1][1:])]
    # The cost and steps of each stretch. Its right part goes first, which moves no position.
    best: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {}
    for end in range(1, len(sizes)):
        best[end - 1, end] = 0, ()
        for start in reversed(range(end - 1)):
            cost, cut = min(
                (best[start, cut][0] + best[cut, end][0] + sizes[start] * size * sizes[end], cut)
                for cut, size in enumerate(sizes[start + 1 : end], start + 1)
            )
            best[start, end] = cost, (*best[cut, end][1], *best[start, cut][1], start)
    return best[0, len(shapes)][1]


def greedy_pairs(
    terms: Sequence[Sequence[str]], output: Sequence[str], sizes: Mapping[str, int]
) -> Iterator[tuple[int, int, set[str]]]:
    """Two positions, and the labels that their product keeps. It takes the first's place.

    The next pair is the one that frees the most memory, and outer products come last. A product
    changes the cost of no other pair, so the costs wait in a heap.
    """
    uses = Counter(chain(output, *terms))
    places = list(range(len(terms)))  # in `terms`, of the tensors that remain
    remaining: dict[int, set[str]] = {}  # their labels, by serial number
    holders: dict[str, dict[int, int]] = defaultdict(dict)  # of a label: serial number to place
    pairs: list[tuple[tuple[bool, int, int], tuple[int, int], tuple[int, int]]] = []
    serials = count()

    def size(labels: set[str]) -> int:
        return prod([sizes[label] for label in labels])

    def kept(a: set[str], b: set[str]) -> set[str]:
        return {label for label in a | b if uses[label] > (label in a) + (label in b)}

    def enter(place: int, a: set[str]) -> None:
        ours, partners = (place, next(serials)), set[tuple[int, int]]()
        for label in ("", *a):  # all hold the empty label, so that any two can meet
            partners.update(islice(reversed(holders[label].items()), PARTNERS))
            holders[label][ours[1]] = place
        remaining[ours[1]] = a
        for serial, other_place in partners:
            b, theirs = remaining[serial], (other_place, serial)
            cost = a.isdisjoint(b), size(kept(a, b)) - size(a) - size(b), size(a | b)
            heappush(pairs, (cost, min(ours, theirs), max(ours, theirs)))

    def leave(serial: int) -> set[str]:
        for label in ("", *remaining[serial]):
            del holders[label][serial]
        return remaining.pop(serial)

    for place, term in enumerate(terms):
        enter(place, set(term))
    while len(places) > 1:
        _, (place, serial), (later_place, later_serial) = heappop(pairs)
        if serial in remaining and later_serial in remaining:
            a, b = leave(serial), leave(later_serial)
            product = kept(a, b)
            uses.subtract(a & b)
            enter(place, product)
            first, second = bisect_left(places, place), bisect_left(places, later_place)
            del places[second]
            yield first, second, product

"""Gathers elementwise steps into chains, each with a product before it or a reduction after it.

Working back from the end, a step takes in whatever it alone reads. So nothing is computed twice,
and a chain has one result. On a GPU a chain has neither the product nor the reduction.
"""

from __future__ import annotations

from lmmc._graph.passes import Writes
from lmmc._graph.steps import Buffer, Fusion, Step, Trace, View

MOST_LEAVES = 7  # the iterator walks eight operands
MOST_LINKS = 32  # so that a byte can name each register and constant


def is_link(step: Step) -> bool:
    """A copy between devices is none, but a 0-d tensor on the host goes with any."""
    if step.kind != "call" or not step.detail.is_link or step.outputs[0].numel == 0:
        return False
    device = step.outputs[0].buffer.device
    return all(v.buffer.device == device or not (v.buffer.device or v.shape) for v in step.reads)


def leaves_of(links: list[Step]) -> list[View]:
    inner = {link.outputs[0].buffer for link in links[:-1]}
    views = (view for link in links for view in link.reads if view.buffer not in inner)
    return list(dict.fromkeys(views))


class Fuser:
    def __init__(self, trace: Trace) -> None:
        self.steps, self.writes = trace.steps, Writes(trace.steps)
        self.results = {view.buffer for view in trace.outputs}
        self.readers: dict[Buffer, list[tuple[int, View]]] = {}
        for position, step in enumerate(trace.steps):
            for view in step.reads:
                self.readers.setdefault(view.buffer, []).append((position, view))
        self.absorbed: set[int] = set()

    def private_source(self, view: View, group: set[int], root: int) -> int | None:
        """The step that gives this, if only the group reads it, only so, and it can wait."""
        if not self.writes.is_only_defined(view.buffer) or view.buffer in self.results:
            return None
        if view.buffer.device != self.steps[root].outputs[0].buffer.device:
            return None
        if any(reader not in group or seen != view for reader, seen in self.readers[view.buffer]):
            return None
        (position,) = self.writes.of(view.buffer)
        # If a user's loop fails, nothing that comes after it may have been written.
        if self.steps[position].name == "kernel" and self.writes.reach_outside(position, root):
            return None
        return position if self.writes.can_delay(self.steps[position], position, root) else None

    def at(self, positions: set[int]) -> list[Step]:
        return [self.steps[position] for position in sorted(positions)]

    def grow_chain(self, last: int, root: int) -> set[int]:
        """The links that end with the step at `last`, to be run at the position `root`."""
        group, size = {last}, self.steps[last].outputs[0].numel
        waiting = self.steps[last].reads
        while waiting and len(group) < MOST_LINKS:
            view = waiting.pop()
            source = self.private_source(view, group, root)
            if source is None or source in group:
                continue
            step = self.steps[source]
            # A smaller result would be computed again wherever it is broadcast.
            if is_link(step) and step.outputs[0] == view and view.numel == size:
                if len(leaves_of(self.at(group | {source}))) <= MOST_LEAVES:
                    group.add(source)
                    waiting += step.reads
        return group

    def find_head(self, group: set[int], root: int) -> int | None:
        """A product that can be written where the chain's result goes, and then finished there."""
        (result,) = self.steps[root].outputs
        for view in leaves_of(self.at(group)) if self.steps[root].defines else ():
            source = self.private_source(view, group, root)
            if source is not None and view.is_whole and view[1:] == result[1:]:
                step = self.steps[source]
                if step.kind == "call" and step.detail.takes_epilogue:
                    if step.outputs[0].dtype is result.dtype:
                        return source
        return None

    def find_last_link(self, root: int) -> int | None:
        """The elementwise step that a reduction alone reads, if it reads all of it."""
        step = self.steps[root]
        if step.kind != "call" or not step.detail.is_reduction or not step.defines:
            return None
        (view,) = step.reads
        source = self.private_source(view, {root}, root)
        if source is None or not is_link(self.steps[source]):
            return None
        return (
            source if view.is_whole and view.dtype is self.steps[source].outputs[0].dtype else None
        )

    def fused_at(self, root: int) -> Step:
        step = self.steps[root]
        is_on_gpu = any(view.buffer.device for view in step.outputs)
        last = root if is_link(step) else None if is_on_gpu else self.find_last_link(root)
        if last is None:
            return step
        group = self.grow_chain(last, root)
        links = self.at(group)
        first = self.find_head(group, root) if last == root and not is_on_gpu else None
        if group == {root} and first is None:
            return step
        self.absorbed |= group if first is None else {first, *group}
        head, leaves = None if first is None else self.steps[first], leaves_of(links)
        inputs: list[View | None] = [*leaves]
        if head is not None:
            inputs = [*head.reads, *(v for v in leaves if v.buffer is not head.outputs[0].buffer)]
        fusion = Fusion(head, links, None if last == root else step, leaves)
        return Step("fused", "fused", inputs, step.outputs, step.defines, fusion)


def fused(trace: Trace) -> Trace:
    fuser = Fuser(trace)
    positions = reversed(range(len(trace.steps)))
    steps = [fuser.fused_at(position) for position in positions if position not in fuser.absorbed]
    return trace._replace(steps=steps[::-1])

"""The passes that drop steps. Constants need none: the tracer computes them as it meets them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING

from lmmc._graph.steps import Buffer, Step, Trace

if TYPE_CHECKING:
    from collections.abc import Hashable


class Writes:
    """At which positions in a trace each buffer is written."""

    def __init__(self, steps: list[Step]) -> None:
        self.positions: dict[Buffer | None, list[int]] = {}
        for position, step in enumerate(steps):
            for view in step.outputs:
                key = None if view.buffer.is_external else view.buffer
                self.positions.setdefault(key, []).append(position)

    def of(self, buffer: Buffer) -> list[int]:
        return self.positions.get(None if buffer.is_external else buffer, [])

    def is_only_defined(self, buffer: Buffer) -> bool:
        return buffer.kind == "temporary" and len(self.positions[buffer]) == 1

    def reach_outside(self, after: int, last: int) -> bool:
        """Whether a step in this stretch writes memory that outlasts a run."""
        positions = self.positions.get(None, [])
        return bisect_right(positions, after) != bisect_right(positions, last)

    def can_delay(self, step: Step, position: int, until: int) -> bool:
        """Whether the step would read the same at a later position."""
        histories = (self.of(view.buffer) for view in step.reads)
        return all(bisect_right(h, position) == bisect_left(h, until) for h in histories)


def without_dead_steps(trace: Trace) -> Trace:
    """A step that can fail always stays. So does a random one, which moves a generator on."""
    needed = {view.buffer for view in trace.outputs}
    kept = []
    for step in reversed(trace.steps):
        if step.can_fail or any(
            view.buffer in needed or view.buffer.is_external for view in step.outputs
        ):
            kept.append(step)
            needed.update(view.buffer for view in (*step.reads, *step.outputs))
    return trace._replace(steps=kept[::-1])


def without_repeats(trace: Trace) -> Trace:
    """A repeated step's readers take the first one's result, if neither result is ever changed."""
    writes, results = Writes(trace.steps), {view.buffer for view in trace.outputs}
    first: dict[Hashable, Buffer] = {}
    replaced: dict[Buffer, Buffer] = {}
    kept = []
    for position, step in enumerate(trace.steps):
        inputs = [
            view.moved_to(replaced[view.buffer]) if view and view.buffer in replaced else view
            for view in step.inputs
        ]
        step = Step(step.kind, step.name, inputs, step.outputs, step.defines, step.detail)
        if step.defines and len(step.outputs) == 1:
            (result,) = step.outputs
            if writes.is_only_defined(result.buffer):
                versions = [bisect_left(writes.of(view.buffer), position) for view in step.reads]
                layout = result.buffer.device, *result[1:]
                key = (step.kind, step.detail, layout, *inputs, *versions)
                earlier = first.setdefault(key, result.buffer)
                # Two results must not share memory, since the caller may change one.
                if earlier is not result.buffer and result.buffer not in results:
                    replaced[result.buffer] = earlier
                    continue
        kept.append(step)
    return trace._replace(steps=kept)

"""Lays a run's temporaries out in one block, where those whose lives do not meet share memory."""

from __future__ import annotations

from bisect import insort

from lmmc._graph.steps import Buffer, Trace

ALIGNMENT = 64


def lay_out(trace: Trace) -> tuple[dict[Buffer, int], int]:
    """The offset of each temporary that is no result, and the size of the block."""
    results = {view.buffer for view in trace.outputs}
    used = [
        [view.buffer for view in (*step.outputs, *step.reads) if view.buffer.kind == "temporary"]
        for step in trace.steps
    ]
    last_use = {buffer: position for position, buffers in enumerate(used) for buffer in buffers}
    offsets: dict[Buffer, int] = {}
    taken: list[tuple[int, int, int]] = []  # begin, end and last use, by address
    size = 0
    for position, buffers in enumerate(used):
        taken = [span for span in taken if span[2] >= position]
        for buffer in buffers:
            if buffer not in offsets and buffer not in results:
                offset, length = 0, -(-buffer.nbytes // ALIGNMENT) * ALIGNMENT
                for begin, end, _ in taken:
                    if begin - offset >= length:
                        break
                    offset = end
                offsets[buffer], size = offset, max(size, offset + length)
                insort(taken, (offset, offset + length, last_use[buffer]))
    return offsets, size

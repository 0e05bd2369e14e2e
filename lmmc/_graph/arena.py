"""Lays a run's temporaries out in a block on each device. Those whose lives do not meet overlap."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict

from lmmc._graph.steps import Buffer, Trace

ALIGNMENT = 64


class Block:
    def __init__(self) -> None:
        self.size = 0
        self.gaps: list[tuple[int, int]] = []  # begin and end, by address; no two touch

    def take(self, length: int) -> int:
        """The lowest offset with room. The block grows if need be."""
        for position, (begin, end) in enumerate(self.gaps):
            if end - begin >= length or end == self.size:
                self.gaps[position] = (begin + length, end)
                if end - begin <= length:
                    del self.gaps[position]
                break
        else:
            begin = self.size
        self.size = max(self.size, begin + length)
        return begin

    def give_back(self, begin: int, end: int) -> None:
        position = bisect_left(self.gaps, (begin, end))
        if position < len(self.gaps) and self.gaps[position][0] == end:
            end = self.gaps.pop(position)[1]
        if position and self.gaps[position - 1][1] == begin:
            position -= 1
            begin = self.gaps.pop(position)[0]
        self.gaps.insert(position, (begin, end))


def room_for(buffer: Buffer) -> int:
    return -(-buffer.nbytes // ALIGNMENT) * ALIGNMENT


def lay_out(trace: Trace) -> tuple[dict[Buffer, int], dict[int, int]]:
    """The offset of each temporary that is no result, and the size of each device's block."""
    results = {view.buffer for view in trace.outputs}
    used = [
        [view.buffer for view in (*step.outputs, *step.reads) if view.buffer.kind == "temporary"]
        for step in trace.steps
    ]
    last_use = {buffer: position for position, buffers in enumerate(used) for buffer in buffers}
    offsets: dict[Buffer, int] = {}
    blocks: defaultdict[int, Block] = defaultdict(Block)
    for position, buffers in enumerate(used):
        inner = [buffer for buffer in dict.fromkeys(buffers) if buffer not in results]
        for buffer in inner:
            if buffer not in offsets:
                offsets[buffer] = blocks[buffer.device].take(room_for(buffer))
        for buffer in inner:
            if last_use[buffer] == position and buffer.nbytes:
                blocks[buffer.device].give_back(offsets[buffer], offsets[buffer] + room_for(buffer))
    return offsets, {device: block.size for device, block in blocks.items()}

"""Scans and softmax."""

from __future__ import annotations

from collections.abc import Callable
from math import isqrt

from lmmc._gpu.kernels.call import (
    BUSY_GROUPS,
    Call,
    collapsed,
    lanes_for,
    room_for_states,
    with_an_axis,
)
from lmmc._gpu.launching import Walk, launch
from lmmc._gpu.source import GROUP
from lmmc._tensor.tensor import Tensor

ACCUMULATORS = {"cumsum": "sum", "cumprod": "prod", "logcumsumexp": "logsumexp"}
ACCUMULATORS |= {"cummin": "amin", "cummax": "amax", "cumargmin": "amin", "cumargmax": "amax"}
SHORTEST_CUT = 128  # of the lines that are cut into parts


def scan(call: Call, x: Tensor, axis: int) -> None:
    x, out = with_an_axis(x), with_an_axis(call.out)
    lines, length = Walk(collapsed(x.shape, [axis]), x, out, by_memory=True), x.size(axis)
    parts = max(min(isqrt(length), BUSY_GROUPS * GROUP // lines.size), 1)
    # A complex logarithm's branch depends on the order of the terms.
    if length < SHORTEST_CUT or call.op == "logcumsumexp" and x.is_complex():
        parts = 1
    outs = (None, out) if "arg" in call.op else (out, None)
    partials = room_for_states(x, lines.size * parts * (parts > 1))
    arguments = x, *outs, partials, lines, length, (x.stride(axis), out.stride(axis)), parts
    op = ACCUMULATORS[call.op]
    for only_totals in (True, False) if parts > 1 else (False,):
        launch("scan", lines.size * parts, *arguments, only_totals, T=call.dtype, OP=op)


def softmax(call: Call, x: Tensor, axis: int) -> None:
    x, out = with_an_axis(x), with_an_axis(call.out)
    rows, length = Walk(collapsed(x.shape, [axis]), x, out, by_memory=True), x.size(axis)
    lanes = lanes_for(length, abs(x.stride(axis)), rows.size, rows.step)
    arguments = x, out, rows, length, (x.stride(axis), out.stride(axis)), *lanes
    threads = lanes.threads_for(rows.size)
    launch("softmax", threads, *arguments, T=call.dtype, LOGARITHMIC=call.op == "log_softmax")


RUNNERS: dict[str, Callable[..., None]] = {
    " ".join(ACCUMULATORS): scan,
    "softmax log_softmax": softmax,
}

"""The arithmetic of recurrent cells, and the loop that runs one along a sequence.

A cell takes its input already projected, so that a whole sequence is projected in one product.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import lmmc
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F

State: TypeAlias = tuple[Tensor, ...]  # the hidden state comes first


class Weights(NamedTuple):
    weight_ih: Any
    weight_hh: Any
    bias_ih: Tensor | None
    bias_hh: Tensor | None
    weight_hr: Tensor | None


def tanh_cell(x: Tensor, state: State, weights: Weights) -> State:
    return ((x + F.linear(state[0], weights.weight_hh, weights.bias_hh)).tanh(),)


def relu_cell(x: Tensor, state: State, weights: Weights) -> State:
    return ((x + F.linear(state[0], weights.weight_hh, weights.bias_hh)).relu(),)


def lstm_cell(x: Tensor, state: State, weights: Weights) -> State:
    hidden, cell = state
    gates = x + F.linear(hidden, weights.weight_hh, weights.bias_hh)
    admit, keep, candidate, emit = gates.tensor_split(4, -1)
    cell = keep.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
    hidden = emit.sigmoid() * cell.tanh()
    return hidden if weights.weight_hr is None else F.linear(hidden, weights.weight_hr), cell


def gru_cell(x: Tensor, state: State, weights: Weights) -> State:
    hidden, border = state[0], 2 * state[0].shape[-1]
    recurrent = F.linear(hidden, weights.weight_hh, weights.bias_hh)
    reset, keep = (x[..., :border] + recurrent[..., :border]).sigmoid().tensor_split(2, -1)
    candidate = (x[..., border:] + reset * recurrent[..., border:]).tanh()
    return (candidate.lerp(hidden, keep),)


CELLS: dict[str, Callable[[Tensor, State, Weights], State]] = {
    "RNN_TANH": tanh_cell,
    "RNN_RELU": relu_cell,
    "LSTM": lstm_cell,
    "GRU": gru_cell,
}
GATES = {"RNN_TANH": 1, "RNN_RELU": 1, "LSTM": 4, "GRU": 3}


def scan(
    mode: str, weights: Weights, rows: Tensor, batch_sizes: list[int], first: State, reverse: bool
) -> tuple[Tensor, State]:
    """The outputs, and each sequence's last state. The longer sequences come first in a batch."""
    cell, order = CELLS[mode], -1 if reverse else 1
    steps = F.linear(rows, weights.weight_ih, weights.bias_ih).split(batch_sizes)[::order]
    active = len(steps[0])
    state, outputs, ended = tuple(part[:active] for part in first), [], []
    for step in steps:
        size = len(step)
        if size < active:
            ended.append(tuple(part[size:] for part in state))
            state = tuple(part[:size] for part in state)
        elif size > active:
            pairs = zip(state, first, strict=True)
            state = tuple(lmmc.cat([part, start[active:size]]) for part, start in pairs)
        state, active = cell(step, state, weights), size
        outputs.append(state[0])
    last = tuple(lmmc.cat(parts) for parts in zip(state, *ended[::-1], strict=True))
    return lmmc.cat(outputs[::order]), last

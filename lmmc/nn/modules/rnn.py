"""Recurrent layers, and their cells."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import lmmc
from lmmc._arguments import typechecked
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.checks import as_tensors
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn.modules._layer import (
    check_axes,
    check_chance,
    check_positive,
    fill_by_fan,
    listed,
    new_parameter,
    shown,
)
from lmmc.nn.modules._recurrence import CELLS, GATES, State, Weights, scan
from lmmc.nn.modules.module import Module
from lmmc.nn.utils.rnn import PackedSequence

if TYPE_CHECKING:
    from lmmc._typing import Device, DType


class _Recurrent(Module):
    mode: str
    input_size: int
    hidden_size: int

    def _add_weights(
        self,
        suffix: str,
        inputs: int,
        outputs: int,
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        rows = GATES[self.mode] * self.hidden_size
        shapes: dict[str, tuple[int, ...]] = {
            "weight_ih": (rows, inputs),
            "weight_hh": (rows, outputs),
        }
        if self.bias:
            shapes |= {"bias_ih": (rows,), "bias_hh": (rows,)}
        if outputs != self.hidden_size:
            shapes["weight_hr"] = outputs, self.hidden_size
        for name, shape in shapes.items():
            self.register_parameter(name + suffix, new_parameter(shape, device, dtype))

    def _weights(self, suffix: str) -> Weights:
        return Weights(*[getattr(self, name + suffix, None) for name in Weights._fields])

    def reset_parameters(self) -> None:
        fill_by_fan(self.hidden_size, *self.parameters())

    def _first_state(self, hx: Any, input: Tensor, leading: tuple[int, ...], outputs: int) -> State:
        """The hidden state, and for an LSTM the cell's, with these leading sizes."""
        op = self._get_name()
        if input.shape[-1] != self.input_size:
            raise mismatch(f"{op}: expected {self.input_size} features, not {input.shape[-1]}")
        shapes = [
            (*leading, size) for size in (outputs, self.hidden_size)[: 1 + (self.mode == "LSTM")]
        ]
        if hx is None:
            return tuple(input.new_zeros(shape) for shape in shapes)
        state = tuple(as_tensors(op, hx if self.mode == "LSTM" else (hx,)))
        if (given := [tuple(part.shape) for part in state]) != shapes:
            raise mismatch(f"{op}: expected a hidden state of shapes {shapes}, not {given}")
        return state


def mode_of(module: Module, nonlinearity: str) -> str:
    if nonlinearity not in ("tanh", "relu"):
        raise invalid(f"{module._get_name()}: the nonlinearity must be tanh or relu")
    return f"RNN_{nonlinearity.upper()}"


class RNNBase(_Recurrent):
    """Layers of one kind of cell, run along a sequence in one direction or both."""

    @typechecked
    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        op = self._get_name()
        check_positive(self, hidden_size=hidden_size, num_layers=num_layers)
        check_chance(self, dropout)
        if mode not in CELLS:
            raise invalid(f"{op}: the mode must be one of {', '.join(CELLS)}, not {mode!r}")
        if proj_size and not (mode == "LSTM" and 0 < proj_size < hidden_size):
            raise invalid(f"{op}: proj_size is for an LSTM, and must be less than hidden_size")
        self.mode, self.input_size, self.hidden_size = mode, input_size, hidden_size
        self.num_layers, self.bias, self.batch_first = num_layers, bias, batch_first
        self.dropout, self.bidirectional, self.proj_size = float(dropout), bidirectional, proj_size
        outputs = proj_size or hidden_size
        for layer in range(num_layers):
            inputs = outputs * (1 + bidirectional) if layer else input_size
            for suffix in self._suffixes(layer):
                self._add_weights(suffix, inputs, outputs, device, dtype)
        self.reset_parameters()

    def _suffixes(self, layer: int) -> tuple[str, ...]:
        return (f"_l{layer}", f"_l{layer}_reverse")[: 1 + self.bidirectional]

    @property
    def all_weights(self) -> list[list[Tensor]]:
        """The parameters of each layer and direction."""
        suffixes = [each for layer in range(self.num_layers) for each in self._suffixes(layer)]
        return [[x for x in self._weights(suffix) if x is not None] for suffix in suffixes]

    def flatten_parameters(self) -> None:
        """Does nothing, since no kernel here needs the weights in one block of memory."""

    def _start(self, hx: Any, input: Tensor, *batch: int) -> State:
        leading = self.num_layers * (1 + self.bidirectional), *batch
        return self._first_state(hx, input, leading, self.proj_size or self.hidden_size)

    def _run(self, rows: Tensor, batch_sizes: list[int], state: State) -> tuple[Tensor, State]:
        """`rows` has each step's batch in turn, as a packed sequence does."""
        if not batch_sizes:
            raise mismatch(f"{self._get_name()}: the sequence is empty")
        finals: list[State] = []
        for layer in range(self.num_layers):
            if layer and self.dropout:
                rows = F.dropout(rows, self.dropout, self.training)
            outputs = []
            for direction, suffix in enumerate(self._suffixes(layer)):
                first, weights = tuple(part[len(finals)] for part in state), self._weights(suffix)
                output, final = scan(self.mode, weights, rows, batch_sizes, first, direction == 1)
                outputs.append(output)
                finals.append(final)
            rows = lmmc.cat(outputs, 1) if self.bidirectional else outputs[0]
        return rows, tuple(lmmc.stack(parts) for parts in zip(*finals, strict=True))

    def _run_packed(self, input: PackedSequence, hx: Any) -> tuple[PackedSequence, State]:
        rows, batch_sizes, order, former_order = input
        sizes = batch_sizes.tolist()
        check_axes(self, rows, 2)
        state = self._start(hx, rows, *sizes[:1])
        if order is not None:
            state = tuple(part.index_select(1, order) for part in state)
        rows, state = self._run(rows, sizes, state)
        if former_order is not None:
            state = tuple(part.index_select(1, former_order) for part in state)
        return input._replace(data=rows), state

    def _run_padded(self, input: Tensor, hx: Any) -> tuple[Tensor, State]:
        check_axes(self, input, 2, 3)
        if input.ndim == 2:
            state = tuple(part[:, None] for part in self._start(hx, input))
            rows, state = self._run(input, [1] * len(input), state)
            return rows, tuple(part[:, 0] for part in state)
        input = input.transpose(0, 1) if self.batch_first else input
        steps, batch, _ = input.shape
        rows, state = self._run(input.flatten(0, 1), [batch] * steps, self._start(hx, input, batch))
        output = rows.view(steps, batch, rows.shape[1])
        return output.transpose(0, 1) if self.batch_first else output, state

    def forward(self, input: Tensor | PackedSequence, hx: Any = None) -> tuple[Any, Any]:
        """The last layer's output at each step, and every layer's last state."""
        run: Any = self._run_packed if isinstance(input, PackedSequence) else self._run_padded
        output, state = run(input, hx)
        return output, state if self.mode == "LSTM" else state[0]

    def extra_repr(self) -> str:
        settings = shown(self, proj_size=0, num_layers=1, bias=True, batch_first=False, dropout=0)
        return listed(self.input_size, self.hidden_size, settings, shown(self, bidirectional=False))


class RNN(RNNBase):
    """Elman's network, with tanh or relu. The later arguments are RNNBase's."""

    @typechecked
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            mode_of(self, nonlinearity), input_size, hidden_size, num_layers, *args, **kwargs
        )
        self.nonlinearity = nonlinearity


class LSTM(RNNBase):
    """Long short-term memory, whose state is a pair. The later arguments are RNNBase's."""

    @typechecked
    def __init__(
        self, input_size: int, hidden_size: int, num_layers: int = 1, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__("LSTM", input_size, hidden_size, num_layers, *args, **kwargs)


class GRU(RNNBase):
    """Gated recurrent units. The later arguments are RNNBase's."""

    @typechecked
    def __init__(
        self, input_size: int, hidden_size: int, num_layers: int = 1, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__("GRU", input_size, hidden_size, num_layers, *args, **kwargs)


class _Cell(_Recurrent):
    """One step of a recurrent layer."""

    mode = "RNN_TANH"

    @typechecked
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        self._add_weights("", input_size, hidden_size, device, dtype)
        for name in () if bias else ("bias_ih", "bias_hh"):
            self.register_parameter(name, None)
        self.reset_parameters()

    def forward(self, input: Tensor, hx: Any = None) -> Any:
        """The next state."""
        check_axes(self, input, 1, 2)
        state = self._first_state(hx, input, tuple(input.shape[:-1]), self.hidden_size)
        weights = Weights(self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh, None)
        state = CELLS[self.mode](
            F.linear(input, weights.weight_ih, weights.bias_ih), state, weights
        )
        return state if self.mode == "LSTM" else state[0]

    def extra_repr(self) -> str:
        return listed(self.input_size, self.hidden_size, shown(self, bias=True))


class RNNCell(_Cell):
    """One step of an RNN."""

    @typechecked
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, device, dtype)
        self.mode, self.nonlinearity = mode_of(self, nonlinearity), nonlinearity

    def extra_repr(self) -> str:
        return listed(super().extra_repr(), shown(self, nonlinearity="tanh"))


class LSTMCell(_Cell):
    """One step of an LSTM."""

    mode = "LSTM"


class GRUCell(_Cell):
    """One step of a GRU."""

    mode = "GRU"

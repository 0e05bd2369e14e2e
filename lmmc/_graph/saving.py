"""`lmmc.save_graph`: traces as JSON, in the metadata of a safetensors file of their weights."""

from __future__ import annotations

import json
import os
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from lmmc import _ops
from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._graph import weights
from lmmc._graph.arena import lay_out
from lmmc._graph.compiled import CompiledFunction
from lmmc._graph.loading import NESTING_KEY, VERSION, LoadedGraph, tensors_among
from lmmc._graph.steps import Step, Trace, View
from lmmc._ops.grad_modes import no_grad
from lmmc._ops.io.formats import safetensors
from lmmc._ops.io.formats.files import write_file
from lmmc._ops.io.formats.streams import as_path
from lmmc._ops.io.formats.writer import check_metadata
from lmmc._tensor.tensor import Tensor

GRAPH_KEY = "lmmc.graph"


def stand_in(argument: Any) -> Any:
    """A dense tensor like it, which is nothing that the function captures."""
    if isinstance(argument, Tensor):
        return _ops.empty_like(argument)
    items = map(stand_in, argument)
    return argument._make(items) if hasattr(argument, "_make") else type(argument)(items)


def nesting_of(result: Any) -> Any:
    if isinstance(result, Tensor):
        return None
    if isinstance(result, tuple | list):
        return "list" if isinstance(result, list) else "tuple", list(map(nesting_of, result))
    if isinstance(result, dict) and all(type(key) in (str, int) for key in result):
        return "dict", [(key, nesting_of(item)) for key, item in result.items()]
    if result is None or type(result) in (bool, int, float, str):
        return "value", result
    raise wrong_type("save_graph", "results that are tensors, real numbers or strings", result)


def traced(function: CompiledFunction[..., Any], example: Any) -> tuple[Trace, str]:
    """With the nesting of its results."""
    if not isinstance(example, tuple):
        raise wrong_type("save_graph", "a tuple of arguments for each example", example)
    tensors = tensors_among("save_graph", example)
    try:
        graph = function.graph(*stand_in(example))
    except Error as cause:
        reason = str(cause).removeprefix("graph: this call runs eagerly, because ")
        raise error(cause.status, f"save_graph: the function has no graph: {reason}") from None
    trace = graph._trace()
    parts = [part for step in trace.steps for part, _ in step.with_operands()]
    refused = {part.name: None for part in parts if part.kind == "opaque"}
    refused |= {part.detail.name: None for part in parts if part.name == "kernel"}
    if refused:
        raise invalid(
            f"save_graph: a file cannot hold the Python or the kernel behind {', '.join(refused)}"
            + "; to turn off dropout, call model.eval()" * ("rand" in refused)
        )
    if any(view.buffer.device for view in views_of(trace)):
        raise invalid("save_graph: a saved graph runs on the cpu, so move the tensors there first")
    written = {view.buffer for step in trace.steps for view in step.outputs}
    for position, (tensor, view) in enumerate(zip(tensors, trace.inputs, strict=True)):
        is_dense = not view.numel or view._replace(strides=tensor.stride()).is_dense
        if view.buffer in written and not is_dense:
            raise invalid(
                f"save_graph: the function writes tensor {position} of an example, which has gaps "
                "or runs backward; pass the whole tensor, and slice it inside"
            )
    return trace, json.dumps(nesting_of(graph._results(_ops.empty(0))))


def views_of(trace: Trace) -> list[View]:
    """The inputs' come first."""
    used = [v for step in trace.steps for _, views in step.with_operands() for v in views if v]
    return list(dict.fromkeys([*trace.inputs, *used, *trace.outputs]))


def as_integers(value: Any) -> Any:
    """A float goes by its bits, which keeps it exact, and keeps NaN and infinities in JSON."""
    if isinstance(value, tuple):
        return list(map(as_integers, value))
    return struct.unpack("q", struct.pack("d", value))[0] if type(value) is float else int(value)


def settings_of(step: Step) -> dict[str, Any]:
    if step.kind == "call":
        settings = step.detail.attributes
        if "axes" in settings:
            settings["axes"] = sum(1 << axis for axis in settings["axes"])
    elif step.kind == "join":
        settings = dict(zip(("axis", "stacks"), step.detail, strict=True))
    elif step.kind == "check":
        settings = {"status": step.detail.status}
    else:
        settings = {"accumulates": step.detail} if step.kind == "scatter" else {}
    settings = {name: as_integers(value) for name, value in settings.items()}
    dtype = step.kind == "call" and step.detail.requested
    return settings | {"dtype": dtype} if dtype else settings


def step_rows(step: Step, numbers: dict[View, int]) -> list[Any]:
    rows, parts = [], step.with_operands()
    for position, (part, views) in enumerate(parts):
        operands: list[Any] = [view and numbers[view] for view in views]
        for i, view in enumerate(part.inputs if part.kind == "call" else ()):
            if view is None:
                operands[len(part.outputs) + i] = part.detail.stored_number(i)
        name = str(part.detail) if part.kind == "check" else part.name
        joined = 0 if position else len(parts) - 1
        rows.append((part.kind, name, joined, operands, settings_of(part)))
    return rows


def described(trace: Trace, homes: dict[View, tuple[str, int]]) -> dict[str, Any]:
    offsets, _ = lay_out(trace)
    results = {view.buffer for view in trace.outputs}
    numbers = {view: number for number, view in enumerate(views_of(trace))}
    buffers: dict[object, tuple[int, tuple[Any, ...]]] = {}
    views = []
    for view in numbers:
        buffer = view.buffer
        key, offset = homes.get(view, (buffer, view.offset))
        row: tuple[Any, ...] = (
            ("weights", key) if view in homes
            else ("input", buffer.nbytes) if buffer.kind == "input"
            else ("temporary", buffer.nbytes, offsets[buffer]) if buffer in offsets
            else ("result" if buffer in results else "fused", buffer.nbytes)
        )  # fmt: skip
        number, _ = buffers.setdefault(key, (len(buffers), row))
        dtype = str(view.dtype).removeprefix("lmmc.")
        views.append((number, offset, dtype, view.shape, view.strides))
    return {
        "buffers": [row for _, row in buffers.values()],
        "views": views,
        "inputs": [numbers[view] for view in trace.inputs],
        "outputs": [numbers[view] for view in trace.outputs],
        "steps": [row for step in trace.steps for row in step_rows(step, numbers)],
    }


def contents(function: Any, examples: Any) -> tuple[dict[str, Tensor], dict[str, str]]:
    compiled = CompiledFunction(function, 1)
    traces, nestings = zip(*(traced(compiled, example) for example in examples), strict=True)
    if len(set(nestings)) > 1 or len({len(trace.inputs) for trace in traces}) > 1:
        raise invalid(
            "save_graph: every example must have as many tensors, and give results that are "
            "nested alike and differ only in their tensors"
        )
    if len({tuple(view[2:4] for view in trace.inputs) for trace in traces}) < len(traces):
        raise invalid("save_graph: two examples have the same shapes and dtypes")
    held = [view for t in traces for view in views_of(t) if view.buffer.tensor is not None]
    tensors, homes = weights.pack(held)
    fields = {"version": VERSION, "graphs": [described(trace, homes) for trace in traces]}
    text = json.dumps(fields, separators=(",", ":"))
    return tensors, {GRAPH_KEY: text, NESTING_KEY: nestings[0]}


def save_graph(
    function: Callable[..., Any],
    path: str | os.PathLike[str],
    examples: Sequence[tuple[Any, ...]],
    *,
    metadata: Mapping[str, str] | None = None,
) -> None:
    """Writes a graph of the function for each example's shapes, and their weights once.

    An example is a tuple of arguments. `load_graph` and C's `lmmc_graph_load` read the file.
    """
    if not callable(function):
        raise wrong_type("save_graph", "a function", function)
    if (target := as_path(path)) is None:
        raise wrong_type("save_graph", "a path", path)
    if not isinstance(examples, list | tuple) or not (examples := tuple(examples)):
        raise wrong_type("save_graph", "a list of examples, such as [(x,)]", examples)
    check_metadata("save_graph", metadata, (GRAPH_KEY, NESTING_KEY))

    def write(file: Any) -> None:
        safetensors.write(file, tensors, {**(metadata or {}), **graphs})
        file.flush()
        if hasattr(file, "name"):  # what is over a limit must not replace the old file
            file.truncate()
            try:
                LoadedGraph(os.fsencode(file.name))
            except Error as cause:
                raise error(cause.status, f"save_graph: {cause}") from None

    with no_grad():
        tensors, graphs = contents(function, examples)
        write_file(target, write)


save_graph.__module__ = "lmmc"

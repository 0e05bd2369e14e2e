"""A trace as text, and as a drawing for Graphviz."""

from __future__ import annotations

from collections import Counter
from itertools import count

from lmmc._graph.arena import lay_out
from lmmc._graph.steps import Buffer, Step, Trace, View


def type_of(view: View) -> str:
    return f"{str(view.dtype).removeprefix('lmmc.')}{list(view.shape)}"


class Names:
    """A name for each buffer, and the view that the bare name stands for: the first one seen."""

    def __init__(self, trace: Trace) -> None:
        self.names: dict[Buffer, str] = {}
        self.plain: dict[Buffer, View] = {}
        self.counts: Counter[str] = Counter()
        self.shared = Counter(view.buffer.name for view in trace.inputs)

    def declare(self, view: View) -> str:
        buffer = view.buffer
        name = buffer.name if buffer.name.isidentifier() else repr(buffer.name)
        if not buffer.name:
            name = "%" if buffer.kind == "temporary" else f"%{buffer.kind}"
        elif self.shared[buffer.name] > 1:
            name += "."
        self.counts[name] += 1
        if name.startswith("%") or name.endswith("."):
            name += str(self.counts[name] - 1)
        self.names[buffer], self.plain[buffer] = name, view
        return f"{name}: {type_of(view)}"

    def of(self, view: View) -> str:
        name = self.names[view.buffer]
        if view == self.plain[view.buffer]:
            return name
        offset = (view.offset - self.plain[view.buffer].offset) // view.dtype.itemsize
        place = f", offset={offset}" if offset else ""
        return f"{name}.view({type_of(view)}, strides={list(view.strides)}{place})"

    def expression(self, step: Step) -> str:
        words = []
        for position, view in enumerate(step.inputs):
            if view is not None:
                words.append(self.of(view) if view.buffer in self.names else type_of(view))
            else:
                words.append(repr(step.detail.number(position)) if step.kind == "call" else ":")
        attributes = step.detail.attributes if step.kind == "call" else {}
        if step.kind == "join":
            attributes = {"axis": step.detail[0]}
        elif step.kind == "call" and step.name == "kernel":
            words = [repr(step.detail.name), *words[: attributes["inputs"]]]
            attributes = {"dim": attributes["axis"]} if attributes["axis"] != -1 else {}
        words += [f"{name}={value}" for name, value in attributes.items() if value is not False]
        if step.kind == "check":
            words.append(repr(str(step.detail)))
        return f"{'opaque ' * (step.kind == 'opaque')}{step.name}({', '.join(words)})"

    def statement(self, step: Step) -> str:
        """`=` makes a buffer, and `<-` writes into one."""
        expression = self.expression(step)
        is_new = all(view.buffer not in self.names for view in step.outputs)
        targets = [self.of(v) if v.buffer in self.names else self.declare(v) for v in step.outputs]
        return f"{', '.join(targets)} {'=' if is_new else '<-'} " * bool(targets) + expression


def parts_of(step: Step) -> list[Step]:
    parts: list[Step] = step.detail.parts if step.kind == "fused" else [step]
    return parts


def fixed_views(trace: Trace) -> list[View]:
    """The first view of each captured tensor and constant."""
    views = [view for step in trace.steps for view in (*step.reads, *step.outputs)] + trace.outputs
    first = {view.buffer: view for view in reversed(views) if view.buffer.tensor is not None}
    return [view for view in dict.fromkeys(views) if first.get(view.buffer) == view]


def as_text(trace: Trace, title: str = "graph") -> str:
    names = Names(trace)
    header = f"{title}({', '.join(map(names.declare, trace.inputs))}):"
    lines = [names.declare(view) for view in fixed_views(trace)]
    for step in trace.steps:
        if step.kind == "fused":
            lines += ["fused:", *(f"    {names.statement(part)}" for part in parts_of(step))]
        else:
            lines.append(names.statement(step))
    lines.append(f"return {', '.join(map(names.of, trace.outputs))}".strip())
    if size := sum(lay_out(trace)[1].values()):
        lines.append(f"# {size:,} bytes of temporaries")
    return "\n    ".join([header, *lines])


def quoted(text: str) -> str:
    for special, escape in (("\\", "\\\\"), ('"', '\\"'), ("&", "&amp;")):
        text = text.replace(special, escape)
    return f'"{text}"'


def as_dot(trace: Trace) -> str:
    names, ids = Names(trace), count()
    writers: dict[Buffer, int] = {}  # the node that last wrote each
    nodes = ["node [shape=box, fontname=monospace];"]
    edges: list[str] = []

    def add(label: str, reads: list[View], writes: list[View], style: str = "") -> str:
        node = next(ids)
        sources = dict.fromkeys(writers[v.buffer] for v in reads + writes if v.buffer in writers)
        edges.extend(f"n{source} -> n{node};" for source in sources)
        writers.update((view.buffer, node) for view in writes)
        return f"n{node} [label={quoted(label)}{style}];"

    for view in trace.inputs + fixed_views(trace):
        nodes.append(add(names.declare(view), [], [view], ", shape=ellipse"))
    for position, step in enumerate(trace.steps):
        parts = [add(names.statement(part), part.reads, part.outputs) for part in parts_of(step)]
        if step.kind == "fused":
            parts = [f"    {line}" for line in ("label=fused;", "style=rounded;", *parts)]
            parts = [f"subgraph cluster_{position} {{", *parts, "}"]
        nodes += parts
    for view in trace.outputs:
        nodes.append(add(f"return {names.of(view)}", [view], [], ", shape=ellipse"))
    return "\n    ".join(["digraph {", *nodes, *edges]) + "\n}\n"

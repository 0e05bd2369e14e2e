"""The loader of graphs. No file may crash it, nor the run of a graph that it accepts.

Most changes to a file make it inconsistent, and test only the verifier. So some are followed by
repairs, which take odd shapes and settings through to the kernels.
"""

import io
import json
import math
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random
from tempfile import NamedTemporaryFile
from typing import IO, Any

from codegen.op_table import OPS

import lmmc
import lmmc.nn.functional as F
from fuzzing.files import damaged
from fuzzing.inputs import NUMPY_DTYPES, draw_shape, near, rarely
from fuzzing.safetensors_files import WORDS, mistaken
from lmmc._tensor.dispatch.attributes import both_results

SUFFIX = ".safetensors"
KEY = "lmmc.graph"
DTYPES = [*NUMPY_DTYPES, "bfloat16", "float8_e5m2"]
MOST_ELEMENTS = 10**6  # in a view of a graph that is run
MISFIT = re.compile(r"steps\[(\d+)\]: .*the result has shape \(([\d, ]*)\)")

Program = tuple[Callable[..., Any], tuple[lmmc.Tensor, ...]]


def waves(*shape: int) -> lmmc.Tensor:
    return lmmc.arange(math.prod(shape)).view(shape).square().sin()


def images() -> Program:
    weight, bias = waves(4, 1, 3, 3), waves(4)

    def function(x: Any, signal: Any) -> Any:
        y = F.conv2d(x, weight, bias, 2, 1, 1, 2).relu()
        resized = F.interpolate(x, (4, 9), mode="bilinear"), F.interpolate(signal, scale_factor=1.5)
        pooled = F.max_pool2d(x, 3, 2, 1, return_indices=True), F.avg_pool1d(signal, 2, 1, 1)
        return y, resized, pooled, F.conv1d(signal, weight[:, 0, :2], padding="same")

    return function, (waves(2, 2, 7, 6), waves(1, 2, 9))


def tokens() -> Program:
    table, cache = waves(20, 8), lmmc.zeros(5, 8)
    quantized = lmmc.quantize((table * 7).round(), "int4", 8)

    def function(ids: Any) -> Any:
        cache[ids] = x = F.layer_norm(F.embedding(ids, table) * 2, (8,), table[0], table[1])
        mixed = F.scaled_dot_product_attention(x, cache, F.rms_norm(cache, (8,)), is_causal=True)
        logits = F.gelu(F.linear(mixed + F.embedding(ids, quantized), quantized))
        return (
            F.cross_entropy(logits, ids),
            logits.topk(2),
            (x @ table.T + 1).tanh(),
            F.one_hot(ids, 5),
        )

    return function, (lmmc.tensor([3, 0, 4]),)


def norms() -> Program:
    weight = waves(4)

    def function(x: Any) -> Any:
        y, moments = both_results("channel_norm", x, weight, weight, eps=1e-5)
        gradients = both_results("channel_norm_backward", x, weight, y, moments, eps=1e-5)
        return gradients, F.group_norm(x.transpose(1, 2).half(), 3)

    return function, (waves(2, 4, 9),)


def arrays() -> Program:
    mask = lmmc.tensor([1, 0, 1])

    def function(x: Any, index: Any) -> Any:
        x[x > 0.5] = x[0, 0]
        x.index_put_((index[0],), x[:, :].flip(0)[:2], accumulate=True)
        picked = x.gather(1, index), x.scatter_add(0, index, x), x[mask], x[:, lmmc.arange(4) < 2]
        totals = (x * x + 1).sum(0), x.var(1), x.max(0), x.cumsum(1), x.softmax(0), x.norm(3)
        ranked = x.sort(), x.median(1), lmmc.searchsorted(x.sort()[0], x), x.half().mul(3).double()
        joined = lmmc.cat([x, x.int()]), lmmc.stack([x, -x], 1), lmmc.einsum("ij,kj->ik", x, x)
        return picked, totals, ranked, joined, x.where(x > 0, 2.0), index // 2

    return function, (waves(3, 4), lmmc.tensor([[0, 2], [1, 1]]))


def sparse() -> Program:
    matrix = waves(3, 4).relu().to_sparse_csr()

    def function(x: Any, y: Any) -> Any:
        sampled = lmmc.sparse.sampled_addmm(matrix, y, x.T).values()
        return matrix @ x, matrix @ x[:, 0], matrix.T @ y, matrix.T @ y[:, 0], sampled

    return function, (waves(4, 9), waves(3, 9))


PROGRAMS = {program.__name__: program for program in (images, tokens, norms, sparse, arrays)}


@cache
def scratch_file() -> IO[bytes]:
    """If a draw itself crashes, its input stays here."""
    return NamedTemporaryFile(prefix="lmmc-fuzz-", suffix=SUFFIX)


def scratch() -> Path:
    return Path(scratch_file().name)


@cache
def original(name: str) -> tuple[dict[str, lmmc.Tensor], dict[str, str]]:
    function, arguments = PROGRAMS[name]()
    scratch().write_bytes(b"")
    lmmc.save_graph(function, scratch(), [arguments])
    return lmmc.load(scratch()), lmmc.load_metadata(scratch())


def lay_out(graph: Any, number: int, dtype: str, shape: list[int]) -> None:
    """Makes a view, and any like it, all of its buffer."""
    buffer, _, *old = graph["views"][number]
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    for view in graph["views"]:
        if view[0] == buffer and view[2:] == old:
            view[1:] = 0, dtype, shape, strides
    if (row := graph["buffers"][buffer])[0] != "weights":
        row[1] = math.prod(shape) * getattr(lmmc, dtype).itemsize
    reached = 0
    for row in graph["buffers"]:
        if row[0] == "temporary":
            row[2], reached = reached, reached + min(row[1], 2**40) + -row[1] % 64


def new_view(graph: Any, kind: str, like: Any, position: int) -> int:
    graph["buffers"].insert(position, [kind, 0])
    graph["views"].append([position, *like[1:]])
    lay_out(graph, len(graph["views"]) - 1, like[2], like[3])
    return len(graph["views"]) - 1


def alone(step: Any, whole: Any) -> Any:
    """A graph of one step, whose operands are all inputs or results."""
    graph: Any = {name: [] for name in ("buffers", "views", "inputs", "outputs")}
    op = next((op for op in OPS if op.name == step[1] and step[0] == "call"), None)
    results = len(step[3]) - len(op.operands.split()) if op else step[0] in ("gather", "join")
    for i in [*range(results, len(step[3])), *range(results)]:
        if type(step[3][i]) is int:
            kind, like = "result" if i < results else "input", whole["views"][step[3][i]]
            step[3][i] = new_view(graph, kind, like, len(graph["buffers"]))
            graph["outputs" if i < results else "inputs"].append(step[3][i])
    return graph | {"steps": [[*step[:2], 0, *step[3:]]]}


def odd_setting(rng: Random, value: Any) -> Any:
    if isinstance(value, list):
        return [odd_setting(rng, item) if rarely(rng, 0.6) else item for item in value]
    return near(rng, value) if rarely(rng, 0.3) else rng.randrange(-1, 7)


def change(rng: Random, graph: Any) -> None:
    step, number = rng.choice(graph["steps"]), rng.randrange(len(graph["views"]))
    dtype, shape = graph["views"][number][2], list(graph["views"][number][3])
    op = next((op for op in OPS if op.name == step[1]), None)
    match rng.randrange(9):
        case 0 if op:  # another op of its family, or any
            other = rng.choice([o for o in OPS if o.family == op.family or rarely(rng, 0.01)])
            surplus = len(op.operands.split()) - len(other.operands.split())
            step[1], step[3] = other.name, (step[3] + step[3][-1:] * 4)[: len(step[3]) - surplus]
            if other.family == "conv":
                step[4] = {"size": shape[-2:], "kernel": [1, 1], "groups": 1} | step[4]
            step[4] = {name: step[4][name] for name in other.attributes.split() if name in step[4]}
        case 1 | 2 if op and op.attributes:
            name = rng.choice(op.attributes.split())
            step[4][name] = odd_setting(rng, step[4].get(name, 0))
        case 3:
            lay_out(graph, number, rng.choice(DTYPES), shape)
        case 4:
            sizes = [rng.randrange(6) if rarely(rng, 0.4) else size for size in shape]
            lay_out(graph, number, dtype, list(draw_shape(rng)) if rarely(rng, 0.3) else sizes)
        case 5 if step[3]:
            bare = [rng.choice(DTYPES), [near(rng, 1), 0]]
            step[3][rng.randrange(len(step[3]))] = rng.choice([number, number, bare, None])
        case 6:
            step[4]["dtype"] = rng.choice(DTYPES)
        case 7:
            step[2] = rng.randrange(4)
        case _:
            graph["views"][number][4] = [rng.choice([0, 1, s]) for s in graph["views"][number][4]]


def file_of(tensors: Any, metadata: dict[str, str], fields: Any) -> bytes:
    lmmc.save(tensors, file := io.BytesIO(), metadata=metadata | {KEY: json.dumps(fields)})
    return file.getvalue()


def draw(rng: Random) -> bytes:
    tensors, metadata = original(rng.choice(list(PROGRAMS)))
    fields = json.loads(metadata[KEY])
    graph = fields["graphs"][0]
    if rarely(rng, 0.7):
        graph = fields["graphs"][0] = alone(rng.choice(graph["steps"]), graph)
        nesting = json.dumps(["list", [None] * len(graph["outputs"])])
        tensors, metadata = {}, {"lmmc.graph.results": nesting}
    for _ in range(rng.choice([1, 1, 2, 3, 5])):
        change(rng, graph)
    scratch().write_bytes(file_of(tensors, metadata, fields))
    try:
        lmmc.load_graph(scratch())
    except lmmc.Error as refusal:
        if misfit := MISFIT.search(str(refusal)):
            number = graph["steps"][int(misfit[1])][3][0]
            shape = [int(size) for size in re.findall(r"\d+", misfit[2])]
            lay_out(graph, number, graph["views"][number][2], shape)
    whole = file_of(tensors, metadata, mistaken(rng, fields) if rarely(rng, 0.15) else fields)
    return damaged(rng, whole, WORDS) if rarely(rng) else whole


def check(path: Path) -> bool:
    try:
        run = lmmc.load_graph(path)
    except lmmc.Error as refusal:
        assert path.name in str(refusal) and not isinstance(refusal, MemoryError), refusal
        return False
    graph = json.loads(lmmc.load_metadata(path)[KEY])["graphs"][0]
    if any(math.prod(view[3]) > MOST_ELEMENTS for view in graph["views"]):
        return True
    inputs = []
    for _, _, dtype, shape, strides in (graph["views"][i][:5] for i in graph["inputs"]):
        values = (lmmc.arange(math.prod(shape)) % 2).to(getattr(lmmc, dtype))
        inputs.append(values.as_strided(shape, strides))
    try:
        run(*inputs)
    except lmmc.Error as failure:
        assert not isinstance(failure, MemoryError) or "over the limit" in str(failure), failure
    return True

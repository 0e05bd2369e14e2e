"""The rows for the CPU."""

import statistics

import numpy
import torch

import lmmc

from . import (
    door_rows,
    engine_rows,
    graph_rows,
    indexing_rows,
    model_rows,
    program_rows,
    quantized_rows,
    sparse_rows,
    training_rows,
)
from .harness import Row, duration, print_cells
from .report import is_wanted, report, table, verdict

print(
    f"lmmc {lmmc.__version__} on {lmmc.get_isa()} with {lmmc.get_num_threads()} threads, "
    f"NumPy {numpy.__version__}, PyTorch {torch.__version__}"
)
engine = engine_rows.rows(), indexing_rows.rows(), door_rows.rows()
ratios = table("The engine, indexing and methods", *engine)
if is_wanted("import"):
    times = {name: door_rows.import_seconds(name) for name in ("lmmc", "numpy")}
    ratios.append(report(Row("import", 4, ""), times))
if ratios:
    print(f"\nThe geometric mean of these ratios is {statistics.geometric_mean(ratios):.2f}.")

models = graph_rows.rows(), model_rows.rows(), quantized_rows.rows(), training_rows.rows()
table("Graphs and models", *models)
if is_wanted("first compiled call"):
    extra = graph_rows.first_call_seconds()
    target = verdict("under 5 ms", extra < 5e-3)
    print_cells("first compiled call, over a later one", duration(extra), "", "", target, "")

table("Sparse products", sparse_rows.rows())
table("Whole programs", program_rows.rows())

"""One row of facts per primitive op, in a file per family. After an edit, run tools/generate.

Ids are part of the C ABI: a new row takes the next one, and none is ever renumbered.
"""

from . import (
    arithmetic,
    conv,
    indexing,
    kernel,
    nn,
    products,
    quantized,
    reduce,
    scans,
    sorting,
    sparse,
    transcendental,
)
from .row import Op as Op

FAMILIES = (
    arithmetic, conv, indexing, kernel, nn, products, quantized, reduce, scans, sorting,
    sparse, transcendental,
)
OPS = sorted((op for family in FAMILIES for op in family.ROWS), key=lambda op: op.id)
assert [op.id for op in OPS] == list(range(1, len(OPS) + 1)), "ids must run on from 1"

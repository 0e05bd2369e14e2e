"""The rows for sparse products, with a million stored elements."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse

from .harness import Row

SIZE, STORED = 100_000, 1_000_000
MAKE = (
    f"a = xp.sparse_csr_tensor(offsets, indices, values, ({SIZE}, {SIZE}), check_invariants=True)"
)
SETUP = {
    "lmmc": MAKE,
    "torch": MAKE,
    "scipy": f"a = xp.csr_array((values, indices, offsets), ({SIZE}, {SIZE}))",
}


def inputs(is_skewed: bool, *columns: int) -> dict[str, Any]:
    """In the skewed matrix, the first 16 rows hold four fifths of the elements."""
    rng, heavy = np.random.default_rng(0), STORED * 4 // 5 * is_skewed
    crowded = rng.choice(16 * SIZE, heavy, replace=False)
    keys = np.concatenate([crowded, rng.integers(SIZE * SIZE, size=STORED - heavy)])
    values = rng.standard_normal(STORED, np.float32)
    matrix = scipy.sparse.csr_array((values, np.divmod(keys, SIZE)), (SIZE, SIZE))
    return {
        "offsets": matrix.indptr.astype(np.int32),
        "indices": matrix.indices.astype(np.int32),
        "values": matrix.data,
        "x": rng.standard_normal((SIZE, *columns), np.float32),
    }


def rows() -> Iterator[Row]:
    for operand, columns, target in ("a vector", (), 1.2), ("64 columns", (64,), 1.5):
        for kind in "even", "skewed":
            yield Row(
                f"CSR times {operand}, {kind}",
                target,
                dict.fromkeys(SETUP, "a @ x"),
                partial(inputs, kind == "skewed", *columns),
                tolerance=1e-4,
                setup=SETUP,
            )

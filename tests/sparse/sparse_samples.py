"""Random sparse tensors of every layout, each with the dense array that it stands for."""

import numpy as np

import lmmc

MATRICES = ("coo", "repeats", "hybrid", "csr", "unsorted", "csc", "bsr", "bsc")
BLOCK = 2, 3


def numbers(rng, shape, dtype="float64"):
    """Small and whole, so that sums are exact in any order."""
    values = rng.integers(-3, 4, shape)
    return (values + 1j * rng.integers(-3, 4, shape) if "complex" in dtype else values).astype(
        dtype
    )


def in_form(array, form, rng):
    """The last two axes are the matrix. In a compressed batch, all have the same pattern."""
    x = lmmc.tensor(array)
    if form in ("repeats", "unsorted"):
        places = np.tile(np.argwhere(array), (2, 1))
        extra = numbers(rng, len(places) // 2, str(array.dtype))
        values = np.concatenate([array[array != 0] - extra, extra])
        order = rng.permutation(len(places))
        if form == "repeats" or array.ndim != 2:
            return lmmc.sparse_coo_tensor(places[order].T, lmmc.tensor(values[order]), array.shape)
        order = order[places[order, 0].argsort(kind="stable")]
        offsets = np.searchsorted(places[order, 0], np.arange(len(array) + 1)).astype("int32")
        return lmmc.sparse_csr_tensor(offsets, places[order, 1], values[order], array.shape)
    if form == "hybrid":
        return x.to_sparse(x.ndim - 1)
    block = BLOCK if form in ("bsr", "bsc") else None
    return x.to_sparse(layout=getattr(lmmc, f"sparse_{form}"), blocksize=block)


def sample(rng, form, shape=(4, 6), dtype="float64", density=0.4):
    values = numbers(rng, shape, dtype)
    array = np.where(rng.random(shape[-2:]) < density, values + (values == 0), 0).astype(dtype)
    return in_form(array, form, rng), array


def dense(x):
    return x.detach().to_dense().cpu().numpy()

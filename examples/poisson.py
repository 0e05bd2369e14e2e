"""Solves Poisson's equation on a square of a million unknowns, by conjugate gradients.

SciPy then solves the same system, over the same memory.
"""

import time

import scipy.sparse.linalg

import lmmc

TOLERANCE = 1e-6


def laplacian(side: int) -> lmmc.Tensor:
    """The five-point stencil, with zero on the boundary."""
    grid = lmmc.arange(side * side).view(side, side)
    pairs = [lmmc.stack([each[:-1], each[1:]]).flatten(1) for each in (grid, grid.T)]
    size = side * side, side * side
    neighbours = lmmc.sparse_coo_tensor(lmmc.cat(pairs, 1), 1, size, dtype=lmmc.float64)
    identity = lmmc.sparse_coo_tensor(grid.flatten().expand(2, -1), 1, size, dtype=lmmc.float64)
    return (4 * identity - neighbours - neighbours.T).to_sparse_csr()


def conjugate_gradients(matrix: lmmc.Tensor, b: lmmc.Tensor) -> tuple[lmmc.Tensor, int]:
    """The solution, and the number of steps."""
    x, residual, direction = lmmc.zeros_like(b), b.clone(), b.clone()
    square, steps = float(b @ b), 0
    enough = square * TOLERANCE**2
    while square > enough:
        image = matrix @ direction
        length = square / float(direction @ image)
        x.add_(direction, alpha=length)
        residual.sub_(image, alpha=length)
        former, square, steps = square, float(residual @ residual), steps + 1
        lmmc.add(residual, direction, alpha=square / former, out=direction)
    return x, steps


def compare(side: int) -> float:
    """Gives how far the two solutions lie apart, relative to their size."""
    matrix, b = laplacian(side), lmmc.ones(side * side, dtype=lmmc.float64)
    start = time.perf_counter()
    ours, steps = conjugate_gradients(matrix, b)
    middle = time.perf_counter()
    theirs, _ = scipy.sparse.linalg.cg(lmmc.sparse.to_scipy(matrix), b.numpy(), rtol=TOLERANCE)
    print(f"{steps} steps: lmmc {middle - start:.1f} s, SciPy {time.perf_counter() - middle:.1f} s")
    return float((ours - theirs).norm() / ours.norm())


if __name__ == "__main__":
    print(f"The solutions differ by {compare(1000):.0e}.")

"""Products with a matrix in compressed rows: each row's first position, and each one's column."""

from .row import Op

ROWS: list[Op] = [
    Op(200, "sparse_matmul", "offsets indices values other", "ifc",
       "The sparse matrix, or its transpose, times a dense vector or matrix.", family="sparse",
       attributes="columns transposed", regular=False),
    Op(201, "sampled_matmul", "offsets indices input other", "ifc",
       "The input times the transpose of other, at the stored positions only.", family="sparse",
       regular=False),
]

"""Sums of products."""

from .row import XY, Op

ROWS: list[Op] = [
    Op(49, "dot", "input tensor", "ifc", "The sum of products of two vectors.", family="product",
       dtypes="UINT64 FLOAT32 FLOAT64 COMPLEX64 COMPLEX128"),
    Op(50, "matmul", XY, "ifc",
       "The matrix product over the last two axes; earlier ones broadcast.", family="product"),
    Op(147, "contract", XY, "ifc", "The sum of products over input's last axes and other's first.",
       family="product", attributes="batch_axes depth_axes", regular=False),
]

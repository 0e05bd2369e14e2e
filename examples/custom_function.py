"""A differentiable op whose forward and backward are Cython kernels."""

import importlib
from pathlib import Path
from typing import Any

import pyximport

import lmmc
from lmmc.autograd import Function, gradcheck
from lmmc.autograd.function import once_differentiable

pyximport.install(
    setup_args={"include_dirs": [lmmc.get_include()]},
    build_dir=str(Path(__file__).parents[1] / "build/examples"),
)
kernels = importlib.import_module("softplus_kernels")  # compiles softplus_kernels.pyx


class Softplus(Function):
    @staticmethod
    def forward(ctx: Any, x: lmmc.Tensor) -> Any:
        ctx.save_for_backward(x)
        return kernels.forward(x)

    @staticmethod
    @once_differentiable  # autograd cannot see inside a kernel
    def backward(ctx: Any, grad: lmmc.Tensor) -> Any:
        return kernels.backward(ctx.saved_tensors[0], grad)


if __name__ == "__main__":
    x = lmmc.linspace(-2, 2, 5, dtype=lmmc.float64, requires_grad=True)
    Softplus.apply(x).sum().backward()
    print("gradient:", x.grad)
    print("matches finite differences:", gradcheck(Softplus.apply, x))

"""The libraries that PyTorch may compute with. lmmc uses none, so their flags change nothing."""

from lmmc.backends import cuda, cudnn, mkl, mkldnn, mps, openmp

__all__ = ["cuda", "cudnn", "mkl", "mkldnn", "mps", "openmp"]

"""NVIDIA's cuBLAS. Products never use TF32 or narrow totals, whatever the flags permit."""

from types import SimpleNamespace

__all__ = ["is_built", "matmul"]

matmul = SimpleNamespace(
    allow_tf32=False,
    allow_fp16_accumulation=False,
    allow_fp16_reduced_precision_reduction=True,
    allow_bf16_reduced_precision_reduction=True,
)


def is_built() -> bool:
    """True: every build can use CUDA. `lmmc.cuda.is_available` says whether this machine can."""
    return True

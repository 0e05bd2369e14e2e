"""Sparse tensors, in the layouts COO, CSR, CSC, BSR and BSC. They are built from dense ones."""

from lmmc.sparse import _autograd, _printing  # noqa: F401
from lmmc.sparse._products import addmm, mm, sampled_addmm
from lmmc.sparse._reductions import log_softmax, softmax, sum
from lmmc.sparse._scipy import from_scipy, to_scipy

__all__ = [
    "addmm", "from_scipy", "log_softmax", "mm", "sampled_addmm", "softmax", "sum", "to_scipy",
]  # fmt: skip
__dir__ = __all__.copy
for _name in __all__:
    globals()[_name].__module__ = __name__

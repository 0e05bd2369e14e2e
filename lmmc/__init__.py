"""N-D tensors for Python, Cython and C, on one small, fast engine."""

from lmmc._errors import Error as Error
from lmmc._ops import *  # noqa: F403
from lmmc._tensor.attributes import Size as Size
from lmmc._tensor.attributes import contiguous_format as contiguous_format
from lmmc._tensor.attributes import device as device
from lmmc._tensor.attributes import memory_format as memory_format
from lmmc._tensor.attributes import preserve_format as preserve_format
from lmmc._tensor.dtypes import *  # noqa: F403
from lmmc._tensor.tensor import Tensor as Tensor

# isort: split
from lmmc import capi as capi  # last: these use the modules above
from lmmc import fft as fft
from lmmc import linalg as linalg

__version__ = "0.1.0"

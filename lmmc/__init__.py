"""N-D tensors for Python, Cython and C, on one small, fast engine."""

import builtins as _builtins  # `float` and others are dtypes here

from lmmc._errors import Error as Error
from lmmc._ops import *  # noqa: F403
from lmmc._ops.grad_modes import enable_grad as enable_grad
from lmmc._ops.grad_modes import inference_mode as inference_mode
from lmmc._ops.grad_modes import no_grad as no_grad
from lmmc._ops.grad_modes import set_grad_enabled as set_grad_enabled
from lmmc._tensor.attributes import Size as Size
from lmmc._tensor.attributes import channels_last as channels_last
from lmmc._tensor.attributes import channels_last_3d as channels_last_3d
from lmmc._tensor.attributes import contiguous_format as contiguous_format
from lmmc._tensor.attributes import memory_format as memory_format
from lmmc._tensor.attributes import preserve_format as preserve_format
from lmmc._tensor.device import device as device
from lmmc._tensor.dtypes import *  # noqa: F403
from lmmc._tensor.limits import finfo as finfo
from lmmc._tensor.limits import iinfo as iinfo
from lmmc._tensor.tensor import Tensor as Tensor

# isort: split
from lmmc import fft as fft  # last: these use the modules above
from lmmc import linalg as linalg

__version__ = "0.2.0"

pi = 3.141592653589793
e = 2.718281828459045
inf = _builtins.float("inf")
nan = _builtins.float("nan")
newaxis = None

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc import accelerator as accelerator
    from lmmc import array_api as array_api
    from lmmc import autograd as autograd
    from lmmc import capi as capi
    from lmmc import cuda as cuda
    from lmmc import errors as errors
    from lmmc import nn as nn
    from lmmc import overrides as overrides
    from lmmc import return_types as return_types
    from lmmc import special as special
    from lmmc import testing as testing
    from lmmc._graph.compiled import compile as compile
    from lmmc._graph.graph import Graph as Graph
    from lmmc._graph.loading import load_graph as load_graph
    from lmmc._graph.saving import save_graph as save_graph
    from lmmc._ops.custom.kernel import Kernel as Kernel
    from lmmc._ops.quantized.tensor import QuantizedTensor as QuantizedTensor
    from lmmc._ops.random.generator import Generator as Generator
    from lmmc._ops.random.generator import default_generator as default_generator
    from lmmc.autograd._custom_op import custom_op as custom_op
del TYPE_CHECKING


# What would make `import lmmc` slow is imported on first use.
_SUBMODULES = """accelerator array_api autograd capi cuda errors nn overrides return_types special
    testing""".split()
_HOMES = {
    "Generator": "_ops.random.generator",
    "default_generator": "_ops.random.generator",
    "Graph": "_graph.graph",
    "compile": "_graph.compiled",
    "load_graph": "_graph.loading",
    "save_graph": "_graph.saving",
    "QuantizedTensor": "_ops.quantized.tensor",
    "Kernel": "_ops.custom.kernel",
    "custom_op": "autograd._custom_op",
}


def __getattr__(name: str) -> object:
    if name in _HOMES:
        globals()[name] = getattr(__import__(f"lmmc.{_HOMES[name]}", fromlist=[name]), name)
    elif name in _SUBMODULES:
        __import__(f"lmmc.{name}")
    else:
        raise AttributeError(f"module 'lmmc' has no attribute {name!r}")
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_SUBMODULES, *_HOMES})

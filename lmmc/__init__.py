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
from lmmc._tensor.attributes import jagged as jagged
from lmmc._tensor.attributes import layout as layout
from lmmc._tensor.attributes import memory_format as memory_format
from lmmc._tensor.attributes import preserve_format as preserve_format
from lmmc._tensor.attributes import sparse_bsc as sparse_bsc
from lmmc._tensor.attributes import sparse_bsr as sparse_bsr
from lmmc._tensor.attributes import sparse_coo as sparse_coo
from lmmc._tensor.attributes import sparse_csc as sparse_csc
from lmmc._tensor.attributes import sparse_csr as sparse_csr
from lmmc._tensor.attributes import strided as strided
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
legacy_contiguous_format = contiguous_format

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc import accelerator as accelerator
    from lmmc import amp as amp
    from lmmc import array_api as array_api
    from lmmc import autograd as autograd
    from lmmc import backends as backends
    from lmmc import capi as capi
    from lmmc import compiler as compiler
    from lmmc import cuda as cuda
    from lmmc import distributed as distributed
    from lmmc import distributions as distributions
    from lmmc import errors as errors
    from lmmc import jit as jit
    from lmmc import multiprocessing as multiprocessing
    from lmmc import nested as nested
    from lmmc import nn as nn
    from lmmc import onnx as onnx
    from lmmc import optim as optim
    from lmmc import overrides as overrides
    from lmmc import random as random
    from lmmc import return_types as return_types
    from lmmc import serialization as serialization
    from lmmc import sparse as sparse
    from lmmc import special as special
    from lmmc import testing as testing
    from lmmc import types as types
    from lmmc import utils as utils
    from lmmc._graph.compiled import compile as compile
    from lmmc._graph.graph import Graph as Graph
    from lmmc._graph.loading import load_graph as load_graph
    from lmmc._graph.saving import save_graph as save_graph
    from lmmc._ops.creation.tensor_types import BFloat16Tensor as BFloat16Tensor
    from lmmc._ops.creation.tensor_types import BoolTensor as BoolTensor
    from lmmc._ops.creation.tensor_types import ByteTensor as ByteTensor
    from lmmc._ops.creation.tensor_types import CharTensor as CharTensor
    from lmmc._ops.creation.tensor_types import DoubleTensor as DoubleTensor
    from lmmc._ops.creation.tensor_types import FloatTensor as FloatTensor
    from lmmc._ops.creation.tensor_types import HalfTensor as HalfTensor
    from lmmc._ops.creation.tensor_types import IntTensor as IntTensor
    from lmmc._ops.creation.tensor_types import LongTensor as LongTensor
    from lmmc._ops.creation.tensor_types import ShortTensor as ShortTensor
    from lmmc._ops.creation.tensor_types import set_default_tensor_type as set_default_tensor_type
    from lmmc._ops.custom.kernel import Kernel as Kernel
    from lmmc._ops.quantized.schemes import per_channel_affine as per_channel_affine
    from lmmc._ops.quantized.schemes import (
        per_channel_affine_float_qparams as per_channel_affine_float_qparams,
    )
    from lmmc._ops.quantized.schemes import per_tensor_affine as per_tensor_affine
    from lmmc._ops.quantized.schemes import qint8 as qint8
    from lmmc._ops.quantized.schemes import qint32 as qint32
    from lmmc._ops.quantized.schemes import qscheme as qscheme
    from lmmc._ops.quantized.schemes import quint8 as quint8
    from lmmc._ops.quantized.tensor import QuantizedTensor as QuantizedTensor
    from lmmc._ops.random.generator import Generator as Generator
    from lmmc._ops.random.generator import default_generator as default_generator
    from lmmc.amp.autocast_mode import autocast as autocast
    from lmmc.amp.autocast_mode import get_autocast_dtype as get_autocast_dtype
    from lmmc.amp.autocast_mode import is_autocast_enabled as is_autocast_enabled
    from lmmc.amp.autocast_mode import set_autocast_dtype as set_autocast_dtype
    from lmmc.amp.autocast_mode import set_autocast_enabled as set_autocast_enabled
    from lmmc.amp.grad_scaler import GradScaler as GradScaler
    from lmmc.autograd._custom_op import custom_op as custom_op
    from lmmc.cuda import OutOfMemoryError as OutOfMemoryError
del TYPE_CHECKING


# What would make `import lmmc` slow is imported on first use.
_SUBMODULES = """_C accelerator amp array_api autograd backends capi compiler cuda distributed
    distributions errors jit multiprocessing nested nn onnx optim overrides random return_types
    serialization sparse special testing types utils""".split()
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
    "GradScaler": "amp.grad_scaler",
    "OutOfMemoryError": "cuda",
    **dict.fromkeys(
        """autocast get_autocast_dtype is_autocast_enabled set_autocast_dtype
        set_autocast_enabled""".split(),
        "amp.autocast_mode",
    ),
    **dict.fromkeys(
        """per_channel_affine per_channel_affine_float_qparams per_tensor_affine qint8 qint32
        qscheme quint8""".split(),
        "_ops.quantized.schemes",
    ),
    **dict.fromkeys(
        """BFloat16Tensor BoolTensor ByteTensor CharTensor DoubleTensor FloatTensor HalfTensor
        IntTensor LongTensor ShortTensor set_default_tensor_type""".split(),
        "_ops.creation.tensor_types",
    ),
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

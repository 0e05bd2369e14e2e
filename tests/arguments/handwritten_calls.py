"""Valid arguments for what the sample table lacks, and an instance of every public class."""

import ctypes
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

import lmmc
from lmmc._ops.io.formats.composites import Composite
from lmmc.capi import Op

from op_samples.table import call


class Made:
    """A value that is made anew for each trial, since a trial may spoil it."""

    def __init__(self, make: Callable[[], Any], model: lmmc.Tensor | None = None):
        self.make, self.model, self.is_tensor = make, model, model is not None
        self.kind = model.dtype if self.is_tensor else make


def tensor(values):
    model = lmmc.as_tensor(values)
    return Made(model.clone, model)


def leaf():
    return MATRIX.make().requires_grad_()


class Doubling(lmmc.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        Doubling.context = ctx
        return x * 2

    @staticmethod
    def backward(ctx, grad):
        return grad * 2


def context():
    Doubling.apply(leaf())
    return Doubling.context


def open_graph():
    graph = lmmc.Graph()
    graph.input((3, 3))
    return graph


def compiled_graph():
    with lmmc.Graph() as graph:
        result = (graph.input((3, 3)) @ MATRIX.model + 1).sum(0)
    return graph.compile(result)


def entered(mode):
    mode.__enter__()
    return mode


def loop():
    """What lmmc_loop_to_object makes of a float32 loop that does nothing."""
    api, pointer = ctypes.pythonapi, ctypes.c_void_p
    make = ctypes.PYFUNCTYPE(ctypes.py_object, pointer, ctypes.c_char_p, pointer)
    capsule = make(("PyCapsule_New", api))(IDLE_LOOP, b"lmmc.loop", None)
    api.PyCapsule_SetContext(ctypes.py_object(capsule), pointer(12))
    return capsule


def saved():
    lmmc.save({"x": MATRIX.model}, "saved.safetensors")
    return "saved.safetensors"


def saved_graph():
    lmmc.save_graph(lmmc.neg, "graph.safetensors", [(MATRIX.model,)])
    return "graph.safetensors"


IDLE_LOOP = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 0)
MATRIX = tensor([[0.5, 0.25, 0.125], [0.25, 0.75, 0.375], [0.125, 0.375, 0.875]])
INTEGERS = tensor([[2, 1, 1], [1, 2, 1], [1, 1, 2]])
VECTOR, INDEX, MASK = tensor([0.25, 0.5, 0.75]), tensor([2, 0, 1]), tensor([True, False, True])
ONE, COMPLEX = tensor(1), tensor(MATRIX.model * 1j)
LEAF, RESULT = Made(leaf, MATRIX.model), Made(lambda: leaf() * 1, MATRIX.model)
TOTAL = Made(lambda: leaf().sum(), MATRIX.model.sum())
DOUBLES = Made(lambda: VECTOR.model.double().requires_grad_(), VECTOR.model.double())
WEIGHTS = Made(lambda: lmmc.quantize(lmmc.ones(3, 32), "int4"))
NAMED = Made(lambda: MATRIX.make().rename("a", "b"))
AFFINE = Made(lambda: lmmc.quantize_per_tensor(MATRIX.model, 0.125, 1, lmmc.qint8))
CHANNELS = Made(
    lambda: lmmc.quantize_per_channel(MATRIX.model, VECTOR.model, INDEX.model, 0, lmmc.qint8)
)
TRANSPOSED = Made(lambda: WEIGHTS.make().T)
GENERATOR, STATE = Made(lmmc.Generator), tensor(lmmc.Generator().get_state())
ARRAY = Made(lambda: np.ones((3, 3), "float32"))
STORAGE, FLAT = Made(lambda: MATRIX.make().storage()), Made(lambda: MATRIX.make().flat)
HANDLE = Made(lambda: leaf().register_hook(abs))

SPECIMENS = {
    "Tensor": [MATRIX, INTEGERS, ONE, COMPLEX, LEAF, RESULT],
    "QuantizedTensor": [WEIGHTS],
    "Generator": [GENERATOR],
    "Graph": [Made(open_graph), Made(compiled_graph)],
    "compiled": [Made(lambda: lmmc.compile(lambda x: (x * 2 + 1).sum()))],
    "LoadedGraph": [Made(lambda: lmmc.load_graph(saved_graph()))],
    "storage": [STORAGE],
    "rows": [Made(lambda: iter(MATRIX.make()))],
    "flat": [FLAT],
    "nditer": [Made(lambda: lmmc.nditer(MATRIX.make(), VECTOR.make()))],
    "ndenumerate": [Made(lambda: lmmc.ndenumerate(MATRIX.make()))],
    "dtype": [Made(lambda: lmmc.float32)],
    "device": [Made(lambda: lmmc.device("cpu"))],
    "memory_format": [Made(lambda: lmmc.channels_last)],
    "Size": [Made(lambda: lmmc.Size((2, 3)))],
    "finfo": [Made(lmmc.finfo)],
    "iinfo": [Made(lambda: lmmc.iinfo(lmmc.int8))],
    "no_grad": [Made(lambda: entered(lmmc.no_grad()))],
    "set_grad_enabled": [Made(lambda: entered(lmmc.set_grad_enabled(True)))],
    "inference_mode": [Made(lmmc.inference_mode)],
    "grad_fn": [Made(lambda: leaf().exp().grad_fn)],
    "handle": [HANDLE],
    "ctx": [Made(context)],
    "array_api.info": [Made(lmmc.array_api.__array_namespace_info__)],
}

# What to try for a parameter whose annotation has this word in it, or that has this name.
BY_ANNOTATION = {
    "Sequence[Tensor]": [[MATRIX, MATRIX]],
    "Sequence[lmmc.Tensor]": [[MATRIX, MATRIX]],
    "Tensor": [MATRIX, VECTOR, INDEX, COMPLEX],
    "Operand": [MATRIX, 2],
    "Shape": [(3, 3), (1, 0)],
    "Sizes": [(3, 3), 2],
    "tuple[int": [(3, 3), (1, 0), 0],
    "Sequence[int": [(1, 0), (3, 3)],
    "Generator": [GENERATOR],
    "Op": [Op.NEG, Op.ADD, Op.WHERE, Op.SUM],
    "DType": [lmmc.float32, lmmc.int64],
    "dtype": [lmmc.float32, lmmc.int64],
    "Device": ["cpu"],
    "memory_format": [lmmc.contiguous_format],
    "bool": [True],
    "int": [1, 0, 3],
    "float": [0.5],
    "complex": [0.5],
    "Number": [2],
    "Array": [ARRAY],
}
BY_NAME = {
    "device": ["cpu"],
    "device_type": ["cpu"],
    "dtype": [lmmc.float32, lmmc.int64, lmmc.float16],
    "function": [abs],
    "hook": [abs],
    "backward": [abs],
    "new_state": [STATE],
    "state": [STATE],
    "format": ["int8"],
    "path": [Made(saved)],
    "kind": ["numeric"],
    "spec": [""],
    "memo": [Made(dict)],
    "shape": [(3, 3)],
}

ALWAYS_REFUSED = {
    "Tensor.__delitem__",
    "Tensor.to_padded_tensor",
    "storage.__delitem__",
    "flat.__delitem__",
    "storage.__init__",
}
NEED_A_GPU = (
    "cuda.", "accelerator.", "Tensor.cuda", "Tensor.__cuda", "Tensor.pin_memory",
    "Tensor.record_stream", "storage.cuda",
)  # fmt: skip
KEYS = [1, (1, slice(0, 2)), (None, ..., -1), INDEX, (1, INDEX), MASK, [0, 2], (INDEX, INDEX)]
CALLS = {
    "lmmc.Tensor": [call(2, 3), call([[1, 2], [3, 4]]), call(MATRIX)],
    "Tensor.__init__": [call(MATRIX, 2, 3), call(MATRIX, [1, 2]), call(RESULT, VECTOR)],
    "Tensor.__getitem__": [call(MATRIX, key) for key in KEYS],
    "Tensor.__setitem__": [
        call(MATRIX, key, value) for key in KEYS for value in (2, VECTOR, [1, 2, 3])
    ],
    "Tensor.__array_ufunc__": [call(MATRIX, np.add, "__call__", ARRAY, MATRIX)],
    "Tensor.__array_function__": [call(MATRIX, np.shape, (lmmc.Tensor,), (MATRIX,), {})],
    "Tensor.__torch_function__": [call(lmmc.Tensor, lmmc.neg, (lmmc.Tensor,), (MATRIX,), {})],
    "overrides.has_torch_function": [call([MATRIX, WEIGHTS])],
    "overrides.handle_torch_function": [
        call(lmmc.matmul, [WEIGHTS], tensor([1.0] * 32), TRANSPOSED)
    ],
    "Tensor.__dlpack__": [call(MATRIX, max_version=(1, 0), dl_device=(1, 0), copy=True)],
    "Tensor.as_subclass": [call(MATRIX, lmmc.Tensor)],
    "Tensor.backward": [call(RESULT, MATRIX, True, True), call(TOTAL)],
    "Tensor.float_power_": [call(tensor(MATRIX.model.double()), MATRIX)],
    "Tensor.where_": [call(MATRIX, MASK, VECTOR)],
    "lmmc.view_as_complex": [call(tensor([[1.0, 2.0], [3.0, 4.0]]))],
    "storage.__setitem__": [call(STORAGE, 1, 2), call(STORAGE, slice(1, 3), 2)],
    "flat.__setitem__": [call(FLAT, key, 2) for key in (1, slice(1, 3), INDEX, [0, 1])],
    "flat.__getitem__": [call(FLAT, key) for key in (1, slice(1, 3), INDEX, [0, 1])],
    "device.__init__": [call(Made(lambda: lmmc.device("cpu")), "cpu", 0)],
    "handle.__setstate__": [call(HANDLE, Made(lambda: ({}, 0)))],
    "handle.__init__": [call(HANDLE, "op", Made(dict), abs)],
    "lmmc.Kernel": [call("name", "(n)->()", Made(loop), backward=abs)],
    "lmmc.autocast": [call("cpu", lmmc.float16, True, True)],
    "lmmc.GradScaler": [call("cpu", 4.0, 2.0, 0.5, 3, True)],
    "lmmc.set_float32_matmul_precision": [call("high")],
    "lmmc.set_default_tensor_type": [call("torch.FloatTensor")],
    "jit.export": [call(abs)],
    "jit.unused": [call(abs)],
    "lmmc.custom_op": [call(abs, abs)],
    "lmmc.device": [call("cpu", 0)],
    "lmmc.frombuffer": [call(Made(lambda: bytearray(16)), dtype=lmmc.int16, count=2, offset=2)],
    "lmmc.randint": [call(1, 5, (2, 3), generator=GENERATOR), call(5, (2,))],
    "lmmc.randint_like": [call(INTEGERS, 1, 5), call(MATRIX, 5)],
    "lmmc.normal": [call(MATRIX, MATRIX), call(0.5, 2.0, (2, 3)), call(0.5, MATRIX)],
    "lmmc.quantize_per_tensor": [call(MATRIX, 0.125, 1, lmmc.qint8)],
    "lmmc.quantize_per_channel": [call(MATRIX, VECTOR, INDEX, 0, lmmc.qint32)],
    **{
        f"lmmc.{name}": [call(AFFINE)]
        for name in ("dequantize", "int_repr", "q_scale", "q_zero_point")
    },
    **{
        f"lmmc.q_per_channel_{name}": [call(CHANNELS)] for name in ("axis", "scales", "zero_points")
    },
    "Tensor.qscheme": [call(AFFINE)],
    **{
        f"Tensor.{name}": [call(NAMED, "a", ...)]
        for name in ("align_to", "refine_names", "rename", "rename_")
    },
    "Tensor.align_as": [call(NAMED, NAMED)],
    "lmmc.rebuild_composite": [call(*Composite.__reduce__(WEIGHTS.make())[1])],
    "lmmc.rebuild_tensor": [call(*pickle.loads(pickle.dumps(MATRIX.model.__reduce_ex__(4)[1])))],
    "lmmc.save": [
        call({"x": MATRIX, "w": WEIGHTS}, "x.safetensors", metadata={"a": "b"}),
        call(MATRIX, "x.npy"),
        call({"x": MATRIX}, "x.npz"),
        call([MATRIX, WEIGHTS], "x.pt", pickle_protocol=4),
    ],
    "lmmc.save_graph": [call(lmmc.neg, "x.safetensors", [(MATRIX,)], metadata={"a": "b"})],
    "lmmc.load_graph": [call(Made(saved_graph))],
    "LoadedGraph.__call__": [call(Made(lambda: lmmc.load_graph(saved_graph())), MATRIX)],
    "lmmc.load": [call(Made(saved), "cpu")],
    "serialization.add_safe_globals": [call([])],
    "serialization.safe_globals": [call([abs])],
    "lmmc.QuantizedTensor": [
        call(*[tensor(x) if lmmc.is_tensor(x) else x for x in WEIGHTS.make().__reduce__()[1]])
    ],
    "QuantizedTensor.__matmul__": [call(WEIGHTS, tensor(lmmc.ones(32, 2)))],
    "Graph.__call__": [call(Made(compiled_graph), MATRIX)],
    "Graph.compile": [call(Made(open_graph), [MATRIX, 1])],
    "autograd.backward": [call([RESULT], [MATRIX], True, True), call(LEAF, MATRIX)],
    "autograd.grad": [call([RESULT], [LEAF], [MATRIX], allow_unused=True)],
    "autograd.gradcheck": [call(lmmc.exp, (DOUBLES,))],
    "autograd.gradgradcheck": [call(lmmc.exp, (DOUBLES,), (DOUBLES,))],
    "testing.assert_close": [call(MATRIX, MATRIX, rtol=0.1, atol=0.1), call([ONE, 2], [ONE, 2])],
    "capi.tensor_as_strided": [call(MATRIX, (2, 2), (3, 1), 1)],
    "capi.ternary": [call(Op.WHERE, MASK, VECTOR, VECTOR)],
    "capi.binary": [call(Op.ADD, MATRIX, VECTOR)],
    "capi.reduce": [call(Op.SUM, MATRIX, (0,), True)],
    "capi.tensor_select": [call(MATRIX, 0, 1)],
    "array_api.squeeze": [call(tensor([[1.0, 2.0]]), (0,))],
}
PARAMETERS, NORMAL = [LEAF], Made(lambda: lmmc.distributions.Normal(VECTOR.model, 1))
OPTIMIZER = Made(lambda: lmmc.optim.SGD([leaf()]))
STEADY = lmmc.optim.SGD([leaf()])
SCHEDULER = Made(lambda: lmmc.optim.lr_scheduler.StepLR(STEADY, 1))
for name in "SGD Adam AdamW RMSprop Adagrad Adadelta LBFGS".split():
    CALLS[f"optim.{name}"] = [call(PARAMETERS, 0.5)]
for name, arguments in {
    "LRScheduler": (), "LambdaLR": (abs,), "MultiplicativeLR": (abs,), "StepLR": (2,),
    "MultiStepLR": ([1, 2],), "ConstantLR": (), "LinearLR": (), "ExponentialLR": (0.5,),
    "PolynomialLR": (), "CosineAnnealingLR": (2,), "CosineAnnealingWarmRestarts": (2,),
    "CyclicLR": (0.1, 0.5), "OneCycleLR": (0.5, 9), "ReduceLROnPlateau": (),
}.items():  # fmt: skip
    CALLS[f"optim.lr_scheduler.{name}"] = [call(OPTIMIZER, *arguments)]
for name in "jacobian hessian vjp jvp vhp hvp".split():
    CALLS[f"autograd.functional.{name}"] = [call(lmmc.sum, tensor([0.5]))]
ALWAYS_REFUSED |= {"optim.lr_scheduler.LRScheduler"}
NESTED, OFFSETS = Made(lambda: lmmc.nested.nested_tensor([[1.0, 2.0], [3.0]])), tensor([0, 1, 3])
CALLS |= {
    "nested.nested_tensor": [call([VECTOR, VECTOR])],
    "nested.nested_tensor_from_jagged": [
        call(VECTOR, OFFSETS),
        call(VECTOR, OFFSETS, tensor([1, 1])),
    ],
    "nested.narrow": [call(MATRIX, 1, 0, 2), call(MATRIX, 1, ONE, ONE)],
    "nested.masked_select": [call(VECTOR, MASK)],
    "nested.to_padded_tensor": [call(NESTED, 0.0), call(NESTED, 0.0, (2, 3))],
}
CALLS |= {
    "optim.Optimizer": [call(PARAMETERS, Made(dict))],
    "optim.lr_scheduler.ChainedScheduler": [call([SCHEDULER], STEADY)],
    "optim.lr_scheduler.SequentialLR": [call(STEADY, [SCHEDULER, SCHEDULER], [2])],
    "utils.checkpoint.checkpoint": [call(lmmc.sin, LEAF)],
    "utils.checkpoint.checkpoint_sequential": [call([lmmc.sin, lmmc.cos], 2, LEAF)],
    "utils.data.ConcatDataset": [call([VECTOR, VECTOR])],
    "utils.data.ChainDataset": [call([Made(lmmc.utils.data.IterableDataset)])],
    "utils.data.DataLoader": [call(VECTOR, 2, True)],
    "utils.data.default_collate": [call([VECTOR, VECTOR])],
    "utils.data.random_split": [call(VECTOR, [1, 2]), call(VECTOR, [0.5, 0.5])],
    "distributions.Bernoulli": [call(VECTOR), call(logits=0.5)],
    "distributions.Categorical": [call(MATRIX), call(logits=VECTOR)],
    "distributions.Uniform": [call(0.125, VECTOR)],
    "distributions.Independent": [call(NORMAL, 1)],
    "distributions.kl_divergence": [call(NORMAL, NORMAL)],
    "distributions.register_kl": [call(lmmc.distributions.Normal, lmmc.distributions.Normal)],
    "distributions.constraints.independent": [call(lmmc.distributions.constraints.real, 1)],
}
CALLS["QuantizedTensor.__init__"] = [call(WEIGHTS, *CALLS["lmmc.QuantizedTensor"][0].arguments)]

COO, CSR, CSC = (
    Made(lambda layout=layout: MATRIX.make().to_sparse(layout=layout))
    for layout in (lmmc.sparse_coo, lmmc.sparse_csr, lmmc.sparse_csc)
)
OFFSETS, BLOCKS = tensor([0, 1, 3]), tensor(lmmc.ones(3, 1, 2))
for name, values in {"csr": VECTOR, "csc": VECTOR, "bsr": BLOCKS, "bsc": BLOCKS}.items():
    CALLS[f"lmmc.sparse_{name}_tensor"] = [call(OFFSETS, INDEX, values)]
for name in "coalesce is_coalesced indices values".split():
    CALLS[f"Tensor.{name}"] = [call(COO)]
for name, matrix in {"crow": CSR, "col": CSR, "ccol": CSC, "row": CSC}.items():
    CALLS[f"Tensor.{name}_indices"] = [call(matrix)]
CALLS |= {
    "lmmc.sparse_coo_tensor": [call(INTEGERS, VECTOR, (3, 3, 3)), call([[0, 2]], [1.0, 2.0])],
    "lmmc.sparse_compressed_tensor": [call(OFFSETS, INDEX, VECTOR, (2, 3), layout=lmmc.sparse_csr)],
    "lmmc.smm": [call(COO, MATRIX)],
    "lmmc.sspaddmm": [call(COO, COO, MATRIX, beta=2, alpha=0.5)],
    "Tensor.sparse_mask": [call(MATRIX, COO), call(COO, CSR)],
    "Tensor.sparse_resize_": [call(COO, (4, 4), 2, 0)],
    "Tensor.sparse_resize_and_clear_": [call(COO, (4, 4), 1, 1)],
    "Tensor.resize_as_sparse_": [call(COO, COO), call(CSR, CSR)],
    "sparse.addmm": [call(MATRIX, CSR, MATRIX, beta=2, alpha=0.5)],
    "sparse.from_scipy": [call(Made(lambda: lmmc.sparse.to_scipy(CSR.make())))],
    "sparse.log_softmax": [call(COO, 1)],
    "sparse.mm": [call(CSR, MATRIX, "mean"), call(COO, MATRIX)],
    "sparse.sampled_addmm": [call(CSR, MATRIX, MATRIX, beta=2, alpha=0.5)],
    "sparse.softmax": [call(COO, 1)],
    "sparse.sum": [call(COO, (0,), lmmc.float64)],
    "sparse.to_scipy": [call(CSR), call(COO)],
}

LINEAR, BLOCK = Made(lambda: lmmc.nn.Linear(2, 2)), Made(lmmc.nn.Identity)
PARAMETRIZED = Made(lambda: lmmc.nn.utils.parametrizations.orthogonal(LINEAR.make()))
PACKED = Made(lambda: lmmc.nn.utils.rnn.pack_sequence([VECTOR.make()]))
BY_ANNOTATION |= {"Module": [LINEAR], "PackedSequence": [PACKED]}
for name in "weight_norm", "spectral_norm":
    normed = Made(lambda name=name: getattr(lmmc.nn.utils, name)(LINEAR.make()))
    CALLS[f"nn.utils.remove_{name}"] = [call(normed)]
CALLS |= {
    "nn.AdaptiveLogSoftmaxWithLoss": [call(8, 9, [2, 4])],
    "nn.RNNBase": [call("GRU", 2, 3)],
    "nn.Transformer": [call(4, 2, 1, 1, 4)],
    "nn.TransformerDecoder": [call(BLOCK, 2, BLOCK)],
    "nn.TransformerEncoder": [call(BLOCK, 2, BLOCK)],
    "nn.attention.sdpa_kernel": [call(lmmc.nn.attention.SDPBackend.MATH)],
    "nn.parallel.data_parallel": [call(BLOCK, MATRIX)],
    "nn.init.calculate_gain": [call("leaky_relu", 0.5)],
    "nn.init.dirac_": [call(tensor(lmmc.ones(2, 2, 3)), 2)],
    "nn.utils.skip_init": [call(lmmc.nn.PReLU)],
    "nn.utils.parametrize.ParametrizationList": [call([BLOCK], MATRIX)],
    "nn.utils.parametrize.register_parametrization": [call(LINEAR, "weight", BLOCK)],
    "nn.utils.parametrize.remove_parametrizations": [call(PARAMETRIZED, "weight")],
    "nn.utils.rnn.pack_padded_sequence": [call(MATRIX, [3, 2, 1]), call(MATRIX, tensor([3, 2, 1]))],
}
